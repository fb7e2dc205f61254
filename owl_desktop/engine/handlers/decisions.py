"""The morning's decisions on a Job: extend, retry, accept, drop and restore."""

from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.jobs import (
    AcceptJob,
    DropJob,
    ExtendJob,
    FreeJob,
    JobDetail,
    RestoreJob,
    RetryJob,
    StartJob,
)
from owl_desktop.core import lifecycle
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobCause, JobState
from owl_desktop.core.landing.messages import edited_since
from owl_desktop.core.plan import Stop
from owl_desktop.core.projects import Delivery, after_accepting
from owl_desktop.core.review.comments import counts_as_review
from owl_desktop.core.review.records import Review
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import counted
from owl_desktop.engine.archive import in_full
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.attaching import copies_of, with_attachments
from owl_desktop.engine.handlers.base_move import BaseMover
from owl_desktop.engine.handlers.inputs import checked_prompt
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.handlers.working import start_job
from owl_desktop.engine.job_work import present_checks, summary_of, work_of
from owl_desktop.engine.monitoring import cleanup
from owl_desktop.engine.transitions import change_job, has_dropped_parent
from owl_desktop.runs.workshop import Delivered

_DELIVERIES = {
    Delivery.KEEP: (Action.ACCEPT, JobCause.KEPT),
    Delivery.MERGE: (Action.MERGE, JobCause.MERGED),
    Delivery.PULL_REQUEST: (Action.PULL_REQUEST, JobCause.PULL_REQUEST),
}


@handler
async def extend_job(ctx: Context, command: ExtendJob) -> JobDetail:
    job, note = ctx.job_to_change(command.id), _checked_note(command.note)
    lifecycle.extend(job, command.ttl)  # refuses before git is asked for anything
    files = await copies_of(ctx, command.attach)
    review = await _review_of(ctx, job) if job.state is JobState.EXHAUSTED else None
    job = with_attachments(lifecycle.extend(ctx.job_to_change(job.id), command.ttl), files)
    _send_back(ctx, job, review, note, f"Extended by {counted(command.ttl, 'Run')}")
    return ctx.detail(job.id)


@handler
async def retry_job(ctx: Context, command: RetryJob) -> JobDetail:
    job, note = ctx.job_to_change(command.id), _checked_note(command.note)
    lifecycle.retry(job)  # refuses before git is asked for anything
    files = await copies_of(ctx, command.attach)
    review = await _review_of(ctx, job)
    job = with_attachments(lifecycle.retry(ctx.job_to_change(job.id)), files)
    if has_dropped_parent(ctx, job):
        job = replace(job, parent_id=None, waits_for_parent=False)
    _send_back(ctx, job, review, note, "Retried")
    if not command.now:
        return ctx.detail(job.id)
    try:
        return await start_job(ctx, StartJob(job.id))
    except OwlError as error:
        return replace(ctx.detail(job.id), not_started=error.message)


def _checked_note(note: str) -> str:
    return checked_prompt(note, "note") if note.strip() else ""


async def _review_of(ctx: Context, job: Job) -> Review | None:
    """What the user has seen of a Job that they send back. It is not stored yet."""
    work = work_of(ctx, job)
    if not (work and counts_as_review(job)):
        return None
    # A repository that is away is no reason to refuse: the Job waits for it in the queue.
    with ctx.holding(job.id), suppress(OwlError):
        await ctx.steps.elsewhere(partial(ctx.workshop.keep_review, work))
    fork, head = (job.changes.fork, job.changes.head) if job.changes else ("", "")
    number = job.last_run_number
    return Review(id=0, job_id=job.id, fork=fork, head=head, run_number=number, at=ctx.now())


def _send_back(ctx: Context, job: Job, review: Review | None, note: str, why: str) -> None:
    if review:
        ctx.store.send_drafts(ctx.store.add(review))
        why += f", with {counted(job.drafts, 'comment')}" if job.drafts else ""
        job = replace(job, drafts=0)
    if note:
        ctx.store.add_note(job.id, note)
    change_job(ctx, job, f"{why}: {note}" if note else why)


@handler
async def accept_job(ctx: Context, command: AcceptJob) -> JobDetail:
    with ctx.holding(command.id) as job:
        action, cause = _DELIVERIES[command.delivery]
        ctx.require(action, job)
        await stop_inspection_of(ctx, job.id)
        job, url = ctx.require(action, ctx.ledger.job(job.id)), None
        if command.delivery is Delivery.MERGE:
            mover = BaseMover(ctx, [job], command.style, check=command.check, whole=True)
            await mover.run()
            if refusal := mover.refused.get(job.id):
                raise refusal
        else:
            delivered = await _deliver(ctx, job, command.delivery)
            job, url = (
                lifecycle.accept(ctx.ledger.job(job.id), delivered.message, cause),
                delivered.url,
            )
            change_job(ctx, job, delivered.message)
        remember_delivery(ctx, job.project_id, command.delivery)
        await ctx.survey.look_at_bases()  # the merge may have mended a red base
        return replace(await free_after_decision(ctx, job.id), url=url)


def remember_delivery(ctx: Context, project_id: int, delivery: Delivery) -> None:
    ctx.ledger.save_project(after_accepting(ctx.ledger.projects[project_id], delivery))


async def stop_inspection_of(ctx: Context, job_id: int) -> None:
    if inspection := ctx.ledger.execution_of(job_id):
        await ctx.runs.stop_and_wait(inspection, Stop(Cause.REMOVED, "The Job was accepted"))


async def _deliver(ctx: Context, job: Job, delivery: Delivery) -> Delivered:
    work = work_of(ctx, job)
    if work is None:
        return Delivered("Accepted. It never had a branch.")
    if delivery is Delivery.PULL_REQUEST and (
        paths := await ctx.steps.elsewhere(partial(ctx.workshop.hand_edits, work))
    ):
        raise edited_since(job.id, paths)
    runs = in_full(ctx.paths, ctx.store.runs_of(job.id))
    checks = present_checks(job, [*runs, *in_full(ctx.paths, ctx.store.inspections_of(job.id))])
    work = replace(work, summary=summary_of(ctx, job), checks=checks)
    work = replace(work, findings=ctx.detail(job.id).findings)
    return await ctx.steps.elsewhere(partial(ctx.workshop.deliver, work, delivery))


@handler
async def drop_job(ctx: Context, command: DropJob) -> JobDetail:
    with ctx.holding(command.id) as job:
        change_job(ctx, lifecycle.drop(ctx.require(Action.DROP, job)), "Dropped")
        if run := ctx.ledger.execution_of(job.id):
            await ctx.runs.stop_and_wait(run, Stop(Cause.REMOVED, "The Job was dropped"))
        return await free_after_decision(ctx, job.id)


async def free_after_decision(ctx: Context, job_id: int) -> JobDetail:
    """The decision is saved by now, so a worktree that must stay is no reason to refuse."""
    # A Job that was reopened or restored has a branch to drop, though it has no worktree.
    is_dropped = ctx.ledger.job(job_id).state is JobState.CANCELLED
    try:
        await cleanup.free_worktree(ctx, job_id, again=is_dropped)
    except OwlError as error:
        change_job(ctx, ctx.ledger.job(job_id), f"Its worktree stays for now: {error.message}")
    return ctx.detail(job_id)


@handler
async def free_job(ctx: Context, command: FreeJob) -> JobDetail:
    with ctx.holding(command.id) as job:
        ctx.require(Action.FREE, job)
        await cleanup.free_worktree(ctx, job.id, discard=True)
        return ctx.detail(job.id)


@handler
async def restore_job(ctx: Context, command: RestoreJob) -> JobDetail:
    with ctx.holding(command.id) as job:
        ctx.require(Action.RESTORE, job)
        if work := work_of(ctx, job):
            workspace = await ctx.steps.elsewhere(partial(ctx.workshop.restore, work))
            job = replace(job, workspace=workspace or work.workspace)
        ctx.require(Action.RESTORE, job)
        change_job(ctx, lifecycle.restore(job), "Restored")
        return ctx.detail(job.id)
