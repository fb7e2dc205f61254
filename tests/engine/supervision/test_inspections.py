import pytest

from owl_desktop.control.app import GetStatus, Pause, StartShift
from owl_desktop.control.forecast import GetForecast
from owl_desktop.control.jobs import (
    AcceptJob,
    AwaitInspection,
    CheckJob,
    DropJob,
    ExtendJob,
    RetryJob,
    StartJob,
    StopJob,
)
from owl_desktop.control.projects import RemoveProject
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_INSPECTION_MISHAPS
from owl_desktop.core.runs import Cause
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt


def ran(night, cause, **options):
    job = night.add("api", Attempt(MINUTE, cause), **options)
    night.send(StartJob(job))
    night.advance(MINUTE)
    return job


def inspections_end(night, cause):
    night.workshop.inspection_for = lambda order: Attempt(5 * MINUTE, cause, "As inspected")


def checked(night, job):
    night.send(CheckJob(job))
    night.advance(5 * MINUTE)
    return night.job(job)


def causes(night, job):
    return [each.cause for each in night.job(job).inspections]


def move_base(night):
    night.workshop.base += "'"


@pytest.fixture
def red(night):
    """A Job that a red base blocked, while Owl tries it on a newer one."""
    job = ran(night, Cause.BASE_FAILS)
    move_base(night)
    assert "check #1 again" in night.send(GetStatus()).headline
    night.be_away()
    assert night.job(job).inspection.kind == "new_base"
    return job


@pytest.mark.parametrize(
    ("run", "options", "check", "state", "verdict"),
    [
        (Cause.CHECK_FAILED, {"retries": 0}, Cause.PASSED, "review", "ready"),
        (Cause.CHECK_FAILED, {"ttl": 1}, Cause.PASSED, "review", "ready"),
        (Cause.ASKED, {}, Cause.PASSED, "review", "caution"),
        (Cause.PASSED, {}, Cause.CHECK_FAILED, "blocked", "failed"),
        (Cause.CHECK_FAILED, {"ttl": 1}, Cause.CHECK_FAILED, "exhausted", "failed"),
        (Cause.ASKED, {}, Cause.NO_CHANGES, "blocked", "caution"),
    ],
)
def test_a_check_moves_the_job_and_spends_no_ttl(night, run, options, check, state, verdict):
    before = night.job(ran(night, run, **options))
    inspections_end(night, check)
    job = checked(night, before.id)
    assert (job.state, job.verdict) == (state, verdict)
    assert (job.ttl, job.runs, job.inspection) == (before.ttl, before.runs, None)
    assert job.history[-1].text == f"Your check {check.outcome}: As inspected"


def test_a_failed_check_leaves_the_agents_question_as_the_reason(night):
    inspections_end(night, Cause.CHECK_FAILED)
    job = checked(night, ran(night, Cause.ASKED))
    assert (job.cause, job.detail) == ("run_ended", "As scripted")


def test_a_job_whose_parent_was_dropped_stays_blocked(night):
    parent = ran(night, Cause.PASSED)
    child = ran(night, Cause.ASKED, after=parent)
    night.send(DropJob(parent))
    assert checked(night, child).state == "blocked"


def test_the_next_agent_and_the_job_show_the_checks_of_the_inspection(night):
    inspections_end(night, Cause.CHECK_FAILED)
    job = checked(night, ran(night, Cause.PASSED))
    assert [check.output for check in job.checks] == ["Inspection 2"]
    night.send(RetryJob(job.id))
    night.send(StartJob(job.id))
    assert night.workshop.runs[-1].order.inspected[-1].checks == job.checks
    night.advance(HOUR)
    assert [check.passed for check in night.job(job.id).checks] == [True]


def test_a_check_holds_the_slot_and_says_so(night):
    job = ran(night, Cause.PASSED)
    night.send(CheckJob(job))
    waiting = night.add("api")
    night.be_away()
    assert night.snapshot.headline.text == "Checking #1, “Do the work”."
    assert night.job(waiting).reason.text.startswith("Waits for Owl's check of #1")
    for command in (AcceptJob(job), CheckJob(job)):
        with pytest.raises(OwlError, match="Owl is checking #1"):
            night.send(command)


def test_a_check_waits_for_a_slot_and_then_goes_before_the_queue(night):
    job, running, queued = ran(night, Cause.PASSED), night.add("api"), night.add("api")
    night.be_away()
    inspection = night.send(CheckJob(job)).inspection
    assert inspection.waiting
    assert inspection.reason.text.startswith(f"Waits for #{running}")
    night.advance(31 * MINUTE)
    assert not night.job(job).inspection.waiting
    assert queued not in night.started


@pytest.mark.parametrize("end", ["stop", "quit", "crash"])
def test_a_check_that_waits_can_be_ended(night, end):
    job = ran(night, Cause.PASSED)
    night.send(StartJob(night.add("api")))
    inspection, answers = night.send(CheckJob(job)).inspection, []
    night.scheduler.submit(AwaitInspection(job, inspection.id), answers.append)
    if end == "stop":
        night.send(StopJob(job))
    elif end == "quit":
        night.restart()
    else:
        night.crash()
        night.open()
    assert len(answers) == (end != "crash")
    assert [each.outcome for each in night.job(job).inspections] == ["interrupted"]
    assert not night.workshop.inspections


def test_a_check_is_refused_while_owl_is_paused_and_for_a_job_that_has_not_run(night):
    with pytest.raises(OwlError, match="it is queued"):
        night.send(CheckJob(night.add("api", manual=True)))
    job = ran(night, Cause.PASSED)
    night.send(Pause())
    with pytest.raises(OwlError, match="paused"):
        night.send(CheckJob(job))


def test_an_extended_job_runs_only_once_its_check_has_ended(night):
    job = ran(night, Cause.CHECK_FAILED, ttl=1)
    night.be_away()
    night.send(CheckJob(job))
    night.send(ExtendJob(job))
    assert causes(night, job) == [Cause.REMOVED]
    assert night.job(job).state == "active"


def test_a_job_on_a_red_base_goes_to_review_once_the_base_is_mended(night, red):
    night.advance(5 * MINUTE)
    job = night.job(red)
    assert (job.state, job.ttl, len(job.runs), job.verdict) == ("review", 9, 1, "ready")


@pytest.mark.parametrize("cause", [Cause.BASE_FAILS, Cause.CHECK_FAILED, Cause.CONFLICT])
def test_it_is_tried_once_per_base_commit_even_after_a_restart(night, cause):
    job = ran(night, Cause.BASE_FAILS)
    inspections_end(night, cause)
    night.be_away()
    night.advance(DAY)
    assert causes(night, job) == []
    for tries in (1, 2):
        move_base(night)
        night.advance(DAY)
        night.restart()
        night.advance(DAY)
        assert causes(night, job) == [cause] * tries
    assert (night.job(job).state, night.job(job).detail) == ("blocked", "As inspected")


def test_it_freezes_is_abandoned_after_the_grace_and_is_tried_again(night, red):
    night.come_back()
    assert night.workshop.inspections[0].frozen
    assert "Owl's check of #1 is frozen" in night.snapshot.headline.text
    night.advance(HOUR)
    assert causes(night, red) == [Cause.USER_RETURNED]
    night.be_away()
    night.advance(HOUR)
    assert night.job(red).state == "review"


def test_after_a_crash_it_is_tried_again(night, red):
    night.crash()
    night.open()
    night.advance(5 * MINUTE)
    assert causes(night, red) == [Cause.CRASHED, Cause.PASSED]


def test_owls_own_errors_do_not_make_it_loop(night):
    job = ran(night, Cause.BASE_FAILS)
    inspections_end(night, Cause.OWL_ERROR)
    move_base(night)
    night.be_away()
    night.advance(DAY)
    assert causes(night, job) == [Cause.OWL_ERROR] * MAX_INSPECTION_MISHAPS
    assert "could not try the newer one" in night.job(job).detail


@pytest.mark.parametrize(
    ("command", "state"),
    [(AcceptJob, "done"), (DropJob, "cancelled"), (RetryJob, "active"), (StopJob, "blocked")],
)
def test_a_decision_stops_it(night, red, command, state):
    night.send(command(red))
    job = night.job(red)
    assert (job.state, job.inspection) == (state, None)
    assert night.workshop.inspections[0].over


def test_its_project_cannot_be_removed_from_under_it(night, red):
    with pytest.raises(OwlError, match="#1"):
        night.send(RemoveProject("api"))


def test_it_gives_its_slot_to_a_job_that_the_user_starts(night, red):
    assert night.send(StartJob(night.add("api", manual=True))).state == "active"
    assert causes(night, red) == [Cause.STOPPED]


def test_it_gives_its_slot_to_the_users_check(night):
    other, job = ran(night, Cause.PASSED), ran(night, Cause.BASE_FAILS)
    move_base(night)
    night.send(StartShift())
    night.send(CheckJob(other))
    assert causes(night, job) == [Cause.STOPPED]
    assert not night.job(other).inspection.waiting


def test_one_per_project_goes_between_two_runs_and_the_rest_follow_the_queue(night):
    for _ in range(4):
        ran(night, Cause.BASE_FAILS)
    night.add("api")
    night.add("api")
    move_base(night)
    night.send(StartShift(seconds=DAY, until_empty=True))
    night.advance(3 * HOUR)
    work = [*night.workshop.runs[4:], *night.workshop.inspections]
    work.sort(key=lambda each: each.execution.id)
    assert [each.order.job.id for each in work] == [1, 5, 2, 6, 3, 4]
    assert night.send(GetStatus()).shifts == ()


def test_it_ignores_the_review_limit_and_keeps_the_machine_awake(night):
    ran(night, Cause.PASSED)
    job = ran(night, Cause.BASE_FAILS)
    night.set(review_limit=1)
    assert not night.snapshot.plan.keep_awake
    move_base(night)
    night.advance(HOUR)
    assert night.snapshot.plan.keep_awake
    night.be_away()
    assert night.job(job).inspection


def test_the_forecast_counts_the_time_that_inspections_have_taken(night):
    night.workshop.inspection_for = lambda order: Attempt(20 * MINUTE)
    night.send(CheckJob(ran(night, Cause.PASSED)))
    night.advance(20 * MINUTE)
    ran(night, Cause.BASE_FAILS)
    queued = night.add("api", Attempt(MINUTE))
    move_base(night)
    night.send(GetStatus())
    forecast = night.send(GetForecast())
    # The check on the newer base, and a rehearsal once the queued Job has run.
    assert forecast.assumptions == ("2 Inspections should take about 40 min, and pass.",)
    night.leave()
    night.advance(HOUR)
    assert forecast.lanes[0].runs[0].starts_at == night.job(queued).runs[0].started_at
