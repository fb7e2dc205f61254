from datetime import UTC, time

import pytest

from owl_desktop.core import usage
from owl_desktop.core.accounts import Billing, Fault, FaultKind, Hold, Probe, Reading, Tool, Window
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause, Ending, Launch, Run
from owl_desktop.core.settings import Settings
from tests.support.worlds import (
    HOUR,
    MINUTE,
    NOW,
    ZONE,
    account,
    at,
    five_hours,
    job,
    status,
    week,
    world,
)

PROBES = Tool(can_probe=True)
BACK_AT_EIGHT = Settings(back_at=time(8))


def reason_with(state_of_account, now=NOW, settings=None, **options):
    state = world(
        job(1),
        accounts=[account(**options)],
        statuses={1: state_of_account},
        settings=settings or Settings(),
    )
    return plan(state, now).reason(state.jobs[1])


@pytest.mark.parametrize(
    ("reading", "waits"),
    [(five_hours(76.9), False), (five_hours(77), True), (week(66.9), False), (week(67), True)],
)
def test_nothing_starts_within_three_points_of_a_ceiling(reading, waits):
    assert bool(reason_with(status(reading))) == waits


def test_an_account_has_its_own_ceilings():
    assert reason_with(status(five_hours(90)), five_hour_ceiling=95) is None
    assert "ceiling 20%" in reason_with(status(week(30)), weekly_ceiling=20).text


def test_of_two_ceilings_the_one_that_lifts_last_is_named():
    reason = reason_with(status(five_hours(99), week(70)))
    assert reason.text == "account1 is at 70% of the week; ceiling 70%, resets Thu 12:00"


def test_a_reading_with_no_reset_lapses_one_window_after_it_was_taken():
    full = status(Reading(Window.FIVE_HOUR, 99, None, NOW))
    assert reason_with(full).until == NOW + 5 * HOUR
    assert reason_with(full, NOW + 5 * HOUR) is None


@pytest.mark.parametrize(
    ("reading", "launch", "ceiling"),
    [
        (five_hours(0, "08:01"), Launch.IDLE, 30),
        (five_hours(0, "08:00"), Launch.IDLE, 80),
        (five_hours(0, "14:00"), Launch.IDLE, 80),
        (five_hours(0, "09:00"), Launch.SHIFT, 80),
        (five_hours(0, "09:00"), Launch.USER, 80),
        (week(0), Launch.IDLE, 70),
    ],
)
def test_the_morning_ceiling_holds_for_a_window_that_is_open_at_back_at(reading, launch, ceiling):
    assert usage.ceiling_for(world(settings=BACK_AT_EIGHT), account(), reading, launch) == ceiling


def test_the_morning_ceiling_is_named_and_never_raises_a_lower_one():
    used = status(five_hours(35, "09:00"))
    assert "morning ceiling 30%" in reason_with(used, at("05:00"), BACK_AT_EIGHT).text
    lower = reason_with(used, at("05:00"), BACK_AT_EIGHT, five_hour_ceiling=20)
    assert "; ceiling 20%" in lower.text


def test_money_adds_up_until_local_midnight():
    spent = usage.with_spending(usage.with_spending(status(), 3, NOW, ZONE), 1.9, NOW, ZONE)
    reason = reason_with(spent, daily_usd=5)
    assert reason.text == "account1 has spent $4.90 of its $5.00 a day; resets at midnight"
    assert reason.until == at("00:00")
    assert reason_with(spent, at("00:00"), daily_usd=5) is None
    assert usage.with_spending(spent, 1, at("00:01"), ZONE).spent_usd == 1


def test_a_reading_replaces_only_that_of_its_own_window():
    updated = usage.with_readings(status(five_hours(10), week(20)), [five_hours(15)])
    assert updated.readings == (five_hours(15), week(20))


@pytest.mark.parametrize(
    ("known", "needed"),
    [
        (status(), False),
        (status(tool=PROBES), True),
        (status(five_hours(5, read_at=NOW - 15 * MINUTE), tool=PROBES), False),
        (status(five_hours(5, read_at=NOW - 16 * MINUTE), tool=PROBES), True),
        (status(five_hours(5, "22:59", read_at=NOW - 5 * MINUTE), tool=PROBES), True),
        (status(five_hours(5, read_at=NOW + HOUR), tool=PROBES), True),
        (status(tool=PROBES, probed_at=NOW - MINUTE), False),
        (status(tool=PROBES, hold=Hold(FaultKind.OUTAGE, "", NOW + 1)), False),
        (status(five_hours(5), tool=PROBES, hold=Hold(FaultKind.OUTAGE, "", NOW)), True),
    ],
)
def test_a_probe_is_needed_without_a_fresh_look(known, needed):
    assert usage.needs_probe(known, NOW) == needed


def test_a_probe_without_figures_lets_the_run_start_and_invents_no_reading():
    probed = usage.after_probe(status(tool=PROBES), Probe(), NOW, ZONE)
    assert (reason_with(probed), probed.readings) == (None, ())


def test_a_usage_limit_holds_the_account_until_its_reset():
    held = usage.after_ending(status(), Ending(Cause.USAGE_LIMIT, resets_at=at("03:00")), NOW)
    assert reason_with(held).until == at("03:00")
    assert reason_with(held, at("03:00")) is None


@pytest.mark.parametrize("resets_at", [None, NOW - 1])
def test_a_limit_with_no_reset_ahead_is_an_outage(resets_at):
    held = usage.after_fault(status(), Fault(FaultKind.USAGE_LIMIT, "", resets_at), NOW)
    assert held.hold.kind is FaultKind.OUTAGE


def test_the_wait_after_an_outage_doubles_up_to_half_an_hour():
    held, minutes = status(), []
    for _ in range(7):
        held = usage.after_probe(held, Probe(fault=Fault(FaultKind.OUTAGE, "529")), NOW, ZONE)
        minutes.append((held.hold.until - NOW) / MINUTE)
    assert minutes == [1, 2, 4, 8, 16, 30, 30]


@pytest.mark.parametrize("cause", [Cause.OUTAGE, Cause.SIGN_IN])
def test_only_a_probe_lifts_an_outage_or_a_failed_sign_in(cause):
    later = NOW + 9 * HOUR
    held = usage.after_ending(status(tool=PROBES), Ending(cause), NOW)
    held = usage.after_ending(held, Ending(Cause.PASSED), later)
    assert usage.hold_in_force(held, later).kind == cause.value
    assert usage.hold_in_force(usage.after_probe(held, Probe(), later, ZONE), later) is None


def test_a_run_that_gets_through_starts_the_waits_afresh():
    assert usage.after_ending(status(faults_in_a_row=5), Ending(Cause.PASSED), NOW) == status()


def limited(wanted, model="opus", resets_at=NOW + HOUR):
    ending = Ending(Cause.USAGE_LIMIT, resets_at=resets_at, limited_model=model)
    return usage.after_run(status(), job(9, model=wanted), run_at(NOW - HOUR), ending, NOW)


def run_at(moment):
    return Run(
        id=1, job_id=9, project_id=1, account_id=1, number=1, launch=Launch.USER, started_at=moment
    )


@pytest.mark.parametrize(
    ("met_by", "held"),
    [
        ("opus", ["opus", "Claude-Opus-5"]),
        ("best", ["opus", "Claude-Opus-5", "best"]),
        (None, ["opus", "Claude-Opus-5", None]),
    ],
)
def test_a_models_limit_holds_its_family_and_whatever_led_to_it(met_by, held):
    models = ["opus", "Claude-Opus-5", "best", None, "sonnet"]
    known = limited(met_by)

    assert known.hold is None
    assert [each for each in models if usage.model_hold(known, job(1, model=each), NOW)] == held


def test_a_job_is_passed_over_until_its_models_reset():
    state = world(job(1, model="opus"), job(2, model="sonnet"), statuses={1: limited("opus")})

    assert [start.job.id for start in plan(state, NOW).starts] == [2]
    assert plan(state, NOW).wake_at == NOW + HOUR
    assert [start.job.id for start in plan(state, NOW + HOUR).starts] == [1]


def test_a_models_limit_with_no_reset_lasts_half_an_hour():
    assert limited("opus", resets_at=None).model_holds[0].until == NOW + HOUR / 2


@pytest.mark.parametrize(("started_at", "holds"), [(NOW - 1, 1), (NOW + 1, 0)])
def test_only_a_later_run_that_succeeds_lifts_a_models_limit(started_at, holds):
    wanting, ending = job(1, model="opus"), Ending(Cause.PASSED)
    known = usage.after_run(limited("opus"), wanting, run_at(started_at), ending, NOW + 9)

    assert len(known.model_holds) == holds


def test_a_probe_is_not_held_by_its_own_models_limit():
    fault = Fault(FaultKind.USAGE_LIMIT, "", NOW + HOUR, "opus")

    assert usage.after_probe(status(), Probe(fault=fault), NOW, UTC).hold is None


def test_a_failing_probe_does_not_forget_that_an_account_pays_by_use():
    probe = Probe(fault=Fault(FaultKind.OUTAGE, ""), billing=Billing.UNKNOWN)

    assert usage.after_probe(status(billing=Billing.BY_USE), probe, NOW, UTC).billing == "by_use"
