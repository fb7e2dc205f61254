"""`owl goodnight`: finds out in the evening what would waste the night."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from owl_desktop.control.evening import (
    AnswerQuestion,
    Evening,
    GetEvening,
    GetSleepRisk,
    Question,
    StopEvening,
    UnderWay,
)
from owl_desktop.core.actions import require_state
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evening import asking, checklist, unseen
from owl_desktop.core.evening.bases import Base, base_point, bases_of, inspection_for
from owl_desktop.core.evening.records import Night, Point
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import UNFINISHED, Job
from owl_desktop.core.plan import Plan, Stop, why_not_now
from owl_desktop.core.runs import Cause
from owl_desktop.core.world import World
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers import inputs
from owl_desktop.engine.handlers.forecast import night_to_play
from owl_desktop.engine.handlers.inspecting import request
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.steps import Promise
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.workshop import Workshop
from owl_desktop.simulator.estimates import RUNS_CONSULTED
from owl_desktop.simulator.forecast import forecast_and_night


@handler
async def get_evening(ctx: Context, command: GetEvening) -> Evening:
    await _first_to_end(ctx, command.after)
    if command.begin:
        await ctx.survey.look_around()
    moment = _moment(ctx)
    world = moment.plan.world
    play = night_to_play(ctx, world, command.hours, forecast_and_night)
    forecast, night = await ctx.steps.elsewhere(play)
    bases, sleep_risk = await ctx.steps.elsewhere(partial(_look, ctx.workshop, world, night))
    named = unseen.named_by(asking.tonights_jobs(world, night), ctx.store.prompt)
    files = await ctx.steps.elsewhere(partial(_unseen_files, ctx.workshop, bases, named))
    errands = _errands(ctx, night, bases, ask=command.ask)
    if command.begin and errands:
        for errand in errands:
            errand()
        moment = _moment(ctx)
    listing = partial(_points, moment, night, bases, files, sleep_risk, command)
    points = await ctx.steps.elsewhere(listing)
    world = moment.plan.world
    return Evening(
        summary=checklist.summary(forecast.summary, night, points),
        verdict=checklist.verdict(points, has_jobs=bool(night.jobs)),
        findings=tuple(points),
        questions=tuple(
            Question(job.id, job.title, text) for job, text in asking.open_questions(world)
        ),
        under_way=UnderWay(
            inspections=tuple(each.id for each in _own(world)), probes=tuple(sorted(moment.probing))
        ),
        has_more_to_check=bool(errands) and not command.begin,
    )


class _Moment(NamedTuple):
    """The list is of one moment. What ends while it is being made is still told as under way."""

    plan: Plan
    probing: set[int]
    ended: list[Inspection]


def _moment(ctx: Context) -> _Moment:
    plan = Plan(ctx.world(lasting=True), ctx.now())
    return _Moment(plan, set(ctx.health.probing), ctx.store.recent_inspections(RUNS_CONSULTED))


def _errands(
    ctx: Context, night: Night, bases: list[Base], *, ask: bool
) -> list[Callable[[], object]]:
    """What would tell more. The questions go before the checks, since the user waits for them."""
    world, now = ctx.world(), ctx.now()
    plan = Plan(world, now)
    accounts = (a for a in checklist.accounts_of(world, night) if a.id not in ctx.health.probing)
    jobs = asking.jobs_to_ask(plan, asking.tonights_jobs(world, night)) if ask else []
    return [
        *(
            partial(ctx.health.check, a.id)
            for a in accounts
            if checklist.wants_probe(world, a, now)
        ),
        *(partial(_ask, ctx, job) for job in jobs if not ctx.is_busy(job.id)),
        *(partial(request, ctx, b.goal, b.project.id) for b in bases if _can_check(plan, b)),
    ]


def _ask(ctx: Context, job: Job) -> None:
    goal = asking.goal_for(ctx.store.prompt(job.id))
    request(ctx, goal, job.project_id, job.id, account_id=job.account_id, model=job.model)


def _points(
    moment: _Moment,
    night: Night,
    bases: list[Base],
    files: list[Point],
    sleep_risk: str | None,
    command: GetEvening,
) -> list[Point]:
    plan, probing, ended = moment
    jobs = asking.tonights_jobs(plan.world, night)
    others = [base_point(plan, each, ended) for each in bases] + files
    others += asking.asking_points(plan, jobs, ended, was_asked_for=command.ask)
    return checklist.checklist(plan, night, others, probing, sleep_risk)


def _look(workshop: Workshop, world: World, night: Night) -> tuple[list[Base], str | None]:
    bases = [
        each._replace(look=workshop.look_at_base(each.project, each.name))
        for each in bases_of(world, night.jobs)
    ]
    return bases, workshop.sleep_risk() if night.jobs else None


def _unseen_files(
    workshop: Workshop, bases: list[Base], named: dict[int, list[str]]
) -> list[Point]:
    points = []
    for base in (each for each in bases if each.look.commit):
        if names := list(dict.fromkeys(name for job in base.jobs for name in named.get(job, ()))):
            with suppress(OwlError):  # the base has a point of its own
                if paths := workshop.unseen_files(base.project, base.name, names, None):
                    points.append(unseen.unseen_point(base, named, paths))
    return points


def _can_check(plan: Plan, base: Base) -> bool:
    if not base.needs_check or base.check_among(plan.world.inspections):
        return False
    return why_not_now(plan, inspection_for(base, plan.now)) is None


def _own(world: World) -> list[Inspection]:
    return [each for each in world.inspections if each.is_for_the_evening]


async def _first_to_end(ctx: Context, awaited: UnderWay) -> None:
    if not awaited or not ctx.health.probing >= set(awaited.probes):
        return
    ends = [ctx.health.probe(each) for each in awaited.probes]
    ends += [ctx.runs.end_of(each) for each in awaited.inspections]
    await Promise.first(ends)


@handler
async def answer_question(ctx: Context, command: AnswerQuestion) -> None:
    job = ctx.job_to_change(command.job_id)
    require_state(job, UNFINISHED, "add a note to")
    answer, why = command.answer.strip(), None
    note = asking.note_for(command.question, answer)
    if answer and note not in ctx.store.own_notes(job.id):
        ctx.store.add_note(job.id, inputs.checked_prompt(note, "note"))
        why = f"Answered: {answer}"
    change_job(ctx, asking.without_question(job, command.question), why)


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
