"""The Inspections that the user asks for."""

from owl_desktop.control.jobs import AwaitInspection, CheckJob, JobDetail
from owl_desktop.core import admission
from owl_desktop.core.actions import Action
from owl_desktop.core.inspections.records import CheckWork, Goal, Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.plan import Stop
from owl_desktop.core.runs import Cause, Launch
from owl_desktop.engine.context import Context, shutting_down
from owl_desktop.engine.handlers.registry import handler


@handler
async def check_job(ctx: Context, command: CheckJob) -> JobDetail:
    _checkable(ctx, command.id)
    await ctx.survey.look_around()
    while automatic := ctx.ledger.execution_of((job := _checkable(ctx, command.id)).id):
        await ctx.runs.stop_and_wait(automatic, Stop(Cause.REMOVED, "Your check took its place"))
    request(ctx, CheckWork(), job.project_id, job.id)
    return ctx.detail(job.id)


def _checkable(ctx: Context, job_id: int) -> Job:
    return ctx.require(Action.CHECK, ctx.job_to_change(job_id))


def request(
    ctx: Context,
    goal: Goal,
    project_id: int,
    job_id: int | None = None,
    *,
    account_id: int | None = None,
    model: str | None = None,
) -> int:
    """Starts an Inspection as the user's own, or has it wait for a slot. Returns its id.

    One with an Agent has an `account_id`.
    """
    if ctx.closing:
        raise shutting_down()
    inspection = Inspection(
        id=0,
        goal=goal,
        job_id=job_id,
        project_id=project_id,
        account_id=account_id,
        model=model,
        launch=Launch.USER,
        started_at=ctx.now(),
        waiting=True,
    )
    admission.admit_inspection(inspection, ctx.world(), ctx.now())
    inspection = ctx.ledger.add_inspection(inspection)
    if inspection in ctx.snapshot().plan.inspections:
        ctx.runs.inspect(inspection)
    return inspection.id


@handler
async def await_inspection(ctx: Context, command: AwaitInspection) -> JobDetail:
    await ctx.runs.ended(command.inspection_id)
    return ctx.detail(command.job_id)
