"""Starts, freezes, thaws and stops Runs and Inspections."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from owl_desktop.core import carrying_out
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.inspections.results import history_line
from owl_desktop.core.plan import Start, Stop
from owl_desktop.core.runs import Cause, Ending, Execution, Freeze, Launch, Run
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.monitoring.health import AccountHealth
from owl_desktop.engine.steps import Promise, explained
from owl_desktop.engine.supervision.orders import inspection_order, order_for
from owl_desktop.engine.supervision.run_events import RunRecorder, RunReporter
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.orders import Reporter, RunEnded, RunEvent, RunHandle

_STARTED_BY = {Launch.IDLE: "", Launch.SHIFT: " in a Shift", Launch.USER: " by you"}


class RunControl:
    """Owns the work in flight: the handle of each, and the commands that wait for its end."""

    def __init__(self, ctx: BaseContext, health: AccountHealth) -> None:
        self._ctx = ctx
        self._recorder = RunRecorder(ctx, health)
        self._handles: dict[int, RunHandle] = {}
        self._ends: dict[int, Promise[None]] = {}

    @property
    def handles(self) -> Mapping[int, RunHandle]:
        return self._handles

    def start(self, decision: Start) -> Run:
        ctx, ledger = self._ctx, self._ctx.ledger
        job, run = carrying_out.begin(decision, ctx.now())
        run = ledger.add_run(run)
        focus = f", put ahead of #{run.ahead_of} by Focus" if run.ahead_of else ""
        change_job(ctx, job, f"Run {run.number} started{_STARTED_BY[run.launch]}{focus}")
        ledger.set_mode(carrying_out.mode_after_start(ledger.mode, run.launch))
        launch = partial(ctx.workshop.launch, order_for(ctx, run))
        ctx.steps.after_commit(partial(self._launch, run.id, launch))
        return run

    def inspect(self, inspection: Inspection) -> None:
        """Starts an Inspection that the plan has given a slot."""
        ctx, ledger = self._ctx, self._ctx.ledger
        inspection = carrying_out.begin_inspection(inspection, ctx.now())
        if inspection.id:
            ledger.save_run(inspection)
        else:
            inspection = ledger.add_inspection(inspection)
        if inspection.job_id is not None:
            change_job(ctx, ledger.job(inspection.job_id), history_line(inspection))
        ledger.set_mode(carrying_out.mode_after_inspection_start(ledger.mode, inspection))
        launch = partial(ctx.workshop.inspect, inspection_order(ctx, inspection))
        ctx.steps.after_commit(partial(self._launch, inspection.id, launch))

    def _launch(self, run_id: int, launch: Callable[[Reporter], RunHandle]) -> None:
        reporter = self.reporter(run_id)
        try:
            self._handles[run_id] = launch(reporter)
        except Exception as error:
            reporter.tell(RunEnded(Ending(Cause.OWL_ERROR, explained(error).message)))

    def set_freeze(self, run: Execution, freeze: Freeze | None) -> None:
        """Freezes or thaws. The processes are told first, so that neither waits for the disk."""
        if handle := self._handles.get(run.id):
            (handle.freeze if freeze else handle.thaw)()
        freeze = self._recorder.with_ports(run.id, freeze)
        self._ctx.ledger.save_run(carrying_out.with_freeze(run, freeze, self._ctx.now()))

    def stop(self, run: Execution, decision: Stop) -> None:
        if handle := self._handles.get(run.id):
            handle.end(decision.cause, decision.detail)
        elif isinstance(run, Inspection) and run.waiting:
            end = RunEnded(Ending(decision.cause, decision.detail))
            self._ctx.steps.after_commit(partial(self.reporter(run.id).tell, end))
        self._ctx.ledger.save_run(replace(run, stopping=run.stopping or decision.cause))

    async def stop_and_wait(self, run: Execution, decision: Stop) -> None:
        self.stop(run, decision)
        await self.ended(run.id)

    def stop_for_quit(self) -> None:
        for handle in self._handles.values():
            handle.end(Cause.QUIT, "Owl quit")
        for inspection in self._ctx.ledger.inspections.values():
            if inspection.waiting:
                self.reporter(inspection.id).tell(RunEnded(Ending(Cause.QUIT, "Owl quit")))

    async def ended(self, run_id: int) -> None:
        """Returns once the end of the Run or Inspection is saved."""
        if self._ctx.ledger.execution(run_id):
            await self.end_of(run_id)

    def end_of(self, run_id: int) -> Promise[None]:
        if self._ctx.ledger.execution(run_id):
            return self._ends.setdefault(run_id, Promise())
        over: Promise[None] = Promise()
        over.settle(None)
        return over

    def follow_clock_jump(self, seconds: float) -> None:
        """Moves the marks that waits are counted from, so that no wait ends early or late."""
        ledger = self._ctx.ledger
        for run in ledger.executions:
            freeze = run.freeze and replace(run.freeze, since=run.freeze.since + seconds)
            ledger.save_run(replace(run, started_at=run.started_at + seconds, freeze=freeze))

    def freeze_after_sleep(self, seconds: float) -> None:
        for run in self._ctx.ledger.executions:
            if not run.freeze and not run.stopping:
                self.set_freeze(run, Freeze(Cause.SLEPT, self._ctx.now() - seconds))

    def reporter(self, run_id: int) -> RunReporter:
        return RunReporter(self._ctx.mailbox, partial(self._take, run_id))

    def _take(self, run_id: int, event: RunEvent) -> OwlError | None:
        """Saves an event. The end of a Run is tried again until the disk takes it."""
        steps, is_end = self._ctx.steps, isinstance(event, RunEnded)
        if is_end and (handle := self._handles.pop(run_id, None)):
            steps.run(lambda: steps.elsewhere(handle.join))
        try:
            steps.run(partial(self._recorder.apply, run_id, event))
        except Exception as error:
            if is_end:
                steps.retry_later(partial(self._take, run_id, event))
            return explained(error)
        if is_end and (ended := self._ends.pop(run_id, None)):
            ended.settle(None)
        return None
