"""Notices idleness, the user's return, the power, sleep, and jumps of the clock.

`system/idle` reads each platform's idle time, and `core/idleness.py` says what it allows.
"""

from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.core.history import SpellKind
from owl_desktop.core.idleness import lacks_power
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.world import World
from owl_desktop.engine.base_context import BaseContext

_NOTICEABLE_SECONDS = 5


class ClockGaps(NamedTuple):
    """What has happened to time since the last look. Zero means that it did not happen."""

    jumped_seconds: float
    slept_seconds: float


class PresenceMonitor:
    """Owns what Owl knows of the machine and of the person at it."""

    def __init__(self, ctx: BaseContext) -> None:
        self._ctx = ctx
        self._machine = Machine()
        self._clocks = self._read_clocks()
        self._woke_at = 0.0
        self._left_at: float | None = None
        self._lacked_power: bool | None = None

    @property
    def machine(self) -> Machine:
        return self._machine

    def _read_clocks(self) -> tuple[float, float, float]:
        clock = self._ctx.clock
        return clock.now(), clock.elapsed(), clock.awake()

    def check_clocks(self) -> ClockGaps:
        """Finds sleep and jumps, which show as gaps between the three clocks."""
        before, self._clocks = self._clocks, self._read_clocks()
        wall, elapsed, awake = (new - old for new, old in zip(self._clocks, before, strict=True))
        jumped = wall - elapsed if abs(wall - elapsed) > _NOTICEABLE_SECONDS else 0
        slept = elapsed - awake if elapsed - awake > _NOTICEABLE_SECONDS else 0
        if jumped:  # so that the wait for idleness ends neither early nor late
            self._set_last_input(self._machine.last_input_at + jumped)
            self._woke_at += jumped
        if slept:
            self._woke_at = self._ctx.now()
            self._set_last_input(self._woke_at)
        return ClockGaps(jumped, slept)

    def record_sleep(self, seconds: float) -> None:
        self._ctx.store.begin_spell(SpellKind.ASLEEP, self._woke_at - seconds)
        self._ctx.store.end_spell(SpellKind.ASLEEP, self._woke_at)

    def _set_last_input(self, moment: float) -> None:
        self._machine = replace(self._machine, last_input_at=moment)

    def observe(self, machine: Machine) -> float | None:
        """Takes a new reading. If the user has just come back, returns when they left."""
        self._machine = replace(machine, last_input_at=max(machine.last_input_at, self._woke_at))
        if not self._ctx.serving:
            return None
        left_at = None
        if machine.presence is Presence.AWAY and self._left_at is None:
            self._left_at = machine.last_input_at
        elif machine.presence is Presence.HERE:
            left_at, self._left_at = self._left_at, None
        return left_at

    def record_power(self) -> None:
        ctx = self._ctx
        lacks = lacks_power(World(settings=ctx.settings, machine=self._machine))
        if ctx.serving and lacks != self._lacked_power:
            self._lacked_power = lacks
            record = ctx.store.begin_spell if lacks else ctx.store.end_spell
            record(SpellKind.ON_BATTERY, ctx.now())
