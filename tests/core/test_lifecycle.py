import pytest

from owl_desktop.core import lifecycle
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import STATE_WORDS, Backoff, JobState, Policy
from owl_desktop.core.limits import MAX_DURATION_SECONDS
from owl_desktop.core.runs import Cause, Ending, has_timed_out
from tests.support.worlds import NOW, active, job

# How a Run ends: its outcome, what its Job becomes, and the seconds before that may start again.
ENDINGS = {
    "passed no_changes": ("succeeded", "review", 0),
    "planned": ("succeeded", "pending", 0),
    "agent_error timeout stall setup_failed check_failed git_failed owl_error": (
        "failed",
        "pending",
        120,
    ),
    "asked denied conflict base_fails repository_unfit filled_disk": ("failed", "blocked", 0),
    "user_returned power_lost paused slept ceiling usage_limit sign_in outage agent_missing "
    "incompatible sandbox_failed disk_full quit crashed removed": ("interrupted", "pending", 0),
    "stopped": ("interrupted", "pending", 120),
}
EXPECTED = {Cause(name): row for names, row in ENDINGS.items() for name in names.split()}

COMMANDS = {
    "extend": (lambda each: lifecycle.extend(each, 1), "pending active blocked review exhausted"),
    "retry": (lifecycle.retry, "blocked review"),
    "accept": (lambda each: lifecycle.accept(each, ""), "review blocked exhausted"),
    "drop": (lifecycle.drop, "pending active blocked review exhausted"),
    "restore": (lifecycle.restore, "cancelled"),
    "start": (lifecycle.begin_run, "pending"),
}


def after_runs(each, *causes):
    for cause in causes:
        each = lifecycle.after_run(lifecycle.begin_run(each), Ending(cause), NOW)
    return each


@pytest.mark.parametrize("cause", Cause)
def test_every_ending_takes_one_off_the_ttl_and_keeps_the_rank(cause):
    after = after_runs(job(7), cause)
    assert (cause.outcome, after.state, max(after.ready_at - NOW, 0)) == EXPECTED[cause]
    assert (after.ttl, after.rank) == (9, 7)


@pytest.mark.parametrize("cause", Cause)
def test_the_last_run_exhausts_only_a_job_that_would_be_pending(cause):
    usually = EXPECTED[cause][1]
    assert after_runs(job(1, ttl=1), cause).state == usually.replace("pending", "exhausted")


def test_two_retries_allow_three_attempts():
    twice = after_runs(job(1), Cause.AGENT_ERROR, Cause.CHECK_FAILED)
    assert twice.state is JobState.PENDING
    assert after_runs(twice, Cause.TIMEOUT).state is JobState.BLOCKED


def test_interruptions_neither_count_as_failures_nor_reset_the_count():
    causes = Cause.AGENT_ERROR, Cause.USER_RETURNED, Cause.CEILING, Cause.AGENT_ERROR, Cause.QUIT
    assert after_runs(job(1), *causes).failures == 2


def test_a_plan_clears_the_failures_and_is_not_written_twice():
    planned = after_runs(job(1, needs_plan=True), Cause.AGENT_ERROR, Cause.PLANNED)
    assert (planned.failures, planned.needs_plan) == (0, False)


@pytest.mark.parametrize(
    ("backoff", "waits"), [(Backoff.FIXED, [60] * 4), (Backoff.EXPONENTIAL, [60, 120, 240, 480])]
)
def test_the_wait_before_each_retry(backoff, waits):
    each = job(1, policy=Policy(retries=4, backoff=backoff, retry_delay=60))
    failed = [after_runs(each, *[Cause.STALL] * times) for times in range(1, 5)]
    assert [one.ready_at - NOW for one in failed] == waits


def test_an_exponential_wait_is_bounded():
    assert lifecycle.backoff_seconds(Policy(), 1000) == MAX_DURATION_SECONDS


def test_work_as_long_as_its_limit_is_in_time():
    assert [has_timed_out(worked, 60) for worked in (59, 60, 60.1)] == [False, False, True]
    assert not has_timed_out(10**9, None)


@pytest.mark.parametrize("cause", [Cause.REMOVED, Cause.PASSED, Cause.AGENT_ERROR])
def test_a_job_that_was_removed_stays_cancelled_however_its_run_ends(cause):
    after = lifecycle.after_run(lifecycle.drop(active(1)), Ending(cause), NOW)
    assert (after.state, after.ttl) == (JobState.CANCELLED, 9)


@pytest.mark.parametrize("verb", COMMANDS)
def test_a_command_takes_only_its_states_and_names_them_otherwise(verb):
    command, states = COMMANDS[verb]
    for state in JobState:
        if state in states.split():
            assert command(job(3, state=state)).id == 3
        else:
            with pytest.raises(
                OwlError, match=f"Cannot {verb} #3: it is {STATE_WORDS[state]}"
            ) as error:
                command(job(3, state=state))
            assert all(STATE_WORDS[each] in error.value.message for each in states.split())


def test_extending_returns_an_exhausted_job_to_its_place_at_once():
    exhausted = after_runs(job(5, ttl=1, ttl_granted=1), Cause.AGENT_ERROR)
    extended = lifecycle.extend(exhausted, 3)
    assert (extended.state, extended.rank, extended.ready_at) == (JobState.PENDING, 5, 0)
    assert (extended.ttl, extended.runs_ended) == (3, 1)


def test_more_runs_come_with_fresh_retries_and_fewer_do_not():
    exhausted = after_runs(job(1, ttl=2, ttl_granted=2), Cause.AGENT_ERROR, Cause.AGENT_ERROR)
    for granted in (lifecycle.extend(exhausted, 5), lifecycle.with_ttl(exhausted, 5)):
        assert after_runs(granted, Cause.AGENT_ERROR, Cause.AGENT_ERROR).state is JobState.PENDING
    assert [lifecycle.with_ttl(job(1, ttl=4, failures=2), ttl).failures for ttl in (3, 4)] == [2, 2]


def test_extending_any_other_job_only_adds_to_its_ttl():
    extended = lifecycle.extend(job(1, state=JobState.BLOCKED, ttl=4), 10)
    assert (extended.state, extended.ttl) == (JobState.BLOCKED, 14)


@pytest.mark.parametrize(("runs", "message"), [(0, "1 Run or more"), (991, "from 1 to 1,000")])
def test_an_extension_out_of_range_is_refused(runs, message):
    with pytest.raises(OwlError, match=message):
        lifecycle.extend(job(1), runs)


@pytest.mark.parametrize(("left", "afterwards"), [(0, 1), (4, 4)])
def test_a_retry_clears_the_failures_and_grants_a_run_if_none_is_left(left, afterwards):
    retried = lifecycle.retry(job(1, state=JobState.BLOCKED, ttl=left, failures=3))
    assert (retried.state, retried.failures, retried.ttl) == (JobState.PENDING, 0, afterwards)


@pytest.mark.parametrize("state", ["pending", "active", "blocked", "review", "exhausted"])
def test_restoring_gives_back_the_state_before_the_drop(state):
    dropped = lifecycle.drop(job(1, state=JobState(state), ttl=0 if state == "exhausted" else 5))
    assert lifecycle.restore(dropped).state == state.replace("active", "pending")


def test_a_job_whose_parent_was_dropped_is_blocked_and_says_why():
    orphan = lifecycle.orphan(job(2, parent_id=1))
    assert orphan.state is JobState.BLOCKED
    assert "#1, which was dropped" in orphan.detail
