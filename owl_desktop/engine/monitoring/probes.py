"""Asks an Account how it is, so that no Job spends a Run to find out."""

from functools import partial

from owl_desktop.core import usage
from owl_desktop.core.accounts import AccountStatus, Fault, FaultKind, Probe
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.steps import explained


async def status_after_probe(ctx: BaseContext, account_id: int) -> AccountStatus | None:
    """`None` if the probe was cut short, or is about a sign-in that has since been replaced."""
    account = ctx.ledger.accounts[account_id]
    try:
        result = await ctx.steps.elsewhere(partial(ctx.workshop.probe, account))
    except Exception as error:
        result = Probe(fault=Fault(FaultKind.OUTAGE, explained(error).message))
    if ctx.closing or ctx.ledger.accounts[account_id] != account:
        return None
    status = ctx.ledger.account_status[account_id]
    return usage.after_probe(status, result, ctx.now(), ctx.clock.zone())
