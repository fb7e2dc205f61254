"""`owl goodnight`: finds out in the evening what would waste the night."""

from functools import partial

from owl_desktop.control.evening import Evening, GetEvening, GetSleepRisk, StopEvening, UnderWay
from owl_desktop.core.evening import checklist
from owl_desktop.core.evening.bases import Base, base_point, bases_of, inspection_for, why_not_now
from owl_desktop.core.evening.records import Night
from owl_desktop.core.inspections.records import CheckBase, Inspection
from owl_desktop.core.plan import Plan, Stop
from owl_desktop.core.runs import Cause
from owl_desktop.core.world import World
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.forecast import night_to_play
from owl_desktop.engine.handlers.inspecting import request
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.steps import Promise
from owl_desktop.runs.workshop import Workshop
from owl_desktop.simulator.estimates import RUNS_CONSULTED


@handler
async def get_evening(ctx: Context, command: GetEvening) -> Evening:
    await _first_to_end(ctx, command.after)
    if command.begin:
        await ctx.survey.look_around()
    # The list is of this one moment. What ends meanwhile is still told as under way.
    world, now, probing = ctx.world(lasting=True), ctx.now(), set(ctx.health.probing)
    ended = ctx.store.recent_inspections(RUNS_CONSULTED)
    forecast, night = await ctx.steps.elsewhere(night_to_play(ctx, world, command.hours))
    bases, sleep_risk = await ctx.steps.elsewhere(partial(_look, ctx.workshop, world, night))
    plan = Plan(world, now)
    accounts = checklist.accounts_of(world, night)
    to_probe = {each.id for each in accounts if checklist.wants_probe(world, each, now)} - probing
    to_check = [each for each in bases if _can_check(plan, each)]
    if command.begin and (to_probe or to_check):
        for account_id in to_probe:
            ctx.health.check(account_id)
        for base in to_check:
            if _can_check(Plan(ctx.world(), ctx.now()), base):
                request(ctx, base.goal, base.project.id)
        world, probing = ctx.world(lasting=True), set(ctx.health.probing)
        plan, ended = Plan(world, ctx.now()), ctx.store.recent_inspections(RUNS_CONSULTED)
    probing &= {each.id for each in accounts}
    of_bases = [base_point(plan, each, ended) for each in bases]
    points = await ctx.steps.elsewhere(
        partial(checklist.checklist, plan, night, of_bases, probing, sleep_risk)
    )
    return Evening(
        summary=forecast.summary,
        verdict=checklist.verdict(points, has_jobs=bool(night.jobs)),
        findings=tuple(points),
        under_way=UnderWay(
            inspections=tuple(each.id for each in _own(world)), probes=tuple(sorted(probing))
        ),
        has_more_to_check=bool(to_probe or to_check) and not command.begin,
    )


def _look(workshop: Workshop, world: World, night: Night) -> tuple[list[Base], str | None]:
    bases = [
        each._replace(look=workshop.look_at_base(each.project, each.name))
        for each in bases_of(world, night.jobs)
    ]
    return bases, workshop.sleep_risk() if night.jobs else None


def _can_check(plan: Plan, base: Base) -> bool:
    if not base.needs_check or base.check_among(plan.world.inspections):
        return False
    return why_not_now(plan, inspection_for(base, plan.now)) is None


def _own(world: World) -> list[Inspection]:
    return [each for each in world.inspections if isinstance(each.goal, CheckBase)]


async def _first_to_end(ctx: Context, awaited: UnderWay) -> None:
    if not awaited or not ctx.health.probing >= set(awaited.probes):
        return
    ends = [ctx.health.probe(each) for each in awaited.probes]
    ends += [ctx.runs.end_of(each) for each in awaited.inspections]
    await Promise.first(ends)


@handler
async def stop_evening(ctx: Context, command: StopEvening) -> None:
    stopped = _own(ctx.world())
    for each in stopped:
        ctx.runs.stop(each, Stop(Cause.STOPPED, "You stopped it"))
    for each in stopped:
        await ctx.runs.ended(each.id)


@handler
async def get_sleep_risk(ctx: Context, command: GetSleepRisk) -> str | None:
    return await ctx.steps.elsewhere(ctx.workshop.sleep_risk)
