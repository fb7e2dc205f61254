"""Gathers all that a Run or an Inspection needs, since its thread may not read the database."""

from msgspec.structs import replace

from owl_desktop.core import usage
from owl_desktop.core.accounts import Account
from owl_desktop.core.evidence.verdict import findings_of
from owl_desktop.core.inspections.records import CheckLanding, Inspection, Rehearse, is_review
from owl_desktop.core.landing.accepted_rivals import clash_to_resolve
from owl_desktop.core.landing.lineups import lineups
from owl_desktop.core.limits import MAX_HOST_NOTES
from owl_desktop.core.review.comments import unanswered
from owl_desktop.core.runs import Run
from owl_desktop.engine.archive import in_full
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.job_work import parent_of, stack_of, work_of
from owl_desktop.runs.orders import InspectionOrder, RunOrder, Stack


def order_for(ctx: BaseContext, run: Run) -> RunOrder:
    ledger, store = ctx.ledger, ctx.store
    job, account = ledger.job(run.job_id), ledger.accounts[run.account_id]
    runs = in_full(ctx.paths, store.runs_of(job.id))
    last_checked = max((each.id for each in runs if each.ending and each.ending.checks), default=0)
    inspections = in_full(ctx.paths, store.inspections_of(job.id)) if job.workspace else ()
    clash = clash_to_resolve(job)
    rivals = (work_of(ctx, ledger.job(each)) for each in (clash.jobs if clash else ()))
    return RunOrder(
        run=run,
        job=job,
        project=ledger.projects[run.project_id],
        account=account,
        prompt=store.prompt(job.id),
        notes=store.own_notes(job.id),
        host_notes=tuple(store.host_notes(job.id).values())[-MAX_HOST_NOTES:],
        comments=unanswered(store.comments_of(job.id), store.reviews_of(job.id), runs),
        earlier=tuple(each.ending for each in runs if each.ending),
        earlier_runs=tuple(each for each in runs if each.ending),
        inspected=tuple(
            each.ending for each in inspections if each.ending and each.id > last_checked
        ),
        parent=parent_of(ctx, job),
        clash=clash,
        rivals=tuple(filter(None, rivals)),
        budget_usd=_budget_usd(ctx, account),
        stall_seconds=ctx.settings.stall,
        check_timeout_seconds=ctx.settings.check_timeout,
        min_free_bytes=ctx.settings.min_free_disk,
    )


def _budget_usd(ctx: BaseContext, account: Account) -> float | None:
    spent = usage.spent_today(ctx.ledger.account_status[account.id], ctx.now())
    return None if account.daily_usd is None else account.daily_usd - spent


def inspection_order(ctx: BaseContext, inspection: Inspection) -> InspectionOrder:
    job = None if inspection.job_id is None else ctx.ledger.job(inspection.job_id)
    order = InspectionOrder(
        inspection=inspection,
        project=ctx.ledger.projects[inspection.project_id],
        job=job,
        stack=_stack_for(ctx, inspection),
        parent=parent_of(ctx, job) if job else None,
        check_timeout_seconds=ctx.settings.check_timeout,
        min_free_bytes=0 if inspection.is_urgent else ctx.settings.min_free_disk,
    )
    if inspection.account_id is None:
        return order
    account = ctx.ledger.accounts[inspection.account_id]
    if job and is_review(inspection):
        sent = tuple(each for each in ctx.store.comments_of(job.id) if not each.is_draft)
        order = replace(order, comments=sent, evidence=tuple(findings_of(job, ctx.stored_world())))
    return replace(
        order,
        account=account,
        prompt=ctx.store.prompt(job.id) if job else "",
        notes=ctx.store.own_notes(job.id) if job else (),
        budget_usd=_budget_usd(ctx, account),
        stall_seconds=ctx.settings.stall,
    )


def _stack_for(ctx: BaseContext, inspection: Inspection) -> Stack | None:
    goal, project = inspection.goal, ctx.ledger.projects[inspection.project_id]
    if not isinstance(goal, Rehearse | CheckLanding):
        return None
    world = ctx.stored_world()
    if isinstance(goal, CheckLanding):
        stack = stack_of(ctx, world, [ctx.ledger.job(each) for each in goal.jobs], goal.style)
        in_order = sorted(stack.works, key=lambda work: goal.jobs.index(work.job_id))
        return replace(stack, groups=(tuple(in_order),))
    for lineup in lineups(world):
        if inspection.rehearses(lineup.project_id, lineup.base):
            return stack_of(ctx, world, lineup.jobs, project.merge_style)
    return Stack(project=project, base=goal.base, style=project.merge_style, groups=())
