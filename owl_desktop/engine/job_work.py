"""Gathers what the workshop needs to know about a Job's branch, and the one that it builds on."""

from collections.abc import Iterable

from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.runs import Execution
from owl_desktop.core.work import StepResult
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.runs.orders import Parent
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
    return Parent(earlier.workspace, earlier.changes) if earlier and earlier.workspace else None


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
    )


def present_checks(job: Job, executions: Iterable[Execution]) -> tuple[StepResult, ...]:
    """The last results of the checks, if they are for the commit that the Job is at."""
    for each in sorted(executions, key=lambda each: -each.id):
        if (ending := each.ending) and (ending.findings or ending.checks):
            at = ending.changes and ending.changes.head
            commit = ending.findings.commit if ending.findings else at
            return ending.checks if job.changes and job.changes.head == commit else ()
    return ()
