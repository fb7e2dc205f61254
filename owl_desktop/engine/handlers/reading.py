"""Questions about Jobs."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.control.jobs import GetDiff, JobDetail, JobView, ListJobs, ListQueue, ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.work import FileDiff
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.job_work import work_of


@handler
async def show_job(ctx: Context, command: ShowJob) -> JobDetail:
    if ctx.ledger.job(command.id).state is JobState.REVIEW:
        await ctx.survey.look_at_branches()
    return ctx.detail(command.id)


@handler
async def list_queue(ctx: Context, command: ListQueue) -> tuple[JobView, ...]:
    snapshot = ctx.snapshot()
    return tuple(snapshot.job(job) for job in snapshot.world.queue)


@handler
async def list_jobs(ctx: Context, command: ListJobs) -> tuple[JobView, ...]:
    project_id = None if command.project is None else ctx.ledger.project_named(command.project).id
    await ctx.survey.look_at_branches()
    jobs = ctx.store.find_jobs(command.states, project_id, command.search.strip(), command.limit)
    snapshot = ctx.snapshot()
    return tuple(snapshot.job(job) for job in jobs)


@handler
async def get_diff(ctx: Context, command: GetDiff) -> tuple[FileDiff, ...]:
    job = ctx.ledger.job(command.id)
    work = work_of(ctx, job)
    if work is None:
        raise OwlError(f"#{job.id} has not run yet, so it has no changes.")
    if job.state is JobState.ACTIVE:  # its branch has moved on since its last Run
        work = replace(work, changes=None)
    return await ctx.steps.elsewhere(partial(ctx.workshop.diff, work))
