"""What the end of an Inspection does to its Job. It never touches the TTL."""

from msgspec.structs import replace

from owl_desktop.core import lifecycle
from owl_desktop.core.inspections.records import (
    AskFirst,
    AskReviewer,
    CheckWork,
    Inspection,
    Rehearse,
    TryNewBase,
)
from owl_desktop.core.jobs import AWAITING_DECISION, Job, JobCause, JobState, RedBase
from owl_desktop.core.landing.records import Mishaps
from owl_desktop.core.limits import MAX_BASES_REMEMBERED, MAX_INSPECTION_MISHAPS
from owl_desktop.core.projects import ProjectStatus
from owl_desktop.core.runs import Cause, Ending, Outcome

_EXAMINED = frozenset({Cause.PASSED, Cause.CHECK_FAILED, Cause.BASE_FAILS})
# These say nothing of the work, but could happen every time.
_MISHAPS = frozenset({Cause.OWL_ERROR, Cause.GIT_FAILED, Cause.DISK_FULL, Cause.CRASHED})
_REHEARSAL_RETRY_SECONDS = 10 * 60
_QUICK_REHEARSAL_SECONDS = 60
_WORK_PER_REHEARSAL = 9  # so that slow ones take a tenth of the night at most
_NOT_CHECKED = "Your edits are committed, but the checks did not get through them."


def after_inspection(
    job: Job, inspection: Inspection, ending: Ending, now: float, *, parent_dropped: bool = False
) -> Job:
    old, job = job, _with_findings(job, ending)
    if job.state not in AWAITING_DECISION or lifecycle.is_orphan(job):
        return job
    match inspection.goal:
        case CheckWork():
            job = _after_check(job, ending, has_new_commit=_head(job) != _head(old))
        case TryNewBase(base=base):
            job = _after_new_base(job, base, ending, now)
    if ending.cause is Cause.PASSED and (job.state is JobState.REVIEW or not parent_dropped):
        return replace(_explained(job, ending.detail), state=JobState.REVIEW, red_base=None)
    return job


def after_rehearsal(
    status: ProjectStatus, goal: Rehearse, ending: Ending, now: float
) -> ProjectStatus:
    """One that gave no result is tried again, though not at once or without end."""
    mishaps = dict(status.rehearsal_mishaps)
    last = mishaps.pop(goal.base, Mishaps())
    count = last.count if last.lineup == goal.lineup else 0
    if ending.cause in _MISHAPS or ending.cause.outcome is Outcome.FAILED:
        wait = 0 if ending.cause is Cause.CRASHED else _REHEARSAL_RETRY_SECONDS
        mishaps[goal.base] = Mishaps(goal.lineup, count + 1, now + wait)
    elif ending.cause is Cause.STOPPED:
        mishaps[goal.base] = Mishaps(goal.lineup, count, now + _REHEARSAL_RETRY_SECONDS)
    is_slow = ending.worked_seconds > _QUICK_REHEARSAL_SECONDS
    until = now + ending.worked_seconds * _WORK_PER_REHEARSAL if is_slow else 0
    return replace(status, rehearsal_mishaps=mishaps, rehearsals_yield_until=until)


def history_line(inspection: Inspection, ending: Ending | None = None) -> str:
    """For the start of an Inspection, or with `ending` for its end."""
    match inspection.goal:
        case AskFirst():
            name = "The reading before the night"
        case CheckWork():
            name = "Your check"
        case AskReviewer():
            name = "The reviewer's reading"
        case TryNewBase(base=base):
            name = f"The check on the newer base {base[:12]}"
        case _:
            name = "The rehearsal"
    return f"{name} {ending.cause.outcome}: {ending.detail}" if ending else f"{name} started"


def _head(job: Job) -> str | None:
    return job.changes.head if job.changes else None


def _with_findings(job: Job, ending: Ending) -> Job:
    if ending.changes:
        passed = job.checks_passed if ending.changes.head == _head(job) else 0
        job = replace(job, changes=ending.changes, checks_passed=passed)
    if ending.cause not in _EXAMINED:
        return job
    passed = sum(each.passed for each in ending.checks) if ending.cause is Cause.PASSED else 0
    return replace(job, checks_passed=passed, findings=ending.findings or job.findings)


def _explained(job: Job, detail: str) -> Job:
    return replace(job, cause=JobCause.INSPECTED, detail=detail)


def _after_check(job: Job, ending: Ending, *, has_new_commit: bool) -> Job:
    if ending.cause not in _EXAMINED:
        if job.state is not JobState.REVIEW or not has_new_commit:
            return job
        return _explained(job, ending.detail if ending.cause is Cause.NO_CHANGES else _NOT_CHECKED)
    if ending.cause is Cause.PASSED:
        return job
    merged_onto = ending.findings.merged_onto if ending.findings else None
    base = merged_onto or (job.changes.fork if job.changes else None)
    may_be_the_base = merged_onto or ending.cause is Cause.BASE_FAILS
    job = replace(job, red_base=_tried(job.red_base, base) if base and may_be_the_base else None)
    if job.state is JobState.REVIEW:
        return replace(_explained(job, ending.detail), state=JobState.BLOCKED)
    # A question of the Agent's, say, is still the first thing that the user should see.
    keeps_reason = job.unfinished and job.cause is JobCause.RUN_ENDED
    return job if keeps_reason else _explained(job, ending.detail)


def _after_new_base(job: Job, base: str, ending: Ending, now: float) -> Job:
    red, cause = job.red_base or RedBase(), ending.cause
    if cause in _MISHAPS and red.mishaps + 1 < MAX_INSPECTION_MISHAPS:
        mishaps = red.mishaps + 1
        wait = 0 if cause is Cause.CRASHED else lifecycle.backoff_seconds(job.policy, mishaps)
        return replace(job, red_base=replace(red, mishaps=mishaps, ready_at=now + wait))
    if cause is Cause.STOPPED:
        ready_at = now + lifecycle.backoff_seconds(job.policy, 1)
        return replace(job, red_base=replace(red, ready_at=ready_at))
    if cause.outcome is Outcome.INTERRUPTED and cause not in _MISHAPS:
        return job
    is_about_the_work = cause in _EXAMINED or cause is Cause.CONFLICT
    lead = (
        ""
        if is_about_the_work
        else "Its base failed the checks, and Owl could not try the newer one. "
    )
    return replace(_explained(job, lead + ending.detail), red_base=_tried(red, base))


def _tried(red: RedBase | None, base: str) -> RedBase:
    others = [each for each in (red.tried if red else ()) if each != base]
    return RedBase(tried=(*others, base)[-MAX_BASES_REMEMBERED:])
