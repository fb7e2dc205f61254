"""The Scheduler: plain Python, given its clock and its workshop, and turned by a host."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from owl_desktop.control.app import Notice
from owl_desktop.control.command import Command
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.carrying_out import without_shifts
from owl_desktop.core.errors import OwlError
from owl_desktop.core.history import SpellKind
from owl_desktop.core.machine import Machine
from owl_desktop.core.plan import Plan, plan
from owl_desktop.engine.context import Context, Ports
from owl_desktop.engine.dispatch import Dispatcher, Respond
from owl_desktop.engine.monitoring import cleanup, heartbeat
from owl_desktop.engine.monitoring.report import welcome_back
from owl_desktop.engine.steps import Task, explained
from owl_desktop.engine.supervision.instant_freeze import InstantFreeze
from owl_desktop.engine.supervision.recovery import recover
from owl_desktop.engine.transitions import fire_routine
from owl_desktop.store.store import Store

_log = logging.getLogger(__name__)

_COLLECT_EVERY_SECONDS = 6 * 3600
_MESSAGES_PER_TURN = 200  # so that a flood of them cannot keep a pass from happening


class Scheduler:
    """`submit`, `machine_changed` and `shut_down` are for any thread; `turn` is for one."""

    def __init__(self, store: Store, ports: Ports, *, serving: bool = True) -> None:
        """Unless `serving`, it answers commands but starts nothing from the queue."""
        self._ctx = ctx = Context(store, ports, serving=serving)
        self.mailbox = ctx.mailbox
        self._dispatcher = Dispatcher(ctx)
        self._instant_freeze = InstantFreeze()
        self._early: list[Callable[[], None]] | None = []  # commands sent before recovery is over
        self._chores: set[str] = set()
        self._has_looked = False  # at tools, folders and disk, since the last pass
        self._machine_changed = False
        self._told_of_save_failure = False
        self._safety_pass_at = ctx.clock.awake()
        self._collected_at: float | None = None
        self._attempt(ctx.live_settings.refresh)
        self.mailbox.post(partial(heartbeat.record_time_closed, ctx))
        self._chore(self._start_up)

    @property
    def has_tasks(self) -> bool:
        return bool(self._ctx.steps.tasks) or not self.mailbox.is_empty

    @property
    def is_stopped(self) -> bool:
        """After `shut_down`: no Run or task is left, and the database can be closed."""
        return self._ctx.closing and not self._ctx.runs.handles and not self.has_tasks

    def snapshot(self) -> Snapshot:
        return self._ctx.snapshot(lasting=True)

    def submit(self, command: Command[Any], respond: Respond, request_id: str = "") -> None:
        """`respond` is called on the scheduler thread, after the command's commit."""
        self.mailbox.post(partial(self._dispatch, command, request_id, respond))

    def machine_changed(self, machine: Machine) -> None:
        self._instant_freeze.react(machine, self._ctx.now())
        self.mailbox.post(partial(self._observe, machine))

    def shut_down(self) -> None:
        self.mailbox.post(self._begin_shutdown)

    def turn(self) -> float:
        """Does all that is due. Returns the seconds until more is, unless a message comes first."""
        ctx = self._ctx
        self._attempt(self._check_clocks)
        self._attempt(ctx.live_settings.refresh)
        for message in self.mailbox.take(_MESSAGES_PER_TURN):
            try:
                message()
            except Exception:
                _log.exception("a message to the Scheduler failed")
        if not ctx.closing and self._seconds_to_safety_pass() <= 0:
            self._safety_pass()
        snapshot, writes = self.snapshot(), ctx.store.writes
        wake_times = [snapshot.plan.wake_at]
        if not ctx.closing and self._early is None:
            self._attempt(partial(self._pass, snapshot.plan))
        if ctx.store.writes != writes:
            snapshot = self.snapshot()
            wake_times.append(snapshot.plan.wake_at)
        self._instant_freeze.arm(snapshot.world, ctx.runs.handles)
        ctx.listener.planned(snapshot)
        self._report_save_failure()
        return self._seconds_to_next_turn(wake_times)

    def _attempt(self, action: Callable[[], object]) -> None:
        """One step. If it fails, the next safety pass brings another try."""
        try:
            self._ctx.steps.run(action)
        except Exception as error:
            _log.warning("%s", explained(error))

    def _chore(self, task: Callable[[], Task[object]]) -> None:
        """Begins the task, unless it is under way."""
        if task.__name__ not in self._chores:
            self._chores.add(task.__name__)
            ending = self._ctx.steps.spawn(task())
            ending.when_settled(partial(self._chores.remove, task.__name__))

    async def _start_up(self) -> None:
        ctx = self._ctx
        try:
            await recover(ctx, ctx.runs)
            await ctx.survey.look_around()
            if ctx.survey.unsettled_landings:
                await ctx.survey.look_at_branches()
            if ctx.serving:
                self._chore(self._load_secrets)
                self._chore(self._clean_up)
        finally:
            early, self._early = self._early or [], None
            for dispatch in early:
                self.mailbox.post(dispatch)

    async def _load_secrets(self) -> None:
        """Now, while the user is there to unlock the keyring, rather than at night."""
        ctx = self._ctx
        for account in ctx.ledger.live_accounts:
            if account.sign_in.has_secret and not ctx.closing:
                try:
                    await ctx.steps.elsewhere(partial(ctx.workshop.load_secret, account))
                except OwlError as error:
                    _log.warning("the secret of %s: %s", account.name, error)

    async def _look_around(self) -> None:
        await self._ctx.survey.look_around()
        self._has_looked = True

    async def _clean_up(self) -> None:
        ctx = self._ctx
        await ctx.survey.look_at_branches()
        await ctx.survey.make_room()
        now = ctx.clock.elapsed()
        if self._collected_at is None or now - self._collected_at >= _COLLECT_EVERY_SECONDS:
            self._collected_at = now
            await cleanup.collect(ctx)

    def _dispatch(self, command: Command[Any], request_id: str, respond: Respond) -> None:
        if self._early is None:
            self._dispatcher.dispatch(command, request_id, respond)
        else:
            self._early.append(partial(self._dispatch, command, request_id, respond))

    def _observe(self, machine: Machine) -> None:
        self._machine_changed = True
        if (left_at := self._ctx.presence.observe(machine)) is not None:
            self._attempt(lambda: welcome_back(self._ctx, self._ctx.snapshot(), left_at))
        self._attempt(self._ctx.presence.record_power)

    def _check_clocks(self) -> None:
        ctx = self._ctx
        gaps = ctx.presence.check_clocks()
        if gaps.jumped_seconds:
            ctx.runs.follow_clock_jump(gaps.jumped_seconds)
        if gaps.slept_seconds:
            ctx.runs.freeze_after_sleep(gaps.slept_seconds)
            ctx.presence.record_sleep(gaps.slept_seconds)

    def _seconds_to_safety_pass(self) -> float:
        return self._safety_pass_at + self._ctx.settings.safety_pass - self._ctx.clock.awake()

    def _seconds_to_next_turn(self, wake_times: list[float | None]) -> float:
        if not self.mailbox.is_empty:
            return 0
        if self._ctx.closing:
            return self._ctx.settings.safety_pass
        waits = [moment - self._ctx.now() for moment in wake_times if moment is not None]
        return max(0, min([self._seconds_to_safety_pass(), *waits]))

    def _safety_pass(self) -> None:
        """Finds whatever a signal missed, and tries again whatever could not be saved."""
        ctx = self._ctx
        self._safety_pass_at = ctx.clock.awake()
        if self._early is not None:
            return
        ctx.listener.safety_pass_began()
        self._attempt(ctx.ledger.catch_up)
        ctx.steps.retry()
        self._chore(self._look_around)
        if ctx.serving:
            heartbeat.beat(ctx)
            self._chore(self._clean_up)

    def _pass(self, decided: Plan) -> None:
        ctx = self._ctx
        self._oversee_runs(decided)
        if decided.shifts_over:
            ctx.ledger.set_mode(without_shifts(ctx.ledger.mode, decided.shifts_over))
        if decided.due_routines and ctx.serving:
            for routine in decided.due_routines:
                fire_routine(ctx, routine)
            decided = plan(ctx.world(), ctx.now())
        self._start_runs(decided)

    def _oversee_runs(self, decided: Plan) -> None:
        ctx = self._ctx
        # After an instant freeze, a Run's processes may not be as its record says.
        reassert, self._machine_changed = self._machine_changed, False
        for waiting in decided.world.waiting_work:
            if stop := decided.stops.get(waiting.id):
                ctx.runs.stop(waiting, stop)
        for run in decided.world.executions:
            freeze = decided.freezes.get(run.id)
            if stop := decided.stops.get(run.id):
                ctx.runs.stop(run, stop)
            elif not run.stopping and (reassert or freeze != run.freeze):
                ctx.runs.set_freeze(run, freeze)

    def _start_runs(self, decided: Plan) -> None:
        """Only right after a look around, so that no Job spends a Run on a missing tool."""
        ctx = self._ctx
        has_looked, self._has_looked = self._has_looked, False
        if not (decided.starts or decided.inspections) and decided.probes <= ctx.health.probing:
            return
        if not has_looked:
            if not ctx.steps.save_failure:  # or it would try without end
                self._chore(self._look_around)
            return
        for account_id in decided.probes:
            ctx.health.probe(account_id)
        for inspection in decided.inspections:
            ctx.runs.inspect(inspection)
        for start in decided.starts:
            ctx.runs.start(start)

    def _report_save_failure(self) -> None:
        failure = self._ctx.steps.save_failure
        if failure and not self._told_of_save_failure:
            body = f"{failure.message} Work carries on when it can."
            self._ctx.listener.noticed(Notice(kind="disk", title="Owl cannot save", body=body))
        self._told_of_save_failure = failure is not None

    def _begin_shutdown(self) -> None:
        ctx = self._ctx
        if ctx.closing:
            return
        ctx.begin_closing()
        ctx.runs.stop_for_quit()
        ctx.workshop.close()
        ctx.steps.retry()
        if ctx.serving:
            self._attempt(partial(ctx.store.begin_spell, SpellKind.CLOSED, ctx.now()))
