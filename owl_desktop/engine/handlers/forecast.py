"""The forecast of a night, which is played away from the scheduler thread."""

from functools import partial

from owl_desktop.control.forecast import Forecast, GetForecast
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.simulator.estimates import RUNS_CONSULTED, Estimates
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.span import span_for


@handler
async def get_forecast(ctx: Context, command: GetForecast) -> Forecast:
    world, now = ctx.world(lasting=True), ctx.now()
    estimates = Estimates(world, ctx.store.recent_runs(RUNS_CONSULTED))
    span = span_for(command, world, now)
    return await ctx.steps.elsewhere(partial(forecast, world, now, span, estimates))
