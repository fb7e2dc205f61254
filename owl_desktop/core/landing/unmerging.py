"""Which of Owl's merges can be taken off a base again."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobCause, JobState
from owl_desktop.core.landing.records import Landed
from owl_desktop.core.text import name_jobs


class Unmerge(NamedTuple):
    """One move of a base, back from `tip` to `target`."""

    tip: str
    target: str
    lowest: str  # the commit with the first of the Jobs, which no host may have
    jobs: tuple[int, ...]


def merge_of(job: Job) -> Landed | None:
    """How Owl merged the Job's present work, if the Job was accepted so or reopened since."""
    is_merged = job.state is JobState.DONE and job.cause is JobCause.MERGED
    is_reopened = job.state is JobState.REVIEW and job.reopened_at is not None
    # A check finds no work of its own in a Job that is merged, and unmerging would leave it so.
    landed, head = job.landed, job.changes and job.changes.files and job.changes.head
    return landed if (is_merged or is_reopened) and landed and landed.head == head else None


def taken_off_with(job: Job) -> tuple[int, ...]:
    """The Job, and those that landed on top of it in the same step."""
    landed = None if job.expired else merge_of(job)
    return landed.jobs[landed.jobs.index(job.id) :] if landed else ()


def plan_unmerge(
    base: str, tip: str | None, chosen: Collection[int], merges: Mapping[int, Landed]
) -> Unmerge:
    """`merges` has those of the chosen Jobs, and of the Jobs that landed with them."""
    by_commit = {landed.commit: job for job, landed in merges.items()}
    jobs: list[int] = []
    target = tip or ""
    while (missing := set(chosen) - set(jobs)) and target in by_commit:
        job = by_commit.pop(target)
        jobs.insert(0, job)
        # A landing may also have pulled, which goes back with its first Job.
        target = merges[job].before if job == merges[job].jobs[0] else merges[job].onto
    if missing or tip is None:
        job = min(missing)
        raise OwlError(
            f"Owl's merge of #{job} is no longer the tip of {base}, so nothing was changed. "
            "Revert it with git, or reopen the Job without unmerging.",
            remedy=remedies.reopen_jobs(sorted(chosen)),
        )
    if on_top := [job for job in jobs if job not in chosen]:
        raise OwlError(
            f"{name_jobs(on_top)} landed on top of #{jobs[0]}, so nothing was changed. "
            f"They can only be taken off {base} together.",
            remedy=remedies.reopen_jobs(jobs, unmerge=True),
        )
    return Unmerge(tip, target, merges[jobs[0]].commit, tuple(jobs))
