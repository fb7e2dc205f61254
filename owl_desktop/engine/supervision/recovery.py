"""What whoever takes the lock does first."""

from functools import partial

from owl_desktop.core.runs import Cause, Ending, Run
from owl_desktop.engine.context import Context
from owl_desktop.engine.steps import explained
from owl_desktop.engine.supervision.orders import order_for
from owl_desktop.engine.supervision.run_events import RunReporter
from owl_desktop.runs.orders import RunEnded


async def recover(ctx: Context) -> None:
    """Ends what a dead Owl left running, saves its Runs' work, and closes them as interrupted."""
    for run in list(ctx.ledger.runs.values()):
        # As a live Run reports its end, which is tried again if the disk does not take it.
        RunReporter(ctx, run.id).tell(RunEnded(await _ending_of(ctx, run)))
    await ctx.steps.elsewhere(ctx.workshop.sweep)


async def _ending_of(ctx: Context, run: Run) -> Ending:
    """Whatever goes wrong, the Run is closed, or it would hold its slot for good."""
    try:
        return await ctx.steps.elsewhere(partial(ctx.workshop.recover, order_for(ctx, run)))
    except Exception as error:
        detail = f"Owl stopped unexpectedly during this Run.\n\n{explained(error).message}"
        return Ending(Cause.CRASHED, detail)
