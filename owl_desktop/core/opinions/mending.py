"""The one Run in which the Agent may mend what a reviewer objects to. It cannot harm the Job."""

from msgspec.structs import replace

from owl_desktop.core.jobs import Job, JobCause, JobState
from owl_desktop.core.opinions.records import Critique, Mend
from owl_desktop.core.opinions.rounds import was_accepted
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.text import as_sentence, counted, first_line


def goes_back(job: Job, critique: Critique | None, *, is_built_on: bool) -> bool:
    """For a Job whose reviewer has just answered. It is not taken from under the user's hands."""
    if not (critique and job.mend is None and is_wanted(job)):
        return False
    may_run = job.state is JobState.REVIEW and job.ttl > 0 and not (job.manual or job.needs_plan)
    return may_run and not (is_built_on or critique.is_edited or was_accepted(job))


def is_wanted(job: Job) -> bool:
    """The user can change any of this while the Job is queued, which returns it to review."""
    return bool(job.opinion and job.opinion.objections and job.wants_review and not job.drafts)


def send_back(job: Job) -> Job:
    assert job.opinion, "it goes back for its objections"
    objections = tuple(job.opinion.objections)
    found = counted(len(objections), "serious finding")
    detail = f"It goes back to the Agent once, to mend the reviewer's {found}."
    return replace(
        job,
        opinion=replace(job.opinion, sent_back=objections),
        state=JobState.PENDING,
        mend=Mend.OPEN,
        ready_at=0,
        resume_at_checks=False,
        cause=JobCause.SENT_BACK,
        detail=detail,
    )


def withdraw(job: Job) -> Job:
    """For one that was sent back, and whose Run has not started."""
    detail = "It is in review again, as it was. The Agent has not seen the reviewer's findings."
    return replace(
        job, state=JobState.REVIEW, mend=Mend.WITHDRAWN, cause=JobCause.NOT_MENDED, detail=detail
    )


def is_undone(job: Job, ending: Ending) -> bool:
    """Taking every change out again is no success either."""
    return job.is_mending and ending.cause is not Cause.PASSED


def as_stored(job: Job, ending: Ending) -> Ending:
    """What an undone Run said and showed is about work that the Job no longer has."""
    if not is_undone(job, ending):
        return replace(ending, mending=True) if job.is_mending else ending
    return Ending(
        ending.cause,
        ending.detail,
        resets_at=ending.resets_at,
        limited_model=ending.limited_model,
        worked_seconds=ending.worked_seconds,
        mending=True,
    )


def after_undoing(job: Job, ending: Ending) -> Job:
    """It keeps the commit, the evidence and the retries that it had."""
    job = replace(job, ttl=job.ttl - 1, mend=Mend.UNDONE)
    why = as_sentence(first_line(ending.detail))
    detail = f"The Agent did not mend the reviewer's findings, so its earlier work stands. {why}"
    job = replace(job, cause=JobCause.NOT_MENDED, detail=detail)
    if job.state is JobState.CANCELLED:
        return replace(job, state_before_drop=JobState.REVIEW)
    return replace(job, state=JobState.REVIEW)
