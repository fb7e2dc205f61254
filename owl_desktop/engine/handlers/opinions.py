"""Asking for a second opinion, and the user's word on each of its findings."""

from msgspec.structs import replace

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import AddComment, DismissFinding, ReviewJob, SendFinding
from owl_desktop.core import admission
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import AskReviewer, is_review
from owl_desktop.core.jobs import Job
from owl_desktop.core.opinions import mending
from owl_desktop.core.opinions.rounds import point_of, with_point
from owl_desktop.core.plan import Stop
from owl_desktop.core.review.records import Side
from owl_desktop.core.runs import Cause, Launch
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.inspecting import request
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.handlers.review import add_comment
from owl_desktop.engine.transitions import change_job


@handler
async def review_job(ctx: Context, command: ReviewJob) -> JobDetail:
    _reviewable(ctx, command.id)
    await ctx.survey.look_around()
    await _probe_if_due(ctx, _reviewable(ctx, command.id))
    while other := ctx.ledger.execution_of((job := _reviewable(ctx, command.id)).id):
        if is_review(other) and not other.stopping:  # as the user's own, input does not freeze it
            admission.admit_takeover(job, ctx.world())
            ctx.runs.set_freeze(replace(other, launch=Launch.USER), None)
            return ctx.detail(job.id)
        await ctx.runs.stop_and_wait(other, Stop(Cause.REMOVED, "Your review took its place"))
    project = ctx.ledger.projects[job.project_id]
    assert job.changes, "or it would have been refused"
    goal, model = AskReviewer(job.changes.head), project.review_model
    request(ctx, goal, project.id, job.id, account_id=project.reviewer_id, model=model)
    return ctx.detail(job.id)


def _reviewable(ctx: Context, job_id: int) -> Job:
    return ctx.require(Action.REVIEW, ctx.job_to_change(job_id))


async def _probe_if_due(ctx: Context, job: Job) -> None:
    account_id = ctx.ledger.projects[job.project_id].reviewer_id
    assert account_id is not None, "or it would have been refused"
    status = ctx.ledger.account_status[account_id]
    may_ask = not (status.tool.problem or ctx.ledger.mode.paused)
    if may_ask and admission.probes_first(status, ctx.now()):
        await ctx.health.probe(account_id)


@handler
async def dismiss_finding(ctx: Context, command: DismissFinding) -> JobDetail:
    job = ctx.job_to_change(command.id)
    job = with_point(job, replace(point_of(job, command.finding), dismissed=command.dismissed))
    if job.awaits_mending and not mending.is_wanted(job):  # so the history says why
        job = mending.withdraw(job)
    verb = "dismissed" if command.dismissed else "restored"
    change_job(ctx, job, f"You {verb} the reviewer's finding {command.finding}")
    return ctx.detail(job.id)


@handler
async def send_finding(ctx: Context, command: SendFinding) -> JobDetail:
    point = point_of(ctx.job_to_change(command.id), command.finding)
    if point.comment_id is not None:
        raise OwlError(f"Finding {point.id} is your comment {point.comment_id} already.")
    draft = AddComment(
        id=command.id,
        path=point.path,
        first=point.line,
        side=point.side,
        commit=point.commit if point.side is Side.NEW else None,
        text=point.text,
    )
    comment = await add_comment(ctx, draft)
    job = ctx.ledger.job(command.id)
    change_job(ctx, with_point(job, replace(point, comment_id=comment.id, dismissed=False)))
    return ctx.detail(job.id)
