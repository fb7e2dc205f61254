"""Deletes Owl's own conversations, and its copies of what was handed over, with a Job's logs."""

from collections.abc import Collection
from functools import partial

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import FINISHED, Job, JobState
from owl_desktop.core.limits import KEEP_DROPPED_SECONDS
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.conversations import deleting, handover


async def delete_conversations(ctx: BaseContext, old_jobs: Collection[int]) -> list[str]:
    """For the Jobs whose logs have expired. Returns what could not be deleted."""
    problems, jobs = [], ctx.store.jobs_with_conversations()
    for job_id in (job.id for job in jobs if job.id in old_jobs):
        if ctx.ledger.job(job_id).state in FINISHED and not (ctx.is_busy(job_id) or ctx.closing):
            try:
                with ctx.holding(job_id) as job:
                    await _delete_those_of(ctx, job)
            except OwlError as error:
                problems.append(f"#{job_id}: {error.message}")
    in_use = [job.handover for job in jobs if job.handover]
    await ctx.steps.elsewhere(partial(handover.sweep, ctx.paths, in_use))
    return problems


async def _delete_those_of(ctx: BaseContext, job: Job) -> None:
    if job.has_conversation:
        runs, accounts = ctx.store.runs_of(job.id), ctx.ledger.accounts
        own = [
            (accounts[r.account_id], r.conversation.conversation) for r in runs if r.conversation
        ]
        await ctx.steps.elsewhere(partial(deleting.delete_own, ctx.paths, own))
        job = change_job(ctx, replace(job, has_conversation=False))
    # A dropped Job can be restored, and may never have got to use what it was handed.
    is_recent = job.changed_at >= ctx.now() - KEEP_DROPPED_SECONDS
    if job.handover and not (job.state is JobState.CANCELLED and is_recent):
        project = ctx.ledger.projects[job.project_id]
        await ctx.steps.elsewhere(partial(handover.delete, project, job.handover))
        change_job(ctx, replace(job, handover=None))
