"""Sorts the Jobs in review into those that can land as they are, and those to look at first."""

from collections.abc import Sequence
from typing import NamedTuple

from owl_desktop.core.actions import Action, is_allowed
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.verdict import Verdict, verdict_on
from owl_desktop.core.jobs import Job
from owl_desktop.core.landing.lapsing import rehearsal_finding
from owl_desktop.core.landing.lineups import by_base
from owl_desktop.core.world import World


class Batch(NamedTuple):
    """The ready Jobs of one Project and base, oldest first."""

    project_id: int
    base: str
    jobs: Sequence[Job]
    passes_together: bool  # False also when that is not known


def sort_for_landing(world: World) -> tuple[list[Batch], list[Job]]:
    """The batches, and the other Jobs in review."""
    in_review = sorted((job for jobs in world.in_review.values() for job in jobs), key=_id)
    groups = by_base(job for job in in_review if _is_ready(job, world))
    batches = [
        Batch(project_id, base, jobs, _passed_together(jobs, world))
        for (project_id, base), jobs in sorted(groups.items())
    ]
    ready = {job.id for batch in batches for job in batch.jobs}
    return batches, [job for job in in_review if job.id not in ready]


def _id(job: Job) -> int:
    return job.id


def _is_ready(job: Job, world: World) -> bool:
    return verdict_on(job, world) is Verdict.READY and is_allowed(Action.MERGE, job, world)


def _passed_together(jobs: Sequence[Job], world: World) -> bool:
    """Only if one rehearsal showed it for exactly these. Another Job may be what made them pass."""
    ids, findings = {job.id for job in jobs}, [rehearsal_finding(job, world) for job in jobs]
    have_passed = all(
        each and each.code is Code.PASSES_TOGETHER and {job.id, *each.jobs} == ids
        for job, each in zip(jobs, findings, strict=True)
    )
    return have_passed and len({job.rehearsed.lineup for job in jobs if job.rehearsed}) == 1
