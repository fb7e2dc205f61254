"""Gives back the space that finished Jobs no longer need."""

import shutil
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.app import Collected
from owl_desktop.core.errors import TOO_MUCH_TO_KEEP, OwlError
from owl_desktop.core.jobs import AWAITING_DECISION, FINISHED, JobState
from owl_desktop.core.limits import KEEP_DROPPED_SECONDS
from owl_desktop.engine.archive import archive, expire_jobless
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.job_work import work_of
from owl_desktop.engine.monitoring.conversations import delete_conversations
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.workshop import Work
from owl_desktop.store import attachments
from owl_desktop.system.paths import Paths

_KEEP_RECEIPTS_SECONDS = 3600


async def free_worktree(
    ctx: BaseContext, job_id: int, *, discard: bool = False, again: bool = False
) -> bool:
    """For a finished Job that the caller is holding. Says whether it removed a worktree."""
    job = ctx.ledger.job(job_id)
    work = work_of(ctx, job)
    if work is None or (work.workspace.freed and not again):
        return False
    if work.workspace.stays and not discard:
        return False
    dropped = job.state is JobState.CANCELLED
    free = partial(ctx.workshop.free, replace(work, discard=discard), drop_branch=dropped)
    try:
        remark = await ctx.steps.elsewhere(free) or ""
        workspace = replace(work.workspace, freed=True, freed_at=ctx.now(), stays=False)
    except OwlError as error:
        if error.code != TOO_MUCH_TO_KEEP:
            raise
        remark, workspace = error.message, replace(work.workspace, stays=True)
    change_job(ctx, replace(job, workspace=replace(workspace, remark=remark)), remark or None)
    return workspace.freed


async def bring_back_worktree(ctx: BaseContext, job_id: int) -> None:
    """For a Job that awaits a decision. Its setup runs again before the next Agent does."""
    job = ctx.ledger.job(job_id)
    work = work_of(ctx, job)
    if not (work and work.workspace.freed and job.state in AWAITING_DECISION):
        return
    with ctx.holding(job_id):
        workspace = replace(work.workspace, freed=False, set_up_for=None, remark="")
        change_job(ctx, replace(job, workspace=workspace))
        try:
            await ctx.steps.elsewhere(partial(ctx.workshop.bring_back, work))
        except OwlError:
            await ctx.steps.spawn(_note_freed(ctx, job_id, work))  # a refusal saves nothing
            raise


async def _note_freed(ctx: BaseContext, job_id: int, work: Work) -> None:
    change_job(ctx, replace(ctx.ledger.job(job_id), workspace=work.workspace))


async def _expire(ctx: BaseContext, job_id: int) -> bool:
    job = ctx.ledger.job(job_id)
    work = work_of(ctx, job)
    if work is None or job.expired or not work.workspace.freed:
        return False
    if max(job.changed_at, work.workspace.freed_at) >= ctx.now() - KEEP_DROPPED_SECONDS:
        return False
    if any(child.parent_id == job_id for child in ctx.ledger.jobs.ranked):
        return False
    await ctx.steps.elsewhere(partial(ctx.workshop.forget, work))
    change_job(ctx, replace(job, expired=True))
    return True


async def tidy_job(ctx: BaseContext, job_id: int) -> tuple[bool, bool]:
    """Whether its worktree was freed, and whether its hidden refs were deleted."""
    is_finished = ctx.ledger.job(job_id).state in FINISHED and not ctx.ledger.execution_of(job_id)
    if not is_finished or ctx.is_busy(job_id) or ctx.closing:
        return False, False
    with ctx.holding(job_id):
        return await free_worktree(ctx, job_id), await _expire(ctx, job_id)


async def collect(ctx: BaseContext) -> Collected:
    now, store = ctx.now(), ctx.store
    store.prune(now - _KEEP_RECEIPTS_SECONDS, now - ctx.settings.keep_logs)
    tidied, problems = [], []
    for job in (untidy := store.jobs_to_tidy(now - KEEP_DROPPED_SECONDS)):
        try:
            tidied.append(await tidy_job(ctx, job.id))
        except OwlError as error:
            problems.append(f"#{job.id}: {error.message}")
    await ctx.steps.elsewhere(ctx.workshop.sweep)
    await _sweep_attachments(ctx)
    old_jobs = store.finished_before(now - ctx.settings.keep_logs)
    await expire_jobless(ctx, now - ctx.settings.keep_logs)
    await archive(ctx, old_jobs)
    problems += await delete_conversations(ctx, old_jobs)
    return Collected(
        worktrees=sum(freed for freed, _ in tidied),
        expired=sum(expired for _, expired in tidied),
        logs=await ctx.steps.elsewhere(partial(_delete_logs, ctx.paths, old_jobs)),
        problems=tuple(problems),
        staying=tuple(job.id for job in untidy if job.workspace and job.workspace.stays),
    )


async def _sweep_attachments(ctx: BaseContext) -> None:
    """A Job keeps them for as long as its logs, and while it can be restored."""
    now = ctx.now()
    jobs = ctx.store.jobs_with_attachments(now - max(ctx.settings.keep_logs, KEEP_DROPPED_SECONDS))
    wanted = [each for job in jobs for each in job.attachments]
    await ctx.steps.elsewhere(partial(attachments.sweep, ctx.paths, wanted, now))


async def collect_on_request(ctx: BaseContext, *, branches: bool) -> Collected:
    """Also does what Owl leaves until the user asks."""
    collected = await collect(ctx)
    problems = list(collected.problems)
    unfinished = [job.id for job in ctx.ledger.jobs.ranked if job.workspace]
    pruned = await _count(ctx, ctx.workshop.prune, [*unfinished, *collected.staying], problems)
    deleted = 0
    if branches:
        accepted = [job.id for job in ctx.store.find_jobs([JobState.DONE])]
        deleted = await _count(ctx, ctx.workshop.delete_if_merged, accepted, problems)
    return replace(collected, pruned=pruned, branches=deleted, problems=tuple(problems))


async def _count(
    ctx: BaseContext, tidy: Callable[[Work], bool], job_ids: list[int], problems: list[str]
) -> int:
    count = 0
    for job_id in job_ids:
        work = work_of(ctx, ctx.ledger.job(job_id))
        is_in_use = ctx.ledger.execution_of(job_id) or ctx.is_busy(job_id)
        if work is None or work.project.removed or is_in_use:
            continue
        with ctx.holding(job_id):
            try:
                count += await ctx.steps.elsewhere(partial(tidy, work))
            except OwlError as error:
                problems.append(f"#{job_id}: {error.message}")
    return count


def _delete_logs(paths: Paths, job_ids: set[int]) -> int:
    folders = [folder for job_id in job_ids if (folder := paths.job_logs(job_id)).exists()]
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
    return sum(not folder.exists() for folder in folders)
