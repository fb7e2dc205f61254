"""The forecast of a night, which is played away from the scheduler thread."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from owl_desktop.control.forecast import Forecast, GetForecast
from owl_desktop.core.new_jobs import rule_key
from owl_desktop.core.world import World
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.transitions import has_dropped_parent
from owl_desktop.simulator.estimates import RUNS_CONSULTED, Estimates, inspection_seconds
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.past import Past
from owl_desktop.simulator.reviews import measure_reviews
from owl_desktop.simulator.span import span_for

_Told = TypeVar("_Told")


@handler
async def get_forecast(ctx: Context, command: GetForecast) -> Forecast:
    world = ctx.world(lasting=True)
    return await ctx.steps.elsewhere(night_to_play(ctx, world, command, forecast))


def night_to_play(
    ctx: Context, world: World, hours: GetForecast, play: Callable[..., _Told]
) -> Callable[[], _Told]:
    """Reads all that the forecast needs, and returns the work for another thread."""
    estimates, now = Estimates(world, ctx.store.recent_runs(RUNS_CONSULTED)), ctx.now()
    span = span_for(hours, world, now)
    return partial(play, world, now, span, estimates, _past_of(ctx, world))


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
    inspections = ctx.store.recent_inspections(RUNS_CONSULTED)
    lengths = inspection_seconds(inspections)
    return Past(frozenset(dropped), frozenset(keys), lengths, measure_reviews(inspections))
