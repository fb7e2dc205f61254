"""Starts, freezes, thaws and stops Runs."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.core import lifecycle
from owl_desktop.core.plan import Start, Stop
from owl_desktop.core.runs import Cause, Ending, Freeze, Launch, Run
from owl_desktop.engine.context import Context
from owl_desktop.engine.steps import Promise, explained
from owl_desktop.engine.supervision.orders import order_for
from owl_desktop.engine.supervision.run_events import RunReporter
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.orders import RunEnded, RunOrder

_STARTED_BY = {Launch.IDLE: "", Launch.SHIFT: " in a Shift", Launch.USER: " by you"}


def start(ctx: Context, decision: Start) -> Run:
    job, ledger = decision.job, ctx.ledger
    run = ledger.add_run(
        Run(
            id=0,
            job_id=job.id,
            project_id=job.project_id,
            account_id=job.account_id,
            number=job.runs_ended + 1,
            launch=decision.launch,
            started_at=ctx.now(),
            ahead_of=decision.ahead_of,
        )
    )
    focus = f", put ahead of #{run.ahead_of} by Focus" if run.ahead_of else ""
    why = f"Run {run.number} started{_STARTED_BY[run.launch]}{focus}"
    change_job(ctx, lifecycle.begin_run(job), why)
    if run.launch is Launch.IDLE:
        ledger.set_mode(replace(ledger.mode, after_short_break=False))
    ctx.steps.after_commit(partial(_launch, ctx, order_for(ctx, run)))
    return run


def _launch(ctx: Context, order: RunOrder) -> None:
    reporter = RunReporter(ctx, order.run.id)
    try:
        ctx.handles[order.run.id] = ctx.workshop.launch(order, reporter)
    except Exception as error:
        reporter.tell(RunEnded(Ending(Cause.OWL_ERROR, explained(error).message)))


def set_freeze(ctx: Context, run: Run, freeze: Freeze | None) -> None:
    """The processes are told first, so that giving the machine back never depends on the disk."""
    if handle := ctx.handles.get(run.id):
        (handle.freeze if freeze else handle.thaw)()
    frozen_for = ctx.now() - run.freeze.since if run.freeze and not freeze else 0
    ctx.ledger.save_run(replace(run, freeze=freeze, frozen_seconds=run.frozen_seconds + frozen_for))


def stop(ctx: Context, run: Run, decision: Stop) -> None:
    if handle := ctx.handles.get(run.id):
        handle.end(decision.cause, decision.detail)
    ctx.ledger.save_run(replace(run, stopping=run.stopping or decision.cause))


async def ended(ctx: Context, run_id: int) -> None:
    if run_id in ctx.ledger.runs:
        await ctx.run_ends.setdefault(run_id, Promise())
