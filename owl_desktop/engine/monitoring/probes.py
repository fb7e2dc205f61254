"""Asks an Account how it is, so that no Job spends a Run to find out."""

from functools import partial

from owl_desktop.core import usage
from owl_desktop.core.accounts import Fault, FaultKind, Probe
from owl_desktop.engine.context import Context
from owl_desktop.engine.monitoring import health
from owl_desktop.engine.steps import Promise, explained


def probe(ctx: Context, account_id: int) -> Promise[None]:
    """Joins the Account's probe if one is in flight."""
    if account_id not in ctx.probes:
        task = _probe(ctx, account_id)
        ctx.probes[account_id] = ctx.steps.spawn(task, lambda _: ctx.probes.pop(account_id))
    return ctx.probes[account_id]


async def _probe(ctx: Context, account_id: int) -> None:
    account = ctx.ledger.accounts[account_id]
    try:
        result = await ctx.steps.elsewhere(partial(ctx.workshop.probe, account))
    except Exception as error:
        result = Probe(fault=Fault(FaultKind.OUTAGE, explained(error).message))
    if ctx.closing or ctx.ledger.accounts[account_id] != account:
        return  # it was cut short, or is about a sign-in that has since been replaced
    status = ctx.ledger.account_status[account_id]
    health.update_account(
        ctx, account_id, usage.after_probe(status, result, ctx.now(), ctx.clock.zone())
    )
