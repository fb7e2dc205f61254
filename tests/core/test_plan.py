import pytest

from owl_desktop.core.accounts import FaultKind, Hold, Tool
from owl_desktop.core.automation import Routine
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause, Execution, Freeze, Launch, Phase
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import Mode, Shift
from tests.support.worlds import (
    HERE,
    HOUR,
    MINUTE,
    NOW,
    account,
    active,
    after,
    at,
    five_hours,
    job,
    run,
    status,
    week,
    world,
)

PROBES = Tool(can_probe=True)


def started(state, now=NOW):
    return [start.job.id for start in plan(state, now).starts]


def routine(due_at, **fields):
    return Routine(id=1, name="deps", project_id=1, cron="", prompt="", due_at=due_at, **fields)


def test_the_oldest_job_starts_unless_the_user_has_moved_another_ahead():
    assert started(world(job(1), job(2))) == [1]
    assert started(world(job(1), job(2, rank=0))) == [2]


def test_a_job_at_its_ceiling_is_skipped_and_starts_by_itself_at_the_reset():
    state = world(job(1, 1), job(2, 2), statuses={1: status(five_hours(82, "04:00"))})
    assert started(state) == [2]
    assert plan(state, NOW).wake_at == at("04:00")
    assert started(state, at("04:00")) == [1]


def test_a_job_that_backs_off_holds_no_slot_and_keeps_its_place():
    state = world(job(1, ready_at=NOW + MINUTE), job(2))
    assert (started(state), plan(state, NOW).wake_at) == ([2], NOW + MINUTE)
    assert started(state, NOW + MINUTE) == [1]


@pytest.mark.parametrize("state", JobState)
def test_a_chained_job_waits_until_its_parent_is_in_review_or_finished(state):
    jobs = job(1, 2, state=state, manual=True), job(2, **after(1))
    is_free = state in ("review", "done", "cancelled")  # dropping a Job blocks those after it
    assert started(world(*jobs, settings=Settings(max_parallel=2))) == [2] * is_free


def test_focus_orders_across_accounts_and_records_whom_it_passed():
    state = world(job(1, 1), job(2, 2), job(3, 2), accounts=[account(2, focus_project_id=2)])
    assert [(start.job.id, start.ahead_of) for start in plan(state, NOW).starts] == [(2, 1)]


def test_focus_never_filters():
    jobs = job(1, 1), job(2, 2, account=1, ready_at=NOW + HOUR)
    assert started(world(*jobs, accounts=[account(1, focus_project_id=2)])) == [1]


def test_focus_takes_no_credit_for_passing_a_job_that_could_not_start():
    jobs = job(1, 1, ready_at=NOW + HOUR), job(2, 2)
    (start,) = plan(world(*jobs, accounts=[account(2, focus_project_id=2)]), NOW).starts
    assert start.ahead_of is None


def test_spare_slots_go_to_other_accounts():
    jobs = job(1, 1), job(2, 1), job(3, 3, account=1), job(4, 2)
    assert started(world(*jobs, settings=Settings(max_parallel=3))) == [1, 4]


def test_a_frozen_run_holds_its_slot_even_against_a_shift():
    frozen = active(1, 1)
    state = world(
        frozen,
        job(2, 2),
        runs=[run(frozen, freeze=Freeze(Cause.USER_RETURNED, NOW))],
        machine=HERE,
        mode=Mode(shifts=(Shift(2, NOW + HOUR),)),
    )
    assert started(state) == []


def test_a_shift_covers_only_its_account_and_only_until_it_ends():
    shift = Shift(2, NOW + HOUR)
    state = world(job(1, 1), job(2, 2), machine=HERE, mode=Mode(shifts=(shift,)))
    (start,) = plan(state, NOW).starts
    assert (start.job.id, start.launch) == (2, Launch.SHIFT)
    ended = plan(state, NOW + HOUR)
    assert (ended.starts, ended.shifts_over) == ([], [shift])


@pytest.mark.parametrize(("until_empty", "is_over"), [(True, True), (False, False)])
def test_a_shift_can_end_with_its_accounts_queue(until_empty, is_over):
    shift = Shift(2, NOW + HOUR, until_empty)
    state = world(job(1, 1), accounts=[account(2)], mode=Mode(shifts=(shift,)))
    assert bool(plan(state, NOW).shifts_over) == is_over


def test_the_slot_is_kept_for_the_oldest_job_while_its_account_is_probed():
    decided = plan(world(job(1, 1), job(2, 2), statuses={1: status(tool=PROBES)}), NOW)
    assert (decided.probes, decided.starts) == ({1}, [])


def test_a_held_account_is_probed_without_keeping_a_slot():
    held = status(tool=PROBES, hold=Hold(FaultKind.OUTAGE, "", NOW))
    state = world(job(1, 1), job(2, 2), statuses={1: held})
    assert (plan(state, NOW).probes, started(state)) == ({1}, [2])


@pytest.mark.parametrize("fields", [{"machine": HERE}, {"mode": Mode(paused=True)}])
def test_there_is_no_probe_while_nothing_else_would_let_a_job_start(fields):
    assert not plan(world(job(1), statuses={1: status(tool=PROBES)}, **fields), NOW).probes


@pytest.mark.parametrize(
    ("percent", "phase", "stops"),
    [(79.9, Phase.AGENT, False), (80, Phase.AGENT, True), (95, Phase.CHECKS, False)],
)
def test_an_agent_that_reaches_the_ceiling_is_stopped_but_checks_are_not(percent, phase, stops):
    working = active(1)
    state = world(
        working, runs=[run(working, phase=phase)], statuses={1: status(five_hours(percent))}
    )
    assert [stop.cause for stop in plan(state, NOW).stops.values()] == [Cause.CEILING] * stops


def test_a_routine_is_due_at_its_time_and_wakes_owl_for_it():
    state = world(routines=[routine(at("02:00"))])
    assert (plan(state, NOW).due_routines, plan(state, NOW).wake_at) == ([], at("02:00"))
    assert plan(state, at("02:00")).due_routines == state.routines


def test_with_nothing_to_wait_for_owl_sets_no_timer():
    assert plan(world(), NOW).wake_at is None
    assert plan(world(job(1), machine=HERE), NOW).wake_at is None


@pytest.mark.parametrize(
    ("state", "awake"),
    [
        (world(), False),
        (world(active(1)), True),
        (world(job(1), machine=HERE), True),
        (world(job(1, manual=True)), False),
        (world(job(1, ready_at=NOW + 12 * HOUR)), True),
        (world(job(1, ready_at=NOW + 13 * HOUR)), False),
        (world(job(1), statuses={1: status(five_hours(90))}), True),
        (world(job(1), statuses={1: status(week(90))}), False),
        (world(job(1), statuses={1: status(tool=Tool(problem="Not found"))}), False),
        (world(routines=[routine(at("02:00"))]), True),
        (world(routines=[routine(at("02:00", days=1))]), False),
        (world(job(1, manual=True), routines=[routine(at("02:00"), last_job_id=1)]), False),
        (world(active(1), mode=Mode(paused=True)), False),
        (world(active(1), machine=Machine(presence=Presence.AWAY, on_power=False)), False),
        (world(active(1), settings=Settings(keep_awake=False)), False),
    ],
)
def test_the_machine_is_kept_awake_only_for_work_within_twelve_hours(state, awake):
    assert plan(state, NOW).keep_awake == awake


def test_work_that_is_no_attempt_at_a_job_holds_a_slot_and_is_frozen_like_a_run():
    work = Execution(id=7, project_id=1, launch=Launch.IDLE, started_at=NOW - MINUTE)

    assert started(world(job(1), other_work=[work])) == []
    assert list(plan(world(job(1), other_work=[work], machine=HERE), NOW).freezes) == [7]
