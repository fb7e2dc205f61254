"""Gathers what the workshop needs to know about a Job."""

from owl_desktop.core import usage
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.runs import Run
from owl_desktop.engine.context import Context
from owl_desktop.runs.orders import Parent, RunOrder
from owl_desktop.runs.workshop import Work


def foundation(ctx: Context, job: Job) -> Job | None:
    """The nearest earlier Job of its chain that has work to build on."""
    while job.parent_id is not None:
        parent = ctx.ledger.job(job.parent_id)
        if parent.project_id != job.project_id or parent.state is JobState.CANCELLED:
            return None
        if parent.workspace and parent.changes and parent.changes.files:
            return parent
        job = parent
    return None


def _parent(ctx: Context, job: Job) -> Parent | None:
    earlier = foundation(ctx, job)
    return Parent(earlier.workspace, earlier.changes) if earlier and earlier.workspace else None


def work_of(ctx: Context, job: Job) -> Work | None:
    """None for a Job that never got a branch."""
    if job.workspace is None:
        return None
    return Work(
        job_id=job.id,
        title=job.title,
        project=ctx.ledger.projects[job.project_id],
        workspace=job.workspace,
        changes=job.changes,
        parent=_parent(ctx, job),
    )


def order_for(ctx: Context, run: Run) -> RunOrder:
    ledger, store = ctx.ledger, ctx.store
    job, account = ledger.job(run.job_id), ledger.accounts[run.account_id]
    spent = usage.spent_today(ledger.account_status[account.id], ctx.now())
    return RunOrder(
        run=run,
        job=job,
        project=ledger.projects[run.project_id],
        account=account,
        prompt=store.prompt(job.id),
        notes=store.notes(job.id),
        earlier=tuple(each.ending for each in store.runs_of(job.id) if each.ending),
        parent=_parent(ctx, job),
        budget_usd=None if account.daily_usd is None else account.daily_usd - spent,
        stall_seconds=ctx.settings.stall,
        check_timeout_seconds=ctx.settings.check_timeout,
    )
