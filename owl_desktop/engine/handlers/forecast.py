"""The forecast of a night, which is played away from the scheduler thread."""

from functools import partial

from owl_desktop.control.forecast import Forecast, GetForecast
from owl_desktop.core.new_jobs import rule_key
from owl_desktop.core.world import World
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.transitions import has_dropped_parent
from owl_desktop.simulator.estimates import RUNS_CONSULTED, Estimates, inspection_seconds
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.past import Past
from owl_desktop.simulator.span import span_for


@handler
async def get_forecast(ctx: Context, command: GetForecast) -> Forecast:
    world, now = ctx.world(lasting=True), ctx.now()
    estimates = Estimates(world, ctx.store.recent_runs(RUNS_CONSULTED))
    span = span_for(command, world, now)
    past = _past_of(ctx, world)
    return await ctx.steps.elsewhere(partial(forecast, world, now, span, estimates, past))


def _past_of(ctx: Context, world: World) -> Past:
    have_run = [job for job in world.queue if job.last_run_number]
    keys: set[tuple[int, str]] = set()
    for rule in world.rules:
        wanted = [
            rule_key(rule.id, job.id) for job in have_run if job.project_id == rule.project_id
        ]
        keys.update(
            (rule.project_id, key) for key in ctx.store.job_ids_by_key(rule.project_id, wanted)
        )
    running = (ctx.ledger.job(run.job_id) for run in world.runs)
    dropped = (job.parent_id for job in running if job.parent_id and has_dropped_parent(ctx, job))
    lengths = inspection_seconds(ctx.store.recent_inspections(RUNS_CONSULTED))
    return Past(frozenset(dropped), frozenset(keys), lengths)
