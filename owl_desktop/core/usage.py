"""Ceilings, readings, probes and holds: the rules that leave the user their share."""

from collections.abc import Iterable
from datetime import tzinfo

from msgspec.structs import replace

from owl_desktop.core import pacing, remedies
from owl_desktop.core.accounts import (
    Account,
    AccountStatus,
    Billing,
    Fault,
    FaultKind,
    Hold,
    ModelHold,
    Probe,
    Reading,
    SignIn,
    Tool,
    Window,
)
from owl_desktop.core.daily import next_midnight, next_occurrence
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.reasons import Reason, ReasonCode
from owl_desktop.core.runs import SUCCESSES, Cause, Ending, Execution, Launch
from owl_desktop.core.text import counted, first_line
from owl_desktop.core.units import describe_time
from owl_desktop.core.world import World

START_MARGIN_POINTS = 3
READING_FRESH_SECONDS = 15 * 60
FIRST_HOLD_SECONDS = 60
LONGEST_HOLD_SECONDS = 30 * 60

_CEILING_OPTIONS = {
    Window.FIVE_HOUR: ("five_hour_ceiling", "--five-hour"),
    Window.WEEKLY: ("weekly_ceiling", "--weekly"),
}
_FAULTS = {
    Cause.USAGE_LIMIT: FaultKind.USAGE_LIMIT,
    Cause.SIGN_IN: FaultKind.SIGN_IN,
    Cause.OUTAGE: FaultKind.OUTAGE,
    Cause.INCOMPATIBLE: FaultKind.INCOMPATIBLE,
}


def billing_of(account: Account, reported: Billing) -> Billing:
    """An API key pays by use, whatever has been reported so far."""
    return Billing.BY_USE if account.sign_in is SignIn.API_KEY else reported


def lacks_money_ceiling(account: Account, billing: Billing) -> bool:
    """Whether the Account may make no request at all, since nothing would bound the cost."""
    return account.daily_usd is None and billing_of(account, billing) is Billing.BY_USE


def counts_money(account: Account, billing: Billing) -> bool:
    """A subscription's dollars are notional, so they count only against a ceiling that is set."""
    return account.daily_usd is not None or billing_of(account, billing) is not Billing.SUBSCRIPTION


def wanted_model(job: Job | Inspection, status: AccountStatus) -> str | None:
    return job.model or status.tool.model


def model_hold(status: AccountStatus, job: Job | Inspection, now: float) -> ModelHold | None:
    """Of the limits on the Job's model, the one that lifts last."""
    if not status.model_holds:  # the usual case, asked about for every Job
        return None
    wanted = wanted_model(job, status)
    holds = (hold for hold in status.model_holds if hold.until > now and hold.covers(wanted))
    return max(holds, key=lambda hold: hold.until, default=None)


def live_readings(status: AccountStatus, now: float) -> list[Reading]:
    return [reading for reading in status.readings if reading.lapses_at > now]


def spent_today(status: AccountStatus, now: float) -> float:
    return status.spent_usd if now < status.spent_until else 0


def usual_ceiling(account: Account, window: Window) -> float:
    return account.five_hour_ceiling if window is Window.FIVE_HOUR else account.weekly_ceiling


def ceiling_for(
    world: World, account: Account, reading: Reading, launch: Launch, now: float | None = None
) -> float:
    """The usual ceiling, today's step of a paced week, or the morning's.

    The morning's is for five hours that the user will come back to. `now` is by default the time
    of the reading.
    """
    usual, back_at = usual_ceiling(account, reading.window), world.settings.back_at
    if reading.window is Window.WEEKLY:
        days = pacing.whole_days_left(reading.lapses_at, reading.read_at if now is None else now)
        return pacing.paced_ceiling(usual, account.daily_share, days)
    if back_at is None or launch is not Launch.IDLE:
        return usual
    lapses_at = reading.lapses_at
    opened_at = lapses_at - reading.window.seconds
    is_open_then = next_occurrence(back_at, opened_at, world.zone) < lapses_at
    return min(usual, world.settings.morning_ceiling) if is_open_then else usual


def ceiling_reached(
    world: World, account: Account, launch: Launch, now: float, margin: float = 0
) -> Reason | None:
    """Of the ceilings that the Account is within `margin` points of, the one that lifts last."""
    status = world.account_status[account.id]
    reached = []
    lowest = min(account.five_hour_ceiling, account.weekly_ceiling, world.settings.morning_ceiling)
    if account.daily_share:
        lowest = pacing.paced_ceiling(lowest, account.daily_share, pacing.DAYS - 1)
    for reading in status.readings:
        if reading.percent < lowest - margin:  # finding its own ceiling takes much longer
            continue
        ceiling = ceiling_for(world, account, reading, launch, now)
        if reading.percent >= ceiling - margin and reading.lapses_at > now:
            reached.append(_at_window_ceiling(world, account, reading, ceiling, now))
    daily = account.daily_usd
    if daily is not None and (spent := spent_today(status, now)) >= daily * (1 - margin / 100):
        text = (
            f"{account.name} has spent ${spent:.2f} of its ${daily:.2f} a day; resets at midnight"
        )
        remedy = remedies.edit_account(account.name, "daily_usd", "--daily-usd", "USD")
        reached.append(Reason(ReasonCode.CEILING, text, next_midnight(now, world.zone), remedy))
    return max(reached, key=lambda reason: reason.until or 0) if reached else None


def _at_window_ceiling(
    world: World, account: Account, reading: Reading, ceiling: float, now: float
) -> Reason:
    why, usual = "", usual_ceiling(account, reading.window)
    if reading.window is Window.WEEKLY and ceiling < usual:
        if reading.percent < usual - START_MARGIN_POINTS:
            return _at_step(world, account, reading, ceiling, now)
        ceiling = usual  # no step will leave room
    if ceiling == usual:
        field, flag = _CEILING_OPTIONS[reading.window]
        name, remedy = "ceiling", remedies.edit_account(account.name, field, flag, "PERCENT")
    else:
        name, remedy = "morning ceiling", remedies.change_setting("morning_ceiling", "PERCENT")
        why = f" (not {usual:g}%, since these five hours last until after you are back)"
    text = (
        f"{_how_near(account, reading, name, ceiling)}{why}, "
        f"resets {describe_time(reading.lapses_at, now, world.zone)}"
    )
    return Reason(ReasonCode.CEILING, text, reading.lapses_at, remedy)


def _at_step(
    world: World, account: Account, reading: Reading, ceiling: float, now: float
) -> Reason:
    """It lifts at the first step that leaves room to start, which is usually the next."""
    share, resets_at = account.daily_share, reading.lapses_at
    steps = list(pacing.later_steps(account.weekly_ceiling, share, resets_at, now))
    roomy = next(step for step in steps if reading.percent < step.ceiling - START_MARGIN_POINTS)
    rises = " and to ".join(
        f"{step.ceiling:g}% at {describe_time(step.begins_at, now, world.zone)}"
        for step in dict.fromkeys((steps[0], roomy))
    )
    days = counted(pacing.whole_days_left(resets_at, now), "whole day")
    text = (
        f"{_how_near(account, reading, 'ceiling', ceiling)} "
        f"({share:g}% a day is kept for the {days} left), rises to {rises}"
    )
    remedy = remedies.edit_account(account.name, "daily_share", "--daily-share", "PERCENT")
    return Reason(ReasonCode.CEILING, text, roomy.begins_at, remedy)


def _how_near(account: Account, reading: Reading, name: str, ceiling: float) -> str:
    near = "" if reading.percent >= ceiling else f"within {START_MARGIN_POINTS} points of its "
    used = f"{reading.percent:.0f}% of {reading.window.words}"
    return f"{account.name} is at {used}; {near}{name} {ceiling:g}%"


def excused_by_ceiling(world: World, run: Execution, ending: Ending, now: float) -> Ending:
    """An Agent that gives up at a ceiling is interrupted, as it would have been a moment later."""
    if run.account_id is None:
        return ending
    account = world.accounts[run.account_id]
    ceiling = ending.cause is Cause.AGENT_ERROR and ceiling_reached(world, account, run.launch, now)
    return replace(ending, cause=Cause.CEILING, detail=ceiling.text) if ceiling else ending


def hold_in_force(status: AccountStatus, now: float) -> Hold | None:
    """A usage limit ends by itself. The other holds wait for a probe, if there can be one."""
    hold = status.hold
    if hold is None or hold.until > now:
        return hold
    return hold if status.tool.can_probe and hold.kind is not FaultKind.USAGE_LIMIT else None


def describe_incompatible(account: Account, tool: Tool, hold: Hold) -> str:
    return (
        f"{account.name} runs {account.driver} {tool.version or 'of an unknown version'}, which "
        f"does not start with Owl's options ({first_line(hold.detail, 120)}); "
        "update the tool or Owl, then check the Account"
    )


def _awaits_another_version(status: AccountStatus) -> bool:
    """The probe missed this fault once, so its success would only cost another attempt."""
    return bool(status.hold and status.hold.version == (status.tool.version or ""))


def needs_probe(status: AccountStatus, now: float) -> bool:
    if not status.tool.can_probe or _awaits_another_version(status):
        return False
    if status.hold:
        return status.hold.until <= now
    looks = [reading.read_at for reading in status.readings]
    if status.probed_at is not None:
        looks.append(status.probed_at)
    looks = [look for look in looks if look <= now]  # the rest are from before a clock was set back
    if not looks:
        return True
    has_reset_since = any(max(looks) < reading.lapses_at <= now for reading in status.readings)
    return has_reset_since or now - max(looks) > READING_FRESH_SECONDS


def with_readings(status: AccountStatus, readings: Iterable[Reading]) -> AccountStatus:
    by_window = {reading.window: reading for reading in (*status.readings, *readings)}
    return replace(status, readings=tuple(by_window[each] for each in sorted(by_window)))


def with_spending(status: AccountStatus, usd: float, now: float, zone: tzinfo) -> AccountStatus:
    if usd <= 0:
        return status
    total = spent_today(status, now) + usd
    return replace(status, spent_usd=total, spent_until=next_midnight(now, zone))


def after_fault(status: AccountStatus, fault: Fault, now: float) -> AccountStatus:
    faults = status.faults_in_a_row + 1
    if fault.kind is FaultKind.USAGE_LIMIT and fault.resets_at and fault.resets_at > now:
        hold = Hold(fault.kind, fault.detail, fault.resets_at)
    else:
        kind = FaultKind.OUTAGE if fault.kind is FaultKind.USAGE_LIMIT else fault.kind
        wait = min(FIRST_HOLD_SECONDS * 2 ** min(faults - 1, 16), LONGEST_HOLD_SECONDS)
        hold = Hold(kind, fault.detail, now + wait)
    return replace(status, hold=hold, faults_in_a_row=faults)


def after_probe(status: AccountStatus, probe: Probe, now: float, zone: tzinfo) -> AccountStatus:
    status = with_spending(with_readings(status, probe.readings), probe.usd, now, zone)
    # A tool that is failing may be unable to say how it pays.
    if probe.billing and not (probe.fault and probe.billing is Billing.UNKNOWN):
        status = replace(status, billing=probe.billing)
    if _awaits_another_version(status):
        return status
    # A limit on the probe's own model says nothing of the Account.
    if probe.fault and probe.fault.model is None:
        return after_fault(status, probe.fault, now)
    return replace(status, hold=None, probed_at=now)


def before_check(status: AccountStatus) -> AccountStatus:
    """The user has asked for a probe, so its result counts even for a tool that has not changed."""
    return replace(status, hold=replace(status.hold, version=None)) if status.hold else status


def after_run(
    status: AccountStatus, job: Job | Inspection, run: Execution, ending: Ending, now: float
) -> AccountStatus:
    """As `after_ending`, but a limit on one model holds only that model."""
    wanted = wanted_model(job, status)
    holds = [hold for hold in status.model_holds if hold.until > now]
    if ending.limited_model is not None:
        until = ending.resets_at if ending.resets_at and ending.resets_at > now else None
        hold = ModelHold(ending.limited_model, wanted, now, until or now + LONGEST_HOLD_SECONDS)
        return replace(status, model_holds=(*holds, hold))
    if ending.cause in SUCCESSES:  # started by the user in spite of a limit, which is then gone
        holds = [h for h in holds if not (h.covers(wanted) and h.since <= run.started_at)]
    return after_ending(replace(status, model_holds=tuple(holds)), ending, now)


def after_ending(status: AccountStatus, ending: Ending, now: float) -> AccountStatus:
    """A Run can put a hold on its Account, but never lifts one."""
    if kind := _FAULTS.get(ending.cause):
        status = after_fault(status, Fault(kind, ending.detail, ending.resets_at), now)
        if status.hold and kind is FaultKind.INCOMPATIBLE:
            return replace(status, hold=replace(status.hold, version=status.tool.version or ""))
        return status
    return status if status.hold else replace(status, faults_in_a_row=0)
