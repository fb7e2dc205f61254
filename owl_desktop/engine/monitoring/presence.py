"""Follows the user's comings and goings, the power, sleep, and jumps of the clock."""

from msgspec.structs import replace

from owl_desktop.control.app import Notice
from owl_desktop.core.history import SpellKind
from owl_desktop.core.idleness import lacks_power
from owl_desktop.core.jobs import AWAITING_DECISION
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.runs import Cause, Freeze
from owl_desktop.engine.context import Context
from owl_desktop.engine.monitoring.report import report_since
from owl_desktop.engine.supervision import run_control

_NOTICEABLE_SECONDS = 5


class Vigil:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._clocks = self._read_clocks()
        self._woke_at = 0.0
        self._left_at: float | None = None
        self._lacked_power: bool | None = None

    def _read_clocks(self) -> tuple[float, float, float]:
        clock = self._ctx.clock
        return clock.now(), clock.elapsed(), clock.awake()

    def check_clocks(self) -> None:
        """Sleep and jumps show as gaps between the three clocks."""
        before, self._clocks = self._clocks, self._read_clocks()
        wall, elapsed, awake = (new - old for new, old in zip(self._clocks, before, strict=True))
        if abs(wall - elapsed) > _NOTICEABLE_SECONDS:
            self._jumped(wall - elapsed)
        if elapsed - awake > _NOTICEABLE_SECONDS:
            self._slept(elapsed - awake)

    def _jumped(self, seconds: float) -> None:
        """Moves the marks that waits are counted from, so that no wait ends early or late."""
        ctx = self._ctx
        ctx.machine = replace(ctx.machine, last_input_at=ctx.machine.last_input_at + seconds)
        self._woke_at += seconds
        for run in list(ctx.ledger.runs.values()):
            freeze = run.freeze and replace(run.freeze, since=run.freeze.since + seconds)
            ctx.ledger.save_run(replace(run, started_at=run.started_at + seconds, freeze=freeze))

    def _slept(self, seconds: float) -> None:
        ctx = self._ctx
        self._woke_at = now = ctx.now()
        ctx.machine = replace(ctx.machine, last_input_at=now)
        for run in list(ctx.ledger.runs.values()):
            if not run.freeze and not run.stopping:
                run_control.set_freeze(ctx, run, Freeze(Cause.SLEPT, now - seconds))
        ctx.store.begin_spell(SpellKind.ASLEEP, now - seconds)
        ctx.store.end_spell(SpellKind.ASLEEP, now)

    def observe(self, machine: Machine) -> None:
        ctx = self._ctx
        ctx.machine = replace(machine, last_input_at=max(machine.last_input_at, self._woke_at))
        if not ctx.serving:
            return
        if machine.presence is Presence.AWAY and self._left_at is None:
            self._left_at = machine.last_input_at
        elif machine.presence is Presence.HERE and self._left_at is not None:
            left_at, self._left_at = self._left_at, None
            self._welcome_back(left_at)
        if (lacks := lacks_power(ctx.world())) != self._lacked_power:
            self._lacked_power = lacks
            record = ctx.store.begin_spell if lacks else ctx.store.end_spell
            record(SpellKind.ON_BATTERY, ctx.now())

    def _welcome_back(self, left_at: float) -> None:
        """One notice for all that was sent to an empty room."""
        report = report_since(self._ctx, left_at, list_jobs=False)
        needs_decision = any(state in report.counts for state in AWAITING_DECISION)
        if needs_decision or (report.waiting and report.lost_time):
            lost = ", ".join(each.text for each in report.lost_time)
            body = f"{report.headline}.\nTime lost: {lost}." if lost else f"{report.headline}."
            self._ctx.notify(Notice(kind="summary", title="While you were away", body=body))
