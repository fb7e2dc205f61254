"""Questions about Jobs."""

from owl_desktop.control.jobs import JobDetail, JobView, ListJobs, ListQueue, ShowJob
from owl_desktop.core.jobs import JobState
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler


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
    jobs = ctx.store.find_jobs(
        command.states, project_id, command.search.strip(), command.limit, command.causes
    )
    snapshot = ctx.snapshot(lasting=True)  # so that each key of a search shares one scan
    return tuple(snapshot.job(job) for job in jobs)
