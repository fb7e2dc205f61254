"""Gathers all that a Run needs, since its thread may not read the database."""

from owl_desktop.core import usage
from owl_desktop.core.runs import Run
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.job_work import parent_of
from owl_desktop.runs.orders import RunOrder


def order_for(ctx: BaseContext, run: Run) -> RunOrder:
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
        parent=parent_of(ctx, job),
        budget_usd=None if account.daily_usd is None else account.daily_usd - spent,
        stall_seconds=ctx.settings.stall,
        check_timeout_seconds=ctx.settings.check_timeout,
        min_free_bytes=ctx.settings.min_free_disk,
    )
