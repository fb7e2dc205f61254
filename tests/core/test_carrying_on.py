import pytest

from owl_desktop.core.conversations.carrying_on import sources, to_take_back
from owl_desktop.core.conversations.records import Conversation, Handover, RunConversation
from owl_desktop.core.jobs import Job
from owl_desktop.core.runs import Cause, Ending, Launch, Run


def named(name):
    return Conversation(driver="claude", id=name, folder="/example")


def job(**handover):
    given = Handover(**handover) if handover else None
    return Job(id=1, title="Go", project_id=1, account_id=1, rank=1, handover=given)


def run(number, cause=Cause.USER_RETURNED, *, had_agent=True, **ending):
    ids = {"id": number, "number": number, "job_id": 1, "project_id": 1, "account_id": 1}
    own = RunConversation(named(f"run {number}")) if had_agent else None
    return Run(
        **ids, launch=Launch.IDLE, started_at=0, ending=Ending(cause, **ending), conversation=own
    )


def tried(job, *runs, tokens=1000):
    return [each.conversation.id for each in sources(job, runs, lambda _: tokens)]


@pytest.mark.parametrize(
    ("tokens", "handoff", "resumes"),
    [
        (0, "", False),
        (60_000, "Half way", True),
        (60_001, "Half way", False),
        (150_000, "", True),
        (150_001, "", False),
    ],
)
def test_an_interrupted_conversation_is_resumed_up_to_a_size(tokens, handoff, resumes):
    assert tried(job(), run(1, handoff=handoff), tokens=tokens) == ["run 1"] * resumes


@pytest.mark.parametrize("cause", list(Cause))
def test_only_an_interruption_is_resumed(cause):
    assert bool(tried(job(), run(1, cause))) == (cause.outcome == "interrupted")


def test_an_agent_that_had_finished_is_not_resumed():
    assert tried(job(), run(1, resume_at_checks=True)) == []


def test_a_mending_that_was_undone_is_not_resumed():
    assert tried(job(), run(1, Cause.PASSED), run(2, mending=True)) == []


def test_a_run_that_ended_before_its_agent_does_not_lose_the_conversation():
    assert tried(job(), run(1), run(2, Cause.SETUP_FAILED, had_agent=False)) == ["run 1"]


def test_a_job_that_was_handed_over_always_has_its_conversation():
    handed = job(conversation=named("users"))
    assert tried(handed) == ["users"]
    assert tried(handed, run(1, Cause.CHECK_FAILED), tokens=900_000) == ["run 1", "users"]


def test_a_talk_goes_to_the_next_run_only():
    talked = job(taken_back=named("talk"), taken_after_run=1)
    first, second = run(1, Cause.PASSED), run(2, Cause.PASSED)
    assert tried(talked, first) == ["talk"]
    assert tried(talked, first, second) == []
    assert [each.conversation.id for each in to_take_back(talked, [first])] == ["talk", "run 1"]
    assert [each.conversation.id for each in to_take_back(talked, [first, second])] == ["run 2"]
