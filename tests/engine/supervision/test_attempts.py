import pytest

from owl_desktop.control.jobs import AcceptJob, ExtendJob, RetryJob, StopJob
from owl_desktop.control.projects import EditProject, ProjectOptions, TryProject
from owl_desktop.core.jobs import Backoff
from owl_desktop.core.runs import Cause
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt

FAILURE = Attempt(MINUTE, Cause.AGENT_ERROR, "It fell over")
INTERRUPTION = Attempt(MINUTE, Cause.CEILING)


def waits_between_runs(job):
    pairs = zip(job.runs, job.runs[1:], strict=False)
    return [(later.started_at - earlier.ended_at).total_seconds() for earlier, later in pairs]


@pytest.fixture(autouse=True)
def away(night):
    night.be_away()


@pytest.mark.parametrize(
    ("backoff", "waits"),
    [(Backoff.FIXED, [120, 120, 120]), (Backoff.EXPONENTIAL, [120, 240, 480])],
)
def test_failures_are_retried_after_their_backoff_and_then_block(night, backoff, waits):
    job_id = night.add("api", *[FAILURE] * 9, retries=3, backoff=backoff)
    night.advance(DAY)
    job = night.job(job_id)
    assert (job.state, job.ttl, job.detail) == ("blocked", 6, "It fell over")
    assert waits_between_runs(job) == waits
    assert [(notice.kind, notice.job_id) for notice in night.notices] == [("blocked", job_id)]


def test_a_job_holds_no_slot_during_its_backoff(night):
    failing, other = night.add("api", FAILURE), night.add("api")
    night.advance(90)
    assert night.started == [failing, other]
    assert night.job(failing).reason.code == "backoff"


def test_an_interruption_neither_counts_as_a_failure_nor_resets_the_count(night):
    job_id = night.add("api", FAILURE, INTERRUPTION, FAILURE, INTERRUPTION, FAILURE, retries=2)
    night.advance(DAY)
    assert (night.job(job_id).state, len(night.started)) == ("blocked", 5)


def test_an_exhausted_job_is_reported_once_and_extended_into_its_old_place(night):
    first = night.add("api", INTERRUPTION, INTERRUPTION, ttl=2)
    others = [night.add("api", Attempt(2 * DAY)), night.add("api")]
    night.advance(DAY)
    assert (night.job(first).state, night.queue()) == ("exhausted", others)
    assert [notice.title for notice in night.notices] == [
        f"#{first} ran out of attempts after 2 Runs"
    ]
    assert night.send(ExtendJob(first, 3)).ttl == 3
    assert night.queue() == [first, *others]


def test_the_last_run_can_still_reach_review(night):
    job_id = night.add("api", ttl=1)
    night.advance(HOUR)
    assert (night.job(job_id).state, night.job(job_id).ttl) == ("review", 0)


def test_a_retry_gives_one_run_if_none_is_left_and_hands_over_the_note(night):
    job_id = night.add("api", Attempt(cause=Cause.ASKED, detail="Which port?"), ttl=1)
    night.advance(HOUR)
    night.send(RetryJob(job_id, "Use 8080"))
    order = night.workshop.runs[-1].order
    assert (order.job.ttl, order.job.failures, order.notes) == (1, 0, ("Use 8080",))
    assert [ending.detail for ending in order.earlier] == ["Which port?"]


def test_a_planning_run_is_followed_by_the_work(night):
    job_id = night.add("api", Attempt(cause=Cause.PLANNED), plan=True)
    night.advance(DAY)
    assert [run.order.job.needs_plan for run in night.workshop.runs] == [True, False]
    assert [run.outcome for run in night.job(job_id).runs] == ["succeeded", "succeeded"]


def test_stop_interrupts_and_is_followed_by_one_backoff(night):
    job_id = night.add("api")
    job = night.send(StopJob(job_id))
    assert (job.runs[0].outcome, job.ttl, job.reason.code) == ("interrupted", 9, "backoff")
    night.advance(HOUR)
    assert waits_between_runs(night.job(job_id)) == [120]


@pytest.mark.parametrize("mend", [EditProject("api", ProjectOptions()), TryProject("api")])
def test_setup_that_fails_for_two_jobs_holds_the_project_until_it_is_mended(night, mend):
    broken = Attempt(1, Cause.SETUP_FAILED, "npm: not found")
    ids = [night.add("api", broken), night.add("api", broken), night.add("api")]
    night.advance(DAY)
    assert night.started == ids[:2]
    assert "npm: not found" in night.job(ids[2]).reason.text
    assert [notice.title for notice in night.notices] == ["api is held"]
    night.send(mend)
    night.advance(DAY)
    assert [night.job(each).state for each in ids] == ["review"] * 3


@pytest.mark.parametrize("mend", [EditProject("api", ProjectOptions()), TryProject("api")])
def test_a_sandbox_that_does_not_start_holds_the_project_and_costs_no_retry(night, mend):
    night.send(EditProject("api", ProjectOptions(sandbox_checks=True)))
    job_id = night.add("api", Attempt(1, Cause.SANDBOX_FAILED, "It cannot start."))
    night.advance(DAY)
    job = night.job(job_id)
    assert ([run.outcome for run in job.runs], job.reason.code) == (["interrupted"], "project_held")
    assert [notice.title for notice in night.notices] == ["api is held"]
    night.send(mend)
    night.advance(DAY)
    assert night.job(job_id).state == "review"


def test_the_review_limit_waits_for_a_decision(night):
    night.set(review_limit=1)
    first, second = night.add("api"), night.add("api")
    night.advance(DAY)
    assert night.job(second).reason.code == "review_limit"
    night.send(AcceptJob(first))
    assert night.job(second).state == "active"


def test_nothing_starts_on_a_nearly_full_disk_until_there_is_room(night):
    night.workshop.free_disk = 10**6
    job_id = night.add("api")
    assert (night.job(job_id).reason.code, night.started) == ("low_disk", [])
    night.workshop.free_disk = 10**12
    night.advance(HOUR)
    assert night.started == [job_id]
