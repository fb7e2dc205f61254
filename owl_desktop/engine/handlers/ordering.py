"""What decides the order of the queue: moving Jobs, and Focus."""

from msgspec.structs import replace

from owl_desktop.control.command import Done
from owl_desktop.control.jobs import JobDetail, MoveJobs, ReorderJob
from owl_desktop.control.projects import ClearFocus, SetFocus
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, queue_order
from owl_desktop.core.ranks import ranks_for_move
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.job_index import index_of


@handler
async def reorder_job(ctx: Context, command: ReorderJob) -> JobDetail:
    job = ctx.require(Action.REORDER, ctx.ledger.job(command.id))
    queue, position = ctx.ledger.jobs.queue, command.position
    if not 1 <= position <= len(queue):
        has = f"positions 1 to {len(queue):,}" if len(queue) > 1 else "only position 1"
        raise OwlError(f"There is no position {position}: the queue has {has}.", field="position")
    present = index_of(job, queue) + 1
    if position != present:
        follower = position if position > present else position - 1
        _move(ctx, [job], queue[follower] if follower < len(queue) else None)
    return ctx.detail(job.id)


@handler
async def move_jobs(ctx: Context, command: MoveJobs) -> None:
    # A Job that was finished during the drag is left out, and its old place still marks the spot.
    jobs = [ctx.ledger.job(job_id) for job_id in set(command.ids)]
    unfinished = sorted((job for job in jobs if job.id in ctx.ledger.jobs.by_id), key=queue_order)
    _move(ctx, unfinished, None if command.before is None else ctx.ledger.job(command.before))


def _move(ctx: Context, jobs: list[Job], before: Job | None) -> None:
    ledger = ctx.ledger
    others = ledger.jobs.ranked.copy()
    for job in jobs:
        del others[index_of(job, others)]
    index = len(others) if before is None else index_of(before, others)
    for job_id, rank in ranks_for_move(others, index, jobs).items():
        job = ledger.jobs.by_id[job_id]
        ledger.save_job(job, replace(job, rank=rank))


@handler
async def set_focus(ctx: Context, command: SetFocus) -> Done:
    project = ctx.ledger.project_named(command.project)
    account = ctx.ledger.accounts[project.account_id]
    ctx.ledger.save_account(replace(account, focus_project_id=project.id))
    return Done(f"{project.name} is the Focus of {account.name}: its Jobs go first.")


@handler
async def clear_focus(ctx: Context, command: ClearFocus) -> Done:
    ledger = ctx.ledger
    projects = [ledger.project_named(command.project)] if command.project else ledger.live_projects
    cleared = [project.name for project in projects if unfocus(ctx, project.id)]
    return Done(f"Cleared the Focus on {', '.join(cleared)}." if cleared else "No Focus to clear.")


def unfocus(ctx: Context, project_id: int) -> bool:
    focused = [each for each in ctx.ledger.live_accounts if each.focus_project_id == project_id]
    for account in focused:
        ctx.ledger.save_account(replace(account, focus_project_id=None))
    return bool(focused)
