import pytest

from owl_desktop.core import idleness
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause, Ending, Freeze, Launch
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import Mode
from tests.support.worlds import HERE, MINUTE, NOW, active, away_since, job, run, world

UNPLUGGED = Machine(presence=Presence.AWAY, on_power=False)
WORKING = active(1)


def overseen(now=NOW, launch=Launch.IDLE, freeze=None, **fields):
    return plan(world(WORKING, runs=[run(WORKING, launch=launch, freeze=freeze)], **fields), now)


@pytest.mark.parametrize(("short_break", "minutes"), [(False, 10), (True, 30)])
def test_work_starts_after_idle_after_or_three_times_that_after_a_short_break(short_break, minutes):
    state = world(job(1), machine=away_since(NOW), mode=Mode(after_short_break=short_break))
    idle_at = NOW + minutes * MINUTE
    early = plan(state, idle_at - 1)
    assert (early.starts, early.wake_at) == ([], idle_at)
    assert plan(state, idle_at).starts


@pytest.mark.parametrize(
    ("cause", "minutes", "is_short"),
    [(Cause.USER_RETURNED, 29, True), (Cause.USER_RETURNED, 30, False), (Cause.PAUSED, 1, False)],
)
def test_a_break_is_short_if_the_users_return_ended_a_young_run(cause, minutes, is_short):
    assert idleness.was_short_break(Ending(cause, worked_seconds=minutes * MINUTE)) == is_short


@pytest.mark.parametrize(
    ("fields", "cause", "launches"),
    [
        ({}, None, ""),
        ({"machine": HERE}, Cause.USER_RETURNED, "idle"),
        ({"machine": Machine()}, Cause.USER_RETURNED, "idle"),
        ({"machine": away_since(0, screen_held=True)}, Cause.USER_RETURNED, "idle"),
        ({"machine": UNPLUGGED}, Cause.POWER_LOST, "idle shift"),
        ({"machine": UNPLUGGED, "settings": Settings(require_power=False)}, None, ""),
        ({"mode": Mode(paused=True)}, Cause.PAUSED, "idle shift user"),
    ],
)
def test_which_runs_freeze(fields, cause, launches):
    for launch in Launch:
        expected = {1: Freeze(cause, NOW)} if launch in launches.split() else {}
        assert overseen(launch=launch, **fields).freezes == expected


def test_a_frozen_run_ends_when_the_grace_is_over():
    frozen = {"freeze": Freeze(Cause.USER_RETURNED, NOW), "machine": HERE}
    within = overseen(NOW + 15 * MINUTE - 1, **frozen)
    assert (within.stops, within.wake_at) == ({}, NOW + 15 * MINUTE)
    assert overseen(NOW + 15 * MINUTE, **frozen).stops[1].cause is Cause.USER_RETURNED


def test_a_frozen_run_carries_on_if_the_machine_is_idle_again_in_time():
    frozen = {"freeze": Freeze(Cause.USER_RETURNED, NOW), "machine": away_since(NOW + MINUTE)}
    assert overseen(NOW + 2 * MINUTE, **frozen).wake_at == NOW + 11 * MINUTE
    thawed = overseen(NOW + 11 * MINUTE, **frozen)
    assert (thawed.freezes, thawed.stops) == ({}, {})


def test_a_grace_of_zero_ends_the_run_at_once():
    assert overseen(machine=HERE, settings=Settings(grace=0)).stops[1].cause is Cause.USER_RETURNED


def test_time_frozen_is_not_working_time():
    twice = run(WORKING, started_at=0, frozen_seconds=100, freeze=Freeze(Cause.PAUSED, 500))
    assert twice.worked_seconds(now=9000) == 400
