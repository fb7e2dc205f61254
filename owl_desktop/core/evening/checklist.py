"""The evening's whole list: what stands in the way, and what was found to be in order."""

from collections.abc import Iterable, Iterator, Sequence, Set

from owl_desktop.core import admission, idleness, remedies, usage
from owl_desktop.core.accounts import Account, FaultKind
from owl_desktop.core.evening.obstacles import SUBJECTS, account_subject, obstacles
from owl_desktop.core.evening.records import Level, Night, Point, Topic
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Presence
from owl_desktop.core.plan import Plan
from owl_desktop.core.reasons import HOLDS
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import as_sentence, counted
from owl_desktop.core.units import describe_duration, format_size
from owl_desktop.core.world import World


def checklist(
    plan: Plan, night: Night, others: Iterable[Point], probing: Set[int], sleep_risk: str | None
) -> list[Point]:
    """The worst first. `others` has the points of the bases, and `probing` the Accounts."""
    world = plan.world
    unsettled = {account_subject(world.accounts[each].name) for each in probing}
    points = [
        each
        for each in (*obstacles(plan, night), *_held_reviewers(plan, night))
        if not (each.code in HOLDS and each.subject in unsettled)  # the probe may lift it
    ]
    if night.jobs:
        troubled = {each.subject for each in points}
        accounts = (_account(plan, each, probing) for each in accounts_of(world, night))
        usual = (*_in_order(world), staying_awake(world, sleep_risk), *accounts)
        points += [
            each for each in usual if each.subject not in troubled or each.level is Level.CHECKING
        ]
    return sorted([*points, *others], key=lambda each: list(Level).index(each.level))


def accounts_of(world: World, night: Night) -> list[Account]:
    """Those that work on tonight's Jobs, or give them a second opinion."""
    ids = {job.account_id for job in night.jobs} | _only_reviewing(world, night)
    return [world.accounts[each] for each in sorted(ids)]


def _only_reviewing(world: World, night: Night) -> set[int]:
    reviewers = {world.projects[j.project_id].reviewer_id for j in night.jobs if j.wants_review}
    return set(filter(None, reviewers)) - {job.account_id for job in night.jobs}


def _held_reviewers(plan: Plan, night: Night) -> Iterator[Point]:
    """The Jobs still run, so this is only a warning."""
    for account in (plan.world.accounts[each] for each in _only_reviewing(plan.world, night)):
        if reason := plan.gates.account_reason(account):
            yield Point(
                code=reason.code,
                subject=account_subject(account.name),
                level=Level.WARNING,
                text=f"{as_sentence(reason.text)} Second opinions wait for it.",
                remedy=reason.remedy,
            )


def wants_probe(world: World, account: Account, now: float) -> bool:
    """A probe costs a little, so none is sent for an Account that may spend nothing now."""
    status = world.account_status[account.id]
    hold = usage.hold_in_force(status, now)
    is_spent = account.daily_usd is not None and usage.spent_today(status, now) >= account.daily_usd
    if status.tool.problem or is_spent or (hold and hold.kind is FaultKind.USAGE_LIMIT):
        return False
    return admission.probes_first(status, now)


def staying_awake(world: World, sleep_risk: str | None) -> Point:
    """`sleep_risk` is why the system cannot be asked to stay awake, if it cannot."""
    topic, stops = Topic.STAYING_AWAKE, "so work stops if it goes to sleep"
    if not world.settings.keep_awake:
        text = f"Owl is set not to keep the machine awake, {stops}."
        return _point(topic, text, Level.WARNING, remedies.change_setting("keep_awake", "true"))
    if sleep_risk:
        text = f"Owl cannot keep this machine awake, {stops}. {sleep_risk}"
        return _point(topic, text, Level.WARNING)
    if not (world.machine.on_power or world.settings.require_power):
        text = f"Owl does not keep the machine awake on battery, {stops}. Plug it in."
        return _point(topic, text, Level.WARNING)
    return _point(topic, "Owl keeps the machine awake. Leave the lid open.")


def summary(forecast: str, night: Night, points: Iterable[Point]) -> str:
    """The forecast promises nothing that a problem which it cannot see would undo."""
    finishing = {job.id for job in night.jobs if job.state is JobState.REVIEW}
    if any(each.level is Level.PROBLEM and finishing & set(each.jobs) for each in points):
        return f"{forecast} That is only if you mend the problems first."
    return forecast


def verdict(points: Sequence[Point], *, has_jobs: bool) -> str:
    levels = [each.level for each in points]
    if problems := levels.count(Level.PROBLEM):
        return f"{counted(problems, 'problem')} would cost Jobs their night."
    if any(each.remedy == remedies.ASK for each in points):
        return "The Agents have questions for you."
    if Level.CHECKING in levels:
        return "No problem so far. Owl is still checking."
    if warnings := levels.count(Level.WARNING):
        return f"No problem found, but {counted(warnings, 'warning')}. Good night."
    return "Nothing stands in the way. Good night." if has_jobs else "Nothing will run tonight."


def _point(topic: Topic, text: str, level: Level = Level.OK, remedy: Remedy | None = None) -> Point:
    return Point(code=topic, subject=SUBJECTS[topic], level=level, text=text, remedy=remedy)


def _in_order(world: World) -> Iterator[Point]:
    """Each of these is shown only if no reason has its subject."""
    settings, machine = world.settings, world.machine
    yield _point(Topic.APP, "Running, and not paused.")
    yield _point(Topic.POWER, "Plugged in." if machine.on_power else "On battery, which you allow.")
    if world.free_bytes is not None:
        yield _point(Topic.DISK, f"{format_size(world.free_bytes)} free.")
    yield _point(Topic.HOURS, f"Work may start {settings.hours or 'at any time'}.")
    if machine.presence is Presence.UNKNOWN:
        yield _point(Topic.IDLENESS, "A Shift is on, so it does not matter.", Level.NOTE)
    else:
        wait = describe_duration(idleness.wait_before_start(world))
        yield _point(Topic.IDLENESS, f"Work starts after {wait} without input.")
    yield _point(Topic.REVIEW, f"No Project is at its limit of {settings.review_limit} in review.")


def _account(plan: Plan, account: Account, probing: Set[int]) -> Point:
    world, now = plan.world, plan.now
    status, launch = world.account_status[account.id], plan.gates.launch_for(account.id)
    room = [
        f"At {each.percent:.0f}% of {each.window.words}, with a ceiling of "
        f"{usage.ceiling_for(world, account, each, launch, now):g}%."
        for each in usage.live_readings(status, now)
    ]
    if account.daily_usd is not None:
        room.append(f"${usage.spent_today(status, now):.2f} of ${account.daily_usd:.2f} spent.")
    if account.id in probing:
        level, lines = Level.CHECKING, ["Checking its sign-in and room…"]
    elif not status.tool.can_probe:
        level, lines = Level.NOTE, ["Its Driver cannot test a sign-in.", *room]
    elif usage.needs_probe(status, now):
        level, lines = Level.WARNING, ["Its sign-in has not been checked lately.", *room]
    else:
        level, lines = Level.OK, ["Signed in.", *(room or ["It reports no usage."])]
    subject = account_subject(account.name)
    return Point(code=Topic.ACCOUNT, subject=subject, level=level, text=" ".join(lines))
