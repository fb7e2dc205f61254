"""A reason says when a Job starts only if nothing else stands in the way."""

import pytest

from owl_desktop.core.daily import Hours
from owl_desktop.core.headline import headline
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.settings import Settings
from tests.support.worlds import HERE, NOW, at, five_hours, job, status, world

UNPLUGGED = Machine(presence=Presence.HERE, on_power=False)
LATE = Settings(hours=Hours.parse("01:00-06:00"))


@pytest.mark.parametrize(
    ("waiting", "settings", "code", "promise"),
    [
        (job(1), Settings(), "machine_in_use", "when the machine has been idle"),
        (job(1), LATE, "outside_hours", "starts at 01:00"),
        (job(1, ready_at=at("00:30")), Settings(), "backoff", "starts at 00:30"),
    ],
)
def test_on_battery_no_start_is_promised(waiting, settings, code, promise):
    assert promise in headline(plan(world(waiting, settings=settings, machine=HERE), NOW)).text
    unplugged = plan(world(waiting, settings=settings, machine=UNPLUGGED), NOW)
    reason = unplugged.told_reason(waiting)
    assert (reason.code, reason.remedy.field) == (code, "require_power")
    assert promise not in headline(unplugged).text
    assert "On battery" in headline(unplugged).text


@pytest.mark.parametrize(("resets", "is_promised"), [("00:15", True), ("04:00", False)])
def test_a_retry_is_promised_only_if_the_ceiling_lifts_before_it(resets, is_promised):
    waiting = job(1, ready_at=at("00:30"))
    state = world(waiting, statuses={1: status(five_hours(90, resets))})
    assert ("starts at 00:30" in plan(state, NOW).told_reason(waiting).text) == is_promised


def test_a_retry_waits_for_idleness_too_while_the_machine_is_in_use():
    waiting = job(1, ready_at=at("00:30"))
    here, away = (plan(state, NOW) for state in (world(waiting, machine=HERE), world(waiting)))
    assert here.told_reason(waiting).text.endswith("starts at 00:30, if the machine is idle")
    assert away.told_reason(waiting).text.endswith("starts at 00:30")
