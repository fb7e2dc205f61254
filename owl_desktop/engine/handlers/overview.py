"""Commands about Owl as a whole."""

import os
from functools import partial

from owl_desktop.control.app import (
    Collected,
    CollectGarbage,
    Finding,
    GetReport,
    GetStatus,
    Quit,
    Report,
    RunDoctor,
    ShowWindow,
    Status,
)
from owl_desktop.control.projects import GetDiskUse
from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.work import DiskUse
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.inputs import check_duration
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.job_work import work_of
from owl_desktop.engine.monitoring import cleanup
from owl_desktop.engine.monitoring.report import report_since


@handler
async def get_status(ctx: Context, command: GetStatus) -> Status:
    await ctx.survey.look_at_branches()
    return ctx.snapshot().status(command.limit)


@handler
async def get_report(ctx: Context, command: GetReport) -> Report:
    check_duration(command.seconds, 1, "The time to report on", "seconds")
    await ctx.survey.look_at_branches()
    since = ctx.now() - command.seconds
    return report_since(ctx, ctx.snapshot(), since, list_jobs=command.list_jobs)


@handler
async def run_doctor(ctx: Context, command: RunDoctor) -> tuple[Finding, ...]:
    from owl_desktop.engine.monitoring.doctor import examine  # it loads the keyring and D-Bus

    await ctx.survey.look_around()
    snapshot = ctx.snapshot(lasting=True)
    return await ctx.steps.elsewhere(partial(examine, snapshot, ctx.listener.has_tray))


@handler
async def collect_garbage(ctx: Context, command: CollectGarbage) -> Collected:
    await ctx.survey.look_at_branches()
    return await cleanup.collect_on_request(ctx, branches=command.branches)


@handler
async def quit_app(ctx: Context, command: Quit) -> int:
    ctx.steps.after_commit(ctx.listener.quit_requested)
    return os.getpid()


@handler
async def show_window(ctx: Context, command: ShowWindow) -> None:
    if not ctx.serving:
        raise OwlError("“owl start” is running a Job in a terminal. Open Owl once that has ended.")
    if ctx.listener.has_tray is None:
        message = "Owl is running without a window. Quit it, then open it again."
        raise OwlError(message, remedy=remedies.QUIT_APP)
    ctx.steps.after_commit(ctx.listener.window_requested)


@handler
async def get_disk_use(ctx: Context, command: GetDiskUse) -> DiskUse:
    project_id = ctx.ledger.project_named(command.name).id
    jobs = ctx.store.jobs_with_files(project_id, ctx.now() - ctx.settings.keep_logs)
    works = [work for job in jobs if (work := work_of(ctx, job))]
    return await ctx.steps.elsewhere(partial(ctx.workshop.disk_use, project_id, works))
