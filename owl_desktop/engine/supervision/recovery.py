"""Closes the Runs that a dead Owl left open. Whoever takes the lock does this first."""

from functools import partial

from owl_desktop.core.runs import Cause, Ending, Run
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.steps import explained
from owl_desktop.engine.supervision.orders import order_for
from owl_desktop.engine.supervision.run_control import RunControl
from owl_desktop.runs.orders import RunEnded


async def recover(ctx: BaseContext, runs: RunControl) -> None:
    """Ends what a dead Owl left running, saves its Runs' work, and closes them as interrupted."""
    for run in list(ctx.ledger.runs.values()):
        # As a live Run reports its end, which is tried again if the disk does not take it.
        runs.reporter(run.id).tell(RunEnded(await _ending_of(ctx, run)))
    await ctx.steps.elsewhere(ctx.workshop.sweep)


async def _ending_of(ctx: BaseContext, run: Run) -> Ending:
    """Whatever goes wrong, the Run is closed, or it would hold its slot for good."""
    try:
        return await ctx.steps.elsewhere(partial(ctx.workshop.recover, order_for(ctx, run)))
    except Exception as error:
        detail = f"Owl stopped unexpectedly during this Run.\n\n{explained(error).message}"
        return Ending(Cause.CRASHED, detail)
