"""The way back: returns accepted Jobs to review, and takes their merge off the base."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.jobs import JobDetail, ReopenJob, ReopenJobs
from owl_desktop.core import lifecycle
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobCause, JobState
from owl_desktop.core.landing.feedback import Feedback, notes_to_queue
from owl_desktop.core.landing.lineups import by_base
from owl_desktop.core.landing.unmerging import Unmerge, merge_of, plan_unmerge
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.job_work import work_of
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.workshop import Work


@handler
async def reopen_job(ctx: Context, command: ReopenJob) -> JobDetail:
    (detail,) = await reopen_jobs(ctx, ReopenJobs((command.id,), command.unmerge, command.from_pr))
    return detail


@handler
async def reopen_jobs(ctx: Context, command: ReopenJobs) -> tuple[JobDetail, ...]:
    ids = list(dict.fromkeys(command.ids))
    with ExitStack() as holds:
        jobs = [holds.enter_context(ctx.holding(job_id)) for job_id in ids]
        for job in jobs:
            is_reopened = job.state is JobState.REVIEW and job.reopened_at is not None
            if not (is_reopened and (command.unmerge or command.from_pr)):
                ctx.require(Action.REOPEN, job)
        feedback = {}
        for job_id in ids if command.from_pr else ():
            read = partial(ctx.workshop.feedback, _work(ctx, job_id))
            feedback[job_id] = await ctx.steps.elsewhere(read)
        moves = await _plan_moves(ctx, jobs) if command.unmerge else []
        for job_id in ids:
            await _bring_back_branch(ctx, job_id)
        for move in moves:
            await _unmerge(ctx, move)
        for job in map(ctx.ledger.job, ids):
            if job.state is JobState.DONE:
                job = lifecycle.reopen(job)
                change_job(ctx, job, job.detail)
        new_notes = {job_id: _queue(ctx, job_id, each) for job_id, each in feedback.items()}
    await ctx.survey.look_at_branches()
    return tuple(
        replace(job, url=feedback[job.id].url, new_notes=new_notes[job.id]) if feedback else job
        for job in map(ctx.detail, ids)
    )


def _queue(ctx: Context, job_id: int, feedback: Feedback) -> tuple[str, ...]:
    """The Job stays in review, so no Agent sees strangers' words before the user has."""
    notes, said = notes_to_queue(feedback, ctx.store.host_notes(job_id))
    for note in notes:
        ctx.store.add_note(job_id, note.text, note.source)
    change_job(ctx, replace(ctx.ledger.job(job_id), detail=said), said)
    return tuple(note.text for note in notes)


def _work(ctx: Context, job_id: int) -> Work:
    work = work_of(ctx, ctx.ledger.job(job_id))
    assert work, "a Job with no branch cannot be reopened"
    return work


async def _bring_back_branch(ctx: Context, job_id: int) -> None:
    workspace = await ctx.steps.elsewhere(partial(ctx.workshop.reopen, _work(ctx, job_id)))
    change_job(ctx, replace(ctx.ledger.job(job_id), workspace=workspace))


async def _plan_moves(ctx: Context, jobs: Sequence[Job]) -> list[Unmerge]:
    """Refuses before anything has changed, unless every base can go back."""
    merged = [job for job in jobs if merge_of(job)]
    for job in jobs:
        # A landing also accepts the Jobs that change nothing, and its Undo names them too.
        if not (merge_of(job) or (merged and job.cause is JobCause.MERGED)):
            raise OwlError(f"Owl made no merge of #{job.id}, so there is none to take off.")
    moves = []
    for key, group in by_base(merged).items():
        work = _work(ctx, group[0].id)
        tips = await ctx.steps.elsewhere(partial(ctx.workshop.base_tips, [work]))
        company = {each for job in group if job.landed for each in job.landed.jobs}
        merges = {each: found for each in company if (found := merge_of(ctx.ledger.job(each)))}
        move = plan_unmerge(key[1], tips.get(key), [job.id for job in group], merges)
        await ctx.steps.elsewhere(partial(ctx.workshop.require_unmergeable, work, move))
        moves.append(move)
    return moves


async def _unmerge(ctx: Context, move: Unmerge) -> None:
    """The Jobs go first. After a crash, the survey accepts them again if the base stayed."""
    before = [ctx.ledger.job(job_id) for job_id in move.jobs]
    for job in before:
        change_job(ctx, lifecycle.begin_unmerge(job), "Reopened")
    work = _work(ctx, move.jobs[0])
    try:
        kept = await ctx.steps.elsewhere(partial(ctx.workshop.unmerge, work, move))
    except OwlError:
        await ctx.steps.spawn(_put_back(ctx, before))  # a refusal saves nothing
        raise
    detail = (
        f"Its merge was taken off {work.workspace.base}, which is back at {move.target[:12]}. "
        f"The old tip is kept as {kept}"
    )
    for job_id in move.jobs:
        change_job(ctx, lifecycle.unmerged(ctx.ledger.job(job_id), detail), detail)


async def _put_back(ctx: Context, jobs: Sequence[Job]) -> None:
    for job in jobs:
        change_job(ctx, job, "Its merge could not be taken off")
