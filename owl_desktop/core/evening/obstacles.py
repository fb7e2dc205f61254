"""Which of the queue's reasons would cost a Job its night, and which only delay it."""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from owl_desktop.core import remedies
from owl_desktop.core.evening.records import Level, Night, Point, Topic
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.plan import Plan
from owl_desktop.core.queue_index import line_of
from owl_desktop.core.reasons import CAPS, Reason, ReasonCode
from owl_desktop.core.remedy import Remedy, RemedyCode
from owl_desktop.core.text import as_sentence, counted

SUBJECTS = {
    Topic.APP: "The app",
    Topic.POWER: "Power",
    Topic.STAYING_AWAKE: "Staying awake",
    Topic.DISK: "Disk",
    Topic.HOURS: "Hours",
    Topic.IDLENESS: "Idleness",
    Topic.REVIEW: "Review limit",
}
_TOPICS = {
    ReasonCode.PAUSED: Topic.APP,
    ReasonCode.APP_STOPPED: Topic.APP,
    ReasonCode.ON_BATTERY: Topic.POWER,
    ReasonCode.LOW_DISK: Topic.DISK,
    ReasonCode.OUTSIDE_HOURS: Topic.HOURS,
    ReasonCode.IDLE_UNKNOWN: Topic.IDLENESS,
    ReasonCode.MACHINE_IN_USE: Topic.IDLENESS,
    ReasonCode.REVIEW_LIMIT: Topic.REVIEW,
}
# These last until the user sees to them, whatever the forecast assumes.
_NEED_THE_USER = frozenset(
    {
        ReasonCode.APP_STOPPED,
        ReasonCode.ON_BATTERY,
        ReasonCode.IDLE_UNKNOWN,
        ReasonCode.SIGN_IN,
        ReasonCode.INCOMPATIBLE,
    }
)
# A night that works until one of these is what the user asked for.
_LIMITS_ON_WORK = CAPS | {ReasonCode.CEILING, ReasonCode.OUTSIDE_HOURS}


def account_subject(name: str) -> str:
    return f"Account {name}"


def obstacles(plan: Plan, night: Night) -> list[Point]:
    """Every reason that applies to a Job tonight, not only its first. Each is said once."""
    points: dict[object, Point] = {}
    jobs: dict[object, list[int]] = defaultdict(list)
    judge = _Judge(plan, night)
    for job in night.jobs:
        for point in judge.points_of(job):
            key = point.code, point.subject, point.level, point.code in _PER_JOB or point.text
            points.setdefault(key, point)
            jobs[key] += [job.id] if job.id > 0 else []
    return [
        *(replace(each, jobs=tuple(jobs[key])) for key, each in points.items()),
        *_backlog(plan),
    ]


# These are worded for one Job. The first Job's words and remedy stand for the rest.
_PER_JOB = (ReasonCode.BACKOFF, Topic.OUT_OF_RUNS, Topic.TOO_LONG)


class _Judge:
    def __init__(self, plan: Plan, night: Night) -> None:
        self._plan, self._world, self._night = plan, plan.world, night
        self._shared: dict[object, list[Point]] = {}

    def points_of(self, then: Job) -> list[Point]:
        """`then` is the Job as it will be in the morning."""
        job, finishes = self._world.jobs.get(then.id), then.state is JobState.REVIEW
        own = self._plan.gates.own_reasons(job) if job else ()
        points = [point for each in own for point in self._now(each, job or then, finishes)]
        is_left = then.state is JobState.PENDING and not self._night.morning.gates.awaited_parent(
            then
        )
        key = line_of(then), finishes, is_left and not _has_problem(points)
        if key not in self._shared:
            self._shared[key] = self._of_line(then, *key[1:])
        return [*points, *self._shared[key], *self._fate(then)]

    def _of_line(self, job: Job, finishes: bool, is_left: bool) -> list[Point]:
        reasons = self._plan.gates.shared_reasons(job)
        points = [point for each in reasons for point in self._now(each, job, finishes)]
        if not is_left or _has_problem(
            [each for each in points if each.code not in _NEED_THE_USER]
        ):
            return points
        later = {each.code: each for each in self._later(job)}
        if _has_problem(points):
            later = {code: each for code, each in later.items() if code not in _NEED_THE_USER}
        return [*(each for each in points if each.code not in later), *later.values()]

    def _now(self, reason: Reason, job: Job, finishes: bool) -> Iterator[Point]:
        """A reason that applies as the user asks."""
        if reason.code is ReasonCode.MACHINE_IN_USE:
            if self._world.machine.screen_held:
                yield self._point(reason, job, Level.WARNING)
            return
        if reason.code is ReasonCode.WAITS_FOR_JOB:
            parent = self._plan.gates.awaited_parent(job)
            if parent and not (parent.holds_position or parent.state is JobState.ACTIVE):
                stuck = replace(reason, remedy=_unsticking(parent))
                yield self._point(stuck, job, Level.NOTE if finishes else Level.PROBLEM)
            return
        lasts = reason.until is None or reason.until >= self._night.back_at
        if reason.code in _NEED_THE_USER or (lasts and not finishes):
            yield self._point(reason, job, Level.PROBLEM)
        else:
            is_doubtful = reason.code is ReasonCode.ACCOUNT_HELD
            yield self._point(reason, job, Level.WARNING if is_doubtful else Level.NOTE)

    def _later(self, job: Job) -> Iterator[Point]:
        """What will have stopped a Job that nothing holds for the whole night now."""
        morning = self._night.morning
        reason = next(iter(morning.gates.shared_reasons(job)), None)
        if reason is None and (cap := morning.slots.binding_cap(job)):
            limits = [morning.slots.limit(each, job) for each in morning.slots.full_caps(job)]
            text = f"The night is too short for every Job: {'; '.join(limits)}"
            text += ". Raise each of these" if len(limits) > 1 else ""
            reason = Reason(cap.code, text, remedy=morning.slots.raising(cap, job))
        elif reason:
            reason = replace(reason, text=f"By morning: {reason.text}")
        if reason is None or reason.code is ReasonCode.MACHINE_IN_USE:
            return
        has_worked = reason.code in CAPS or line_of(job) in self._night.worked_on
        is_by_design = reason.code in _LIMITS_ON_WORK and has_worked
        yield self._point(reason, job, Level.WARNING if is_by_design else Level.PROBLEM)

    def _fate(self, job: Job) -> Iterator[Point]:
        """These rest on an estimate of the Job's length, so they are only warnings."""
        if job.id > 0 and (fate := self._night.fates.get(job.id)):
            code, remedy = Topic.OUT_OF_RUNS, remedies.extend_job(job.id)
            if job.state is JobState.BLOCKED:
                code = Topic.TOO_LONG
                remedy = remedies.edit_job(job.id, "timeout", "--timeout", "DURATION")
            text = as_sentence(fate)
            yield Point(code=code, subject="Jobs", level=Level.WARNING, text=text, remedy=remedy)

    def _point(self, reason: Reason, job: Job, level: Level) -> Point:
        return Point(
            code=reason.code,
            subject=self._subject(reason.code, job),
            level=level,
            text=as_sentence(reason.text),
            remedy=self._remedy(reason, job),
        )

    def _subject(self, code: ReasonCode, job: Job) -> str:
        if topic := _TOPICS.get(code):
            return SUBJECTS[topic]
        if code in CAPS:
            return "Runs at once"
        if code in (ReasonCode.PROJECT_MISSING, ReasonCode.PROJECT_HELD):
            return f"Project {self._world.projects[job.project_id].name}"
        if code in (ReasonCode.TALKING, ReasonCode.WAITS_FOR_JOB, ReasonCode.BACKOFF):
            return "Jobs"
        return account_subject(self._world.accounts[job.account_id].name)

    def _remedy(self, reason: Reason, job: Job) -> Remedy | None:
        if reason.code is ReasonCode.MODEL_LIMIT:
            return remedies.edit_job(job.id, "model", "--model", "MODEL")
        if reason.code is ReasonCode.ACCOUNT_HELD:
            can_probe = self._world.account_status[job.account_id].tool.can_probe
            name = self._world.accounts[job.account_id].name
            return remedies.check_account(name) if can_probe else None
        if reason.remedy and reason.remedy.code is RemedyCode.START_SHIFT:  # for one hour
            return remedies.shift_for(ceil((self._night.back_at - self._plan.now) / 3600))
        return reason.remedy


def _has_problem(points: list[Point]) -> bool:
    return any(each.level is Level.PROBLEM for each in points)


def _unsticking(parent: Job) -> Remedy:
    if parent.state is JobState.EXHAUSTED:
        return replace(remedies.extend_job(parent.id), label=f"Give #{parent.id} more Runs")
    is_blocked = parent.state is JobState.BLOCKED
    return remedies.retry_job(parent.id) if is_blocked else remedies.queue_job(parent.id)


def _backlog(plan: Plan) -> Iterator[Point]:
    if ids := tuple(job.id for job in plan.world.outside_queue if job.state is JobState.PENDING):
        yield Point(
            code=ReasonCode.MANUAL,
            subject="Backlog",
            level=Level.NOTE,
            text=f"{counted(len(ids), 'manual Job')} will not run tonight.",
            remedy=remedies.queue_job(ids[0]),
            jobs=ids,
        )
