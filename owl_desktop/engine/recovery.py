"""What whoever takes the lock does first."""

from functools import partial

from owl_desktop.engine.context import Context
from owl_desktop.engine.run_events import end_run
from owl_desktop.engine.works import order_for


async def recover(ctx: Context) -> None:
    """Ends what a dead Owl left running, saves its Runs' work, and closes them as interrupted."""
    for run in list(ctx.ledger.runs.values()):
        ending = await ctx.steps.elsewhere(partial(ctx.workshop.recover, order_for(ctx, run)))
        end_run(ctx, ctx.ledger.runs[run.id], ending)
    await ctx.steps.elsewhere(ctx.workshop.sweep)
