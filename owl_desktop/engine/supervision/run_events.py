"""Records what Runs report, up to and including their end."""

import threading
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.app import Notice
from owl_desktop.core import idleness, lifecycle, usage
from owl_desktop.core.accounts import Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause, Ending, Phase, Run
from owl_desktop.engine.context import Context
from owl_desktop.engine.monitoring import health
from owl_desktop.engine.steps import explained
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.orders import (
    PhaseBegan,
    ProcessesStarted,
    RunEnded,
    RunEvent,
    UsageSeen,
    WorkspaceChanged,
)

_DISTRUST_SECONDS = 3600


class RunReporter:
    """Carries one Run's events from its thread to the scheduler thread."""

    def __init__(self, ctx: Context, run_id: int) -> None:
        self._ctx = ctx
        self._run_id = run_id

    def tell(self, event: RunEvent) -> None:
        self._ctx.mailbox.post(partial(self._take, event))

    def record(self, event: RunEvent) -> None:
        taken = threading.Event()
        errors: list[OwlError | None] = []

        def take() -> None:
            errors.append(self._take(event))
            taken.set()

        self._ctx.mailbox.post(take)
        taken.wait()
        if errors[0]:
            raise errors[0]

    def _take(self, event: RunEvent) -> OwlError | None:
        ctx = self._ctx
        if isinstance(event, RunEnded) and (handle := ctx.handles.pop(self._run_id, None)):
            ctx.steps.run(lambda: ctx.steps.elsewhere(handle.join))
        try:
            ctx.steps.run(partial(_apply, ctx, self._run_id, event))
        except Exception as error:
            if isinstance(event, RunEnded):
                ctx.unsaved.append(partial(self._take, event))
            return explained(error)
        return None


def _apply(ctx: Context, run_id: int, event: RunEvent) -> None:
    run = ctx.ledger.runs[run_id]
    match event:
        case WorkspaceChanged(workspace):
            change_job(ctx, replace(ctx.ledger.job(run.job_id), workspace=workspace))
        case ProcessesStarted(mark):
            ctx.ledger.save_run(replace(run, processes=mark))
        case PhaseBegan(phase):
            _begin_phase(ctx, run, phase)
        case UsageSeen():
            _count_usage(ctx, run, event)
        case RunEnded(ending):
            end_run(ctx, run, ending)


def _begin_phase(ctx: Context, run: Run, phase: Phase) -> None:
    ctx.ledger.save_run(replace(run, phase=phase))
    if phase is Phase.AGENT:  # so the setup works
        status = ctx.ledger.project_status[run.project_id]
        health.update_project(ctx, run.project_id, replace(status, setup_failed_for=()))


def _count_usage(ctx: Context, run: Run, seen: UsageSeen) -> None:
    now, status = ctx.now(), ctx.ledger.account_status[run.account_id]
    before = {reading.window: reading.percent for reading in usage.live_readings(status, now)}
    rise = {r.window: max(0, r.percent - before.get(r.window, r.percent)) for r in seen.readings}
    usd = run.usd if seen.usd is None else max(run.usd, seen.usd)
    status = usage.with_readings(status, seen.readings)
    status = usage.with_spending(status, usd - run.usd, now, ctx.clock.zone())
    health.update_account(ctx, run.account_id, status)
    ctx.ledger.save_run(
        replace(
            run,
            usd=usd,
            five_hour_percent=run.five_hour_percent + rise.get(Window.FIVE_HOUR, 0),
            weekly_percent=run.weekly_percent + rise.get(Window.WEEKLY, 0),
        )
    )


def end_run(ctx: Context, run: Run, ending: Ending) -> None:
    ledger, now = ctx.ledger, ctx.now()
    ending = usage.excused_by_ceiling(ctx.world(), run, ending, now)
    ledger.save_run(replace(run, ended_at=now, ending=ending, freeze=None))
    job = lifecycle.after_run(ledger.job(run.job_id), ending, now)
    change_job(ctx, job, f"Run {run.number} {ending.cause.outcome}: {ending.detail}")
    status = usage.after_ending(ledger.account_status[run.account_id], ending, now)
    health.update_account(ctx, run.account_id, status)
    _learn_from(ctx, run, ending)
    ctx.steps.after_commit(partial(_release_waiters, ctx, run.id))


def _release_waiters(ctx: Context, run_id: int) -> None:
    if ended := ctx.run_ends.pop(run_id, None):
        ended.settle(None)


def _learn_from(ctx: Context, run: Run, ending: Ending) -> None:
    """Keeps the next Job from running into the same thing."""
    ledger = ctx.ledger
    if idleness.was_short_break(ending):
        ledger.set_mode(replace(ledger.mode, after_short_break=True))
    elif ending.cause is Cause.SETUP_FAILED:
        project = ledger.project_status[run.project_id]
        failed_for = tuple({*project.setup_failed_for, run.job_id})
        project = replace(project, setup_failed_for=failed_for, setup_failure=ending.detail)
        health.update_project(ctx, run.project_id, project)
    elif ending.cause is Cause.AGENT_MISSING:
        account = ledger.account_status[run.account_id]
        tool = replace(account.tool, problem=ending.detail)
        health.update_account(ctx, run.account_id, replace(account, tool=tool))
        ctx.distrusted_until[run.account_id] = ctx.now() + _DISTRUST_SECONDS
    elif ending.cause is Cause.DISK_FULL:
        body = "Work carries on when there is room. Accepting or dropping Jobs frees some."
        ctx.notify(Notice(kind="disk", title="The disk is full", body=body))
