"""Looks at what can change without telling Owl: tools, folders, disk space and branches."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.core import lifecycle
from owl_desktop.core.jobs import JobState
from owl_desktop.engine.context import Context
from owl_desktop.engine.monitoring import cleanup, health
from owl_desktop.engine.supervision.orders import work_of
from owl_desktop.engine.transitions import change_job


async def look_around(ctx: Context) -> None:
    ledger, workshop = ctx.ledger, ctx.workshop
    accounts, projects = ledger.live_accounts, ledger.live_projects
    tools, problems, ctx.free_bytes = await ctx.steps.elsewhere(
        lambda: (
            [workshop.find_tool(account) for account in accounts],
            [workshop.project_problem(project) for project in projects],
            workshop.free_bytes(),
        )
    )
    if ctx.closing:
        return
    for account, tool in zip(accounts, tools, strict=True):
        if tool.problem:
            ctx.distrusted_until.pop(account.id, None)  # now its return will show
        is_trusted = ctx.distrusted_until.get(account.id, 0) <= ctx.now()
        if is_trusted and ledger.accounts[account.id] == account:
            health.update_account(
                ctx, account.id, replace(ledger.account_status[account.id], tool=tool)
            )
    for project, problem in zip(projects, problems, strict=True):
        if ledger.projects[project.id] == project:
            health.update_project(
                ctx, project.id, replace(ledger.project_status[project.id], problem=problem)
            )


async def look_at_branches(ctx: Context) -> None:
    """Brings the review's labels up to date, and accepts what the user has merged by hand."""
    jobs = [job for group in ctx.ledger.jobs.in_review.values() for job in group]
    works = [work for job in jobs if (work := work_of(ctx, job))]
    if not works:
        ctx.standings = {}
        return
    ctx.standings = dict(await ctx.steps.elsewhere(partial(ctx.workshop.standings, works)))
    for job in jobs:
        standing, latest = ctx.standings.get(job.id), ctx.ledger.job(job.id)
        is_same = latest.state is JobState.REVIEW and latest.changes == job.changes
        has_own_changes = job.changes and job.changes.files
        if standing and standing.merged and has_own_changes and is_same and not ctx.is_busy(job.id):
            change_job(ctx, lifecycle.accept(latest, "You merged it yourself."), "Merged by hand")
            ctx.steps.spawn(cleanup.tidy_job(ctx, job.id))
