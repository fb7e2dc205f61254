"""Closes the work that a dead Owl left open. Whoever takes the lock does this first."""

from functools import partial

from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.runs import Cause, Ending, Run
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.steps import explained
from owl_desktop.engine.supervision.orders import inspection_order, order_for
from owl_desktop.engine.supervision.run_control import RunControl
from owl_desktop.runs.orders import RunEnded


async def recover(ctx: BaseContext, runs: RunControl) -> None:
    """Ends what a dead Owl left running, saves its Runs' work, and closes them as interrupted."""
    left_open: list[Run | Inspection] = [
        *ctx.ledger.runs.values(),
        *ctx.ledger.inspections.values(),
    ]
    for run in left_open:
        # As a live Run reports its end, which is tried again if the disk does not take it.
        runs.reporter(run.id).tell(RunEnded(await _ending_of(ctx, run)))
    await ctx.steps.elsewhere(ctx.workshop.sweep)


async def _ending_of(ctx: BaseContext, run: Run | Inspection) -> Ending:
    """Whatever goes wrong, the Run is closed, or it would hold its slot for good."""
    try:
        if isinstance(run, Inspection):
            order = inspection_order(ctx, run)
            return await ctx.steps.elsewhere(partial(ctx.workshop.recover_inspection, order))
        return await ctx.steps.elsewhere(partial(ctx.workshop.recover, order_for(ctx, run)))
    except Exception as error:
        what = "Run" if isinstance(run, Run) else "check"
        detail = f"Owl stopped unexpectedly during this {what}.\n\n{explained(error).message}"
        return Ending(Cause.CRASHED, detail)
