"""Records what Runs and Inspections report, up to and including their end."""

import threading
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.app import Notice
from owl_desktop.core import carrying_out, lifecycle, usage
from owl_desktop.core.accounts import Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evening.asking import after_asking
from owl_desktop.core.inspections.records import AskFirst, AskReviewer, Inspection, Rehearse
from owl_desktop.core.inspections.results import after_inspection, after_rehearsal, history_line
from owl_desktop.core.jobs import FINISHED
from owl_desktop.core.landing.accepted_rivals import with_rehearsal
from owl_desktop.core.opinions import mending
from owl_desktop.core.runs import Cause, Ending, Freeze, Phase, Run, with_result
from owl_desktop.core.text import first_line
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.monitoring.health import AccountHealth, update_project
from owl_desktop.engine.steps import Mailbox
from owl_desktop.engine.supervision.opinions import record_opinion
from owl_desktop.engine.transitions import change_job, has_dropped_parent, update_rivals
from owl_desktop.runs.orders import (
    CommandBegan,
    ConversationBegan,
    KitGiven,
    PhaseBegan,
    PortsHeld,
    ProcessesStarted,
    RunEnded,
    RunEvent,
    StageFinished,
    UsageSeen,
    WorkspaceChanged,
)


class RunReporter:
    """Carries one Run's events from its thread to the scheduler thread."""

    def __init__(self, mailbox: Mailbox, take: Callable[[RunEvent], OwlError | None]) -> None:
        self._mailbox = mailbox
        self._take = take

    def tell(self, event: RunEvent) -> None:
        self._mailbox.post(partial(self._take, event))

    def record(self, event: RunEvent) -> None:
        taken = threading.Event()
        errors: list[OwlError | None] = []

        def take() -> None:
            errors.append(self._take(event))
            taken.set()

        self._mailbox.post(take)
        taken.wait()
        if errors[0]:
            raise errors[0]


class RunRecorder:
    """Stores an event, with all that follows for the Job, its Account and its Project."""

    def __init__(self, ctx: BaseContext, health: AccountHealth) -> None:
        self._ctx = ctx
        self._ledger = ctx.ledger
        self._health = health
        # The idle source's thread freezes a Run, so its ports can come before its freeze is stored.
        self._ports: dict[int, tuple[int, ...]] = {}

    def with_ports(self, run_id: int, freeze: Freeze | None) -> Freeze | None:
        return freeze and replace(freeze, ports=self._ports.get(run_id, ()))

    def apply(self, run_id: int, event: RunEvent) -> None:
        run = self._ledger.execution(run_id)
        if run is not None:  # an Inspection that never had a slot can be ended twice
            self._apply(run_id, run, event)

    def _apply(self, run_id: int, run: Run | Inspection, event: RunEvent) -> None:
        match event:
            case WorkspaceChanged(workspace) if run.job_id is not None:
                change_job(self._ctx, replace(self._ledger.job(run.job_id), workspace=workspace))
            case ProcessesStarted(mark):
                self._ledger.save_run(replace(run, processes=mark))
            case PhaseBegan(phase):
                self._begin_phase(run, phase)
            case CommandBegan(command) if isinstance(run, Inspection):
                self._ledger.save_run(replace(run, command=command))
            case StageFinished(result):
                self._ledger.save_run(replace(run, stages=with_result(run.stages, result)))
            case UsageSeen() if run.account_id is not None:
                self._count_usage(run, run.account_id, event)
            case KitGiven() | ConversationBegan() if isinstance(run, Run):
                self._note_start(run, event)
            case PortsHeld(ports):
                self._ports[run_id] = ports
                self._ledger.save_run(replace(run, freeze=self.with_ports(run_id, run.freeze)))
            case RunEnded(ending):
                self._ports.pop(run_id, None)
                self._end_either(run, ending)

    def _note_start(self, run: Run, event: KitGiven | ConversationBegan) -> None:
        if isinstance(event, KitGiven):
            self._ledger.save_run(replace(run, given=event.items))
        else:
            self._ledger.save_run(replace(run, conversation=event.conversation))
            change_job(self._ctx, replace(self._ledger.job(run.job_id), has_conversation=True))

    def _end_either(self, run: Run | Inspection, ending: Ending) -> None:
        if isinstance(run, Run):
            self._end(run, ending)
        else:
            self._end_inspection(run, ending)

    def _begin_phase(self, run: Run | Inspection, phase: Phase) -> None:
        self._ledger.save_run(replace(run, phase=phase))
        if phase is Phase.AGENT and isinstance(run, Run):  # so the setup works
            status = self._ledger.project_status[run.project_id]
            update_project(self._ctx, run.project_id, replace(status, setup_failed_for=()))

    def _count_usage(self, run: Run | Inspection, account_id: int, seen: UsageSeen) -> None:
        now, status = self._ctx.now(), self._ledger.account_status[account_id]
        before = {reading.window: reading.percent for reading in usage.live_readings(status, now)}
        rise = {
            each.window: max(0, each.percent - before.get(each.window, each.percent))
            for each in seen.readings
        }
        usd = run.usd if seen.usd is None else max(run.usd, seen.usd)
        status = replace(status, billing=seen.billing or status.billing)
        status = usage.with_readings(status, seen.readings)
        status = usage.with_spending(status, usd - run.usd, now, self._ctx.clock.zone())
        self._health.update(account_id, status)
        self._ledger.save_run(
            replace(
                run,
                usd=usd,
                five_hour_percent=run.five_hour_percent + rise.get(Window.FIVE_HOUR, 0),
                weekly_percent=run.weekly_percent + rise.get(Window.WEEKLY, 0),
            )
        )

    def _end(self, run: Run, ending: Ending) -> None:
        ctx, ledger, now = self._ctx, self._ledger, self._ctx.now()
        ending = usage.excused_by_ceiling(ctx.stored_world(), run, ending, now)
        ending = mending.as_stored(ledger.job(run.job_id), ending)
        ledger.save_run(replace(run, ended_at=now, ending=ending, freeze=None, stages=()))
        job = lifecycle.after_run(ledger.job(run.job_id), ending, now)
        change_job(ctx, job, f"Run {run.number} {ending.cause.outcome}: {ending.detail}")
        status = usage.after_run(ledger.account_status[run.account_id], job, run, ending, now)
        self._health.update(run.account_id, status)
        self._learn_from(run, ending)

    def _save_rehearsed(self, ending: Ending) -> None:
        jobs = [with_rehearsal(self._ledger.job(job_id), each) for job_id, each in ending.rehearsed]
        for job in jobs:
            if job.state not in FINISHED:
                change_job(self._ctx, job)
        for job in jobs:  # one may have been accepted while the checks ran
            update_rivals(self._ctx, job)

    def _end_inspection(self, inspection: Inspection, ending: Ending) -> None:
        ctx, now = self._ctx, self._ctx.now()
        ending = usage.excused_by_ceiling(ctx.stored_world(), inspection, ending, now)
        stored = replace(ending, rehearsed=(), critique=None)  # the Jobs keep that
        self._ledger.save_run(replace(inspection, ended_at=now, ending=stored, freeze=None))
        self._save_rehearsed(ending)
        if isinstance(inspection.goal, Rehearse):
            status = self._ledger.project_status[inspection.project_id]
            status = after_rehearsal(status, inspection.goal, ending, now)
            self._ledger.set_project_status(inspection.project_id, status)
        if isinstance(inspection.goal, AskFirst) and inspection.job_id is not None:
            job, prompt = self._ledger.job(inspection.job_id), ctx.store.prompt(inspection.job_id)
            job = after_asking(job, inspection.goal, prompt, ending)
            change_job(ctx, job, history_line(inspection, ending))
        elif isinstance(inspection.goal, AskReviewer):
            record_opinion(ctx, inspection, inspection.goal, ending)
        elif inspection.job_id is not None:
            job = self._ledger.job(inspection.job_id)
            is_adrift = has_dropped_parent(ctx, job)
            job = after_inspection(job, inspection, ending, now, parent_dropped=is_adrift)
            change_job(ctx, job, history_line(inspection, ending))
        if ending.cause is Cause.SANDBOX_FAILED:
            self._hold_for_sandbox(inspection.project_id, ending)
        if (account_id := inspection.account_id) is not None:
            held = self._ledger.account_status[account_id]
            held = usage.after_run(held, inspection, inspection, ending, now)
            self._health.update(account_id, held)
            if ending.cause is Cause.AGENT_MISSING:
                self._health.tool_failed(account_id, ending.detail)

    def _hold_for_sandbox(self, project_id: int, ending: Ending) -> None:
        status, failure = self._ledger.project_status[project_id], first_line(ending.detail)
        update_project(self._ctx, project_id, replace(status, sandbox_failure=failure))

    def _learn_from(self, run: Run, ending: Ending) -> None:
        """Keeps the next Job from running into the same thing."""
        ledger = self._ledger
        ledger.set_mode(carrying_out.mode_after_ending(ledger.mode, ending))
        if ending.cause is Cause.SETUP_FAILED:
            project = ledger.project_status[run.project_id]
            failed_for = tuple({*project.setup_failed_for, run.job_id})
            project = replace(project, setup_failed_for=failed_for, setup_failure=ending.detail)
            update_project(self._ctx, run.project_id, project)
        elif ending.cause is Cause.SANDBOX_FAILED:
            self._hold_for_sandbox(run.project_id, ending)
        elif ending.cause is Cause.AGENT_MISSING:
            self._health.tool_failed(run.account_id, ending.detail)
        elif ending.cause is Cause.DISK_FULL:
            body = "Work carries on when there is room. Accepting or dropping Jobs frees some."
            self._ctx.notify(Notice(kind="disk", title="The disk is full", body=body))
