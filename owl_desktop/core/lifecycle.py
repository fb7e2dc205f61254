"""Every way in which a Job changes state."""

from msgspec.structs import replace

from owl_desktop.core import actions
from owl_desktop.core.actions import Action, require_state_for
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import (
    AWAITING_DECISION,
    MERGED_CAUSES,
    Backoff,
    Job,
    JobCause,
    JobState,
    Policy,
    RedBase,
)
from owl_desktop.core.landing.accepted_rivals import only_kept_clashes
from owl_desktop.core.limits import MAX_DURATION_SECONDS, MAX_TTL
from owl_desktop.core.opinions import mending
from owl_desktop.core.opinions.records import Mend
from owl_desktop.core.runs import NEED_A_PERSON, WORTH_RETRYING, Cause, Ending
from owl_desktop.core.work import Changes, Standing

# Released under these names; `actions` has the rule.
RETRYABLE = actions.STATES[Action.RETRY]
require_state = actions.require_state

_REACH_REVIEW = frozenset({Cause.PASSED, Cause.NO_CHANGES})
_AGENT_FINISHED = _REACH_REVIEW | {Cause.CHECK_FAILED, Cause.BASE_FAILS}
_STARTABLE = frozenset({JobState.PENDING})


def backoff_seconds(policy: Policy, retry: int) -> float:
    """The wait before retry number `retry`, counted from 1."""
    doublings = min(retry - 1, 64) if policy.backoff is Backoff.EXPONENTIAL else 0
    return min(policy.retry_delay * 2.0**doublings, MAX_DURATION_SECONDS)


def _requeued(job: Job) -> Job:
    return replace(job, state=JobState.PENDING if job.ttl > 0 else JobState.EXHAUSTED)


def begin_run(job: Job) -> Job:
    require_state(job, _STARTABLE, "start")
    number = job.last_run_number + 1
    return replace(
        job, state=JobState.ACTIVE, last_run_number=number, ready_at=0, cause=None, detail=""
    )


def after_run(job: Job, ending: Ending, now: float) -> Job:
    """The end of every Run takes one off the TTL, whatever its outcome."""
    if mending.is_undone(job, ending):
        return mending.after_undoing(job, ending)
    cause = ending.cause
    job = replace(
        job,
        mend=Mend.PASSED if job.is_mending else job.mend,
        ttl=job.ttl - 1,
        resume_at_checks=ending.resume_at_checks,
        changes=ending.changes or job.changes,
        checks_passed=sum(each.passed for each in ending.checks) if cause is Cause.PASSED else 0,
        findings=ending.findings or job.findings,
        unfinished=not (cause in _AGENT_FINISHED or ending.resume_at_checks),
        red_base=_red_base(ending),
    )
    if job.state is JobState.CANCELLED:
        return job
    job = replace(job, cause=JobCause.RUN_ENDED, detail=ending.detail)
    if cause in _REACH_REVIEW:
        return replace(job, state=JobState.REVIEW, failures=0)
    if cause is Cause.PLANNED:
        return _requeued(replace(job, needs_plan=False, failures=0))
    if cause in NEED_A_PERSON | WORTH_RETRYING:
        return _after_failure(replace(job, failures=job.failures + 1), cause, now)
    if cause is Cause.STOPPED:
        return _requeued(replace(job, ready_at=now + backoff_seconds(job.policy, 1)))
    return _requeued(job)


def _red_base(ending: Ending) -> RedBase | None:
    is_red = ending.cause is Cause.BASE_FAILS
    return RedBase(tried=(ending.changes.fork,)) if is_red and ending.changes else None


def _after_failure(job: Job, cause: Cause, now: float) -> Job:
    if cause in NEED_A_PERSON or job.failures > job.policy.retries:
        return replace(job, state=JobState.BLOCKED)
    return _requeued(replace(job, ready_at=now + backoff_seconds(job.policy, job.failures)))


def with_ttl(job: Job, ttl: int) -> Job:
    """Sets what is left. More Runs come with fresh retries, and return an exhausted Job."""
    if not 1 <= ttl <= MAX_TTL:
        raise OwlError(f"A Job can have from 1 to {MAX_TTL:,} Runs, not {ttl:,}.", field="ttl")
    failures = 0 if ttl > job.ttl else job.failures
    job = replace(job, ttl=ttl, ttl_granted=job.runs_ended + ttl, failures=failures)
    return _requeued(replace(job, ready_at=0)) if job.state is JobState.EXHAUSTED else job


def extend(job: Job, runs: int) -> Job:
    require_state_for(Action.EXTEND, job)
    if runs < 1:
        raise OwlError(f"Extend by 1 Run or more, not {runs}.", field="ttl")
    return with_ttl(job, job.ttl + runs)


def retry(job: Job) -> Job:
    require_state_for(Action.RETRY, job)
    job = with_ttl(job, max(job.ttl, 1))
    job = replace(job, failures=0, ready_at=0, resume_at_checks=False, cause=None, detail="")
    return _requeued(job)


def accept(job: Job, detail: str, cause: JobCause = JobCause.KEPT) -> Job:
    require_state_for(Action.ACCEPT, job)
    return replace(job, state=JobState.DONE, cause=cause, detail=detail, reopened_at=None)


def accept_if_merged(job: Job, judged: Changes | None, standing: Standing) -> Job | None:
    """Accepts a Job in review that the user has merged by hand. `standing` is that of `judged`."""
    if judged and job.reopened_at == judged.head:
        return None
    is_same_work = job.state is JobState.REVIEW and job.changes == judged
    if standing.landed and job.state in AWAITING_DECISION and job.changes == judged:
        return accept(job, "Merged just as Owl stopped.", JobCause.MERGED)
    if is_same_work and judged and judged.files and standing.merged:
        return accept(job, "You merged it yourself.", JobCause.MERGED_BY_HAND)
    return None


def reopen(job: Job) -> Job:
    """It keeps `landed`, which says that the base has its work even after a squash."""
    require_state_for(Action.REOPEN, job)
    is_merged = job.cause in MERGED_CAUSES
    workspace, detail = job.workspace, "It is in review again."
    if workspace and is_merged:
        detail += f" {workspace.base} stays as it is."
    if workspace and workspace.stays:
        workspace = replace(workspace, stays=False, remark="")
    return replace(
        job,
        state=JobState.REVIEW,
        cause=JobCause.REOPENED,
        detail=detail,
        workspace=workspace,
        rehearsed=only_kept_clashes(job),
        reopened_at=job.changes.head if job.changes else None,
    )


def begin_unmerge(job: Job) -> Job:
    """Until `unmerged`, it is like a Job that Owl set out to merge: git says which it is."""
    if job.state is not JobState.DONE:
        return job
    return replace(reopen(job), reopened_at=None, rehearsed=job.rehearsed)  # the base goes back


def unmerged(job: Job, detail: str) -> Job:
    head = job.changes.head if job.changes else None
    return replace(job, detail=detail, landed=None, reopened_at=head)


def drop(job: Job) -> Job:
    require_state_for(Action.DROP, job)
    return replace(job, state=JobState.CANCELLED, state_before_drop=job.state)


def restore(job: Job) -> Job:
    require_state_for(Action.RESTORE, job)
    before, job = job.state_before_drop, replace(job, state_before_drop=None)
    if before in (JobState.REVIEW, JobState.BLOCKED):
        return replace(job, state=before)
    return _requeued(job)


def orphan(job: Job) -> Job:
    """For a pending Job whose parent was cancelled."""
    detail = (
        f"It builds on #{job.parent_id}, which was dropped. "
        "Retry it to move it onto the Project's base."
    )
    return replace(job, state=JobState.BLOCKED, cause=JobCause.PARENT_DROPPED, detail=detail)


def unblock_orphan(job: Job) -> Job:
    """For an orphan whose parent is back. It waits as it did before the drop."""
    return _requeued(replace(job, cause=None, detail=""))


def settle(old: Job, job: Job, now: float, *, parent_dropped: bool) -> Job:
    """The last part of every change: a Job that returns to the queue needs its parent."""
    if job.awaits_mending and (parent_dropped or not mending.is_wanted(job)):
        job = mending.withdraw(job)
    elif parent_dropped and job.state is JobState.PENDING:
        job = orphan(job)
    elif old.state is JobState.CANCELLED and is_orphan(job) and not parent_dropped:
        job = unblock_orphan(job)  # its parent came back while it was dropped itself
    return job if job.state is old.state else replace(job, changed_at=now)


def is_orphan(job: Job) -> bool:
    return job.state is JobState.BLOCKED and job.cause is JobCause.PARENT_DROPPED
