"""Gathers what the workshop needs to know about a Job's branch, and the one that it builds on."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing import lineups
from owl_desktop.core.landing.accepted_rivals import kept_clashes
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.runs import Execution
from owl_desktop.core.work import StepResult
from owl_desktop.core.world import World
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.runs.orders import Parent, Stack
from owl_desktop.runs.workshop import Work


def foundation(ctx: BaseContext, job: Job) -> Job | None:
    """The nearest earlier Job of its chain that has work to build on."""
    while job.parent_id is not None:
        parent = ctx.ledger.job(job.parent_id)
        if parent.project_id != job.project_id or parent.state is JobState.CANCELLED:
            return None
        if parent.workspace and parent.changes and parent.changes.files:
            return parent
        job = parent
    return None


def parent_of(ctx: BaseContext, job: Job) -> Parent | None:
    earlier = foundation(ctx, job)
    if not (earlier and earlier.workspace):
        return None
    return Parent(earlier.workspace, earlier.changes, earlier.id, _landed_as(earlier))


def _landed_as(job: Job) -> str | None:
    landed = job.landed
    return landed.commit if landed and job.changes and job.changes.head == landed.head else None


def work_of(ctx: BaseContext, job: Job) -> Work | None:
    """None for a Job that never got a branch."""
    if job.workspace is None:
        return None
    return Work(
        job_id=job.id,
        title=job.title,
        project=ctx.ledger.projects[job.project_id],
        workspace=job.workspace,
        changes=job.changes,
        parent=parent_of(ctx, job),
        landed=_landed_as(job),
    )


def summary_of(ctx: BaseContext, job: Job) -> str:
    endings = (run.ending for run in reversed(ctx.store.runs_of(job.id)) if run.ending)
    return next((each.summary for each in endings if each.summary), "")


def stack_of(ctx: BaseContext, world: World, jobs: Sequence[Job], style: MergeStyle) -> Stack:
    """For Jobs of one Project and base."""
    works = {}
    for job in jobs:
        work = work_of(ctx, job)
        assert work, "a Job with no branch has no base"
        is_adrift = job.parent_id and ctx.ledger.job(job.parent_id).state is JobState.CANCELLED
        works[job.id] = replace(
            work,
            summary=summary_of(ctx, job),
            has_passed=lineups.has_passed(job, world),
            dropped_parent=job.parent_id if is_adrift else None,
        )
    parents = {job_id: work.parent.job_id for job_id, work in works.items() if work.parent}
    groups = lineups.in_order(jobs, parents, world)
    first = works[jobs[0].id]
    rivals = {each.rival.job_id for job in jobs for each in kept_clashes(job)}
    return Stack(
        project=first.project,
        base=first.workspace.base,
        style=style,
        groups=tuple(tuple(works[job.id] for job in group) for group in groups),
        accepted_rivals=tuple(
            filter(None, (work_of(ctx, ctx.ledger.job(each)) for each in rivals))
        ),
    )


def present_checks(job: Job, executions: Iterable[Execution]) -> tuple[StepResult, ...]:
    """The last results of the checks, if they are for the commit that the Job is at."""
    for each in sorted(executions, key=lambda each: -each.id):
        if (ending := each.ending) and (ending.findings or ending.checks):
            at = ending.changes and ending.changes.head
            commit = ending.findings.commit if ending.findings else at
            return ending.checks if job.changes and job.changes.head == commit else ()
    return ()
