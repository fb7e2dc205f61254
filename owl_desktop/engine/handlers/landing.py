"""Rehearsing the Jobs in review, and landing them."""

from collections.abc import Sequence
from contextlib import ExitStack

from owl_desktop.control.jobs import InspectionView
from owl_desktop.control.landing import (
    AwaitRehearsals,
    BaseMove,
    LandedJob,
    Landing,
    LandJobs,
    LeftJob,
    Rehearsals,
    RehearseNow,
    StopLanding,
)
from owl_desktop.core import remedies
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.verdict import Verdict, evidence_of, verdict_of
from owl_desktop.core.inspections.records import Inspection, Rehearse
from owl_desktop.core.jobs import Job
from owl_desktop.core.landing.lineups import by_base, lineups
from owl_desktop.core.plan import Stop
from owl_desktop.core.projects import Delivery
from owl_desktop.core.review.comments import require_no_drafts
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import as_sentence
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.base_move import BaseMover
from owl_desktop.engine.handlers.decisions import (
    free_after_decision,
    remember_delivery,
    stop_inspection_of,
)
from owl_desktop.engine.handlers.inspecting import request
from owl_desktop.engine.handlers.registry import handler


@handler
async def land_jobs(ctx: Context, command: LandJobs) -> Landing:
    named = [ctx.require(Action.MERGE, ctx.job_to_change(each)) for each in set(command.ids)]
    with ExitStack() as holds:
        for job in named:  # at once, or the survey could accept one as merged by hand
            holds.enter_context(ctx.holding(job.id))
        await ctx.survey.look_at_branches()
        ready, left = ([], []) if named else _ready(ctx, command)
        ready = [job for job in ready if command.among is None or job.id in command.among]
        for job in ready:
            holds.enter_context(ctx.holding(job.id))
        landed: list[LandedJob] = []
        refused: list[LeftJob] = []
        moves: list[BaseMove] = []
        for (project_id, base), jobs in sorted(by_base(named or ready).items()):
            mover = await _land(ctx, command, jobs)
            name, titles = ctx.ledger.projects[project_id].name, {j.id: j.title for j in jobs}
            landed += [
                LandedJob(
                    id=job_id,
                    title=titles[job_id],
                    project=name,
                    base=base,
                    text=text,
                    warning=mover.warnings.get(job_id, ""),
                    drafts=ctx.ledger.job(job_id).drafts,
                )
                for job_id, text in mover.accepted.items()
            ]
            refused += [_left(ctx.ledger.job(each), why) for each, why in mover.refused.items()]
            moves += [mover.move] if mover.move else []
        for each in () if command.dry_run else landed:
            await free_after_decision(ctx, each.id)
    await ctx.survey.look_at_bases()
    return Landing(
        dry_run=command.dry_run,
        landed=tuple(landed),
        refused=tuple(refused),
        left=tuple(left),
        moves=tuple(moves),
    )


async def _land(ctx: Context, command: LandJobs, jobs: Sequence[Job]) -> BaseMover:
    for job in () if command.dry_run else jobs:
        await stop_inspection_of(ctx, job.id)
    style = command.style or ctx.ledger.projects[jobs[0].project_id].merge_style
    mover = BaseMover(ctx, jobs, style, check=command.check, whole=bool(command.ids))
    await mover.run(dry_run=command.dry_run)
    if mover.accepted and not command.dry_run:
        remember_delivery(ctx, jobs[0].project_id, Delivery.MERGE)
    return mover


def _ready(ctx: Context, command: LandJobs) -> tuple[list[Job], list[LeftJob]]:
    """And the other Jobs in review, each with the worst of its evidence."""
    world, project, ready, left = ctx.world(), command.project, [], []
    ids = world.in_review if project is None else [ctx.ledger.project_named(project).id]
    in_review = [job for each in ids for job in world.in_review.get(each, ())]
    for job in sorted(in_review, key=lambda job: job.id):
        evidence = evidence_of(job, world)
        try:
            if verdict_of(evidence) is not Verdict.READY and evidence:
                worst = evidence[0]
                remedy = remedies.show_job(job.id)
                raise OwlError(as_sentence(worst.text), code=worst.code, remedy=remedy)
            if command.among is None:
                require_no_drafts(job)
            ready.append(ctx.require(Action.MERGE, ctx.job_to_change(job.id)))
        except OwlError as error:
            left.append(_left(job, error))
    return ready, left


def _left(job: Job, why: OwlError) -> LeftJob:
    return LeftJob(id=job.id, title=job.title, code=why.code, text=why.message, remedy=why.remedy)


@handler
async def stop_landing(ctx: Context, command: StopLanding) -> None:
    for each in list(ctx.ledger.inspections.values()):
        if each.is_urgent:
            ctx.runs.stop(each, Stop(Cause.STOPPED, "You stopped it"))


@handler
async def rehearse_now(ctx: Context, command: RehearseNow) -> tuple[InspectionView, ...]:
    only = None if command.project is None else ctx.ledger.project_named(command.project).id
    await ctx.survey.look_around()
    await ctx.survey.look_at_branches()
    ids = []
    for lineup in list(lineups(ctx.world())):
        if only not in (None, lineup.project_id):
            continue
        for each in list(ctx.ledger.inspections.values()):
            if each.is_automatic and each.rehearses(lineup.project_id, lineup.base):
                ctx.runs.stop(each, Stop(Cause.REMOVED, "Your rehearsal took its place"))
        ids.append(request(ctx, Rehearse(lineup.base, lineup.key(ctx.world())), lineup.project_id))
    snapshot = ctx.snapshot()
    return tuple(snapshot.inspection(ctx.ledger.inspections[each]) for each in ids)


@handler
async def await_rehearsals(ctx: Context, command: AwaitRehearsals) -> Rehearsals:
    for each in map(ctx.ledger.inspections.get, command.ids if command.stop else ()):
        if each:
            ctx.runs.stop(each, Stop(Cause.STOPPED, "You stopped it"))
    for inspection_id in command.ids:
        await ctx.runs.ended(inspection_id)
    await ctx.survey.look_at_branches()
    ended = [each for number in command.ids if (each := ctx.store.get(Inspection, number))]
    snapshot = ctx.snapshot()
    jobs = (
        job
        for lineup in lineups(snapshot.world)
        if any(each.rehearses(lineup.project_id, lineup.base) for each in ended)
        for job in lineup.jobs
    )
    return Rehearsals(tuple(map(snapshot.inspection, ended)), tuple(map(snapshot.job, jobs)))
