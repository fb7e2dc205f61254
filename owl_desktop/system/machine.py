"""Watches whether the user is here, the mains are connected, and a call or video is on."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from typing import Any, Protocol

from msgspec.structs import replace

from owl_desktop.core.machine import Machine, Presence
from owl_desktop.system.bell import Bell
from owl_desktop.system.clock import Clock, SystemClock
from owl_desktop.system.idle import open_idle_source
from owl_desktop.system.idle.source import IdleSource

if sys.platform == "win32":
    from owl_desktop.system.windows.power import PowerEvents, on_power, screen_held
elif sys.platform == "darwin":
    from owl_desktop.system.macos.power import PowerEvents, on_power, screen_held
else:
    from owl_desktop.system.linux.inhibitors import screen_held
    from owl_desktop.system.linux.power import PowerEvents, on_power

_log = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS, _SLOWEST_RETRY_SECONDS = 0.25, 30.0
_SHORTEST_SLEEP_SECONDS = 2.0
_SAME_INPUT_SECONDS = 1.0  # two readings of one input differ by the time that they took
_JOIN_SECONDS = 3.0  # a hung display server must not keep Owl from quitting
_ADVICE = "Start Owl from inside your desktop session, or use a Shift."


class MachineWatcher(Protocol):
    def start(self, idle_after: float, on_change: Callable[[Machine], None]) -> None:
        """`on_change` is called on a thread of the watcher's, one call at a time.

        It is called once at the start, on every change, and after a wake from sleep.
        """

    def set_idle_after(self, seconds: float) -> None: ...

    def refresh(self) -> None:
        """Has everything read again, soon. Never blocks."""

    def stop(self) -> None:
        """No call of `on_change` comes after it."""


class SystemMachineWatcher:
    """Input has a thread to itself, so that no slow answer on power can delay a freeze."""

    def __init__(self, clock: Clock | None = None) -> None:
        self._clock = clock or SystemClock()
        self._idle_after = 0.0
        self._on_change: Callable[[Machine], None] = lambda _: None
        self._watching = False
        self._threads: dict[threading.Thread, Bell] = {}
        self._publishing = threading.RLock()
        self._reading_conditions = threading.Lock()
        self._machine = Machine()
        self._first_read = False
        self._slept_seconds = self._clock.elapsed() - self._clock.awake()
        self._woke_at = float("-inf")

    def start(self, idle_after: float, on_change: Callable[[Machine], None]) -> None:
        self._idle_after, self._on_change, self._watching = idle_after, on_change, True
        for name, watch in (("owl-input", self._watch_input), ("owl-power", self._watch_power)):
            bell = Bell()
            self._threads[threading.Thread(None, watch, name, (bell,), daemon=True)] = bell
        for thread in self._threads:
            thread.start()

    def set_idle_after(self, seconds: float) -> None:
        self._idle_after = seconds
        self.refresh()

    def refresh(self) -> None:
        for bell in self._threads.values():
            bell.ring()

    def stop(self) -> None:
        with self._publishing:
            self._watching = False
        self.refresh()
        for thread in self._threads:
            thread.join(_JOIN_SECONDS)

    def _watch_power(self, bell: Bell) -> None:
        with closing(bell), closing(PowerEvents(self.refresh)) as events:
            while self._watching:
                self._read_conditions()
                events.wait(bell)

    def _read_conditions(self) -> None:
        with self._reading_conditions:
            self._publish(on_power=on_power())
            self._publish(screen_held=screen_held())

    def _watch_input(self, bell: Bell) -> None:
        retry_seconds = _FIRST_RETRY_SECONDS
        with closing(bell):
            self._read_conditions()
            while self._watching:
                idle_after = self._idle_after
                try:
                    with closing(open_idle_source(idle_after)) as source:
                        while self._watching and self._idle_after == idle_after:
                            source.wait(bell, self._read_presence(source, idle_after))
                            retry_seconds = _FIRST_RETRY_SECONDS
                except Exception as error:  # whatever went wrong, Owl must not think it is idle
                    if not isinstance(error, OSError):
                        _log.exception("The idle source failed")
                    problem, woke = f"{error} {_ADVICE}", self._notice_wake()
                    self._publish_presence(Presence.UNKNOWN, problem=problem, always=woke)
                    bell.wait(retry_seconds)
                    retry_seconds = min(retry_seconds * 2, _SLOWEST_RETRY_SECONDS)

    def _read_presence(self, source: IdleSource, idle_after: float) -> float | None:
        """Returns how soon to read again even if the source has no news."""
        woke = self._notice_wake()
        since_wake = self._clock.awake() - self._woke_at
        idle_seconds = min(source.idle_for(), since_wake)
        if idle_seconds >= idle_after and self._machine.presence is not Presence.AWAY:
            self._read_conditions()  # a call may have begun since the last refresh
            idle_seconds = min(source.idle_for(), since_wake)
        if idle_seconds < idle_after:
            self._publish_presence(Presence.HERE, always=woke)
        else:
            self._publish_presence(Presence.AWAY, last_input_at=self._clock.now() - idle_seconds)
        return idle_after - since_wake if since_wake < idle_after else None

    def _notice_wake(self) -> bool:
        before, self._slept_seconds = (
            self._slept_seconds,
            self._clock.elapsed() - self._clock.awake(),
        )
        if woke := self._slept_seconds - before > _SHORTEST_SLEEP_SECONDS:
            self._woke_at = self._clock.awake()
        return woke

    def _publish_presence(
        self, presence: Presence, last_input_at: float = 0, problem: str = "", always: bool = False
    ) -> None:
        with self._publishing:
            if abs(last_input_at - self._machine.last_input_at) < _SAME_INPUT_SECONDS:
                last_input_at = self._machine.last_input_at
            always = always or not self._first_read
            self._first_read = True
            self._publish(
                always, presence=presence, last_input_at=last_input_at, idle_problem=problem
            )

    def _publish(self, always: bool = False, **changes: Any) -> None:
        with self._publishing:
            before, self._machine = self._machine, replace(self._machine, **changes)
            if self._watching and self._first_read and (always or self._machine != before):
                try:
                    self._on_change(self._machine)
                except Exception:  # the next return of the user must still be noticed
                    _log.exception("A change of the machine was not handled")


def read_machine(idle_after: float) -> Machine:
    """What a watcher would first report. Wayland counts idleness only from then."""
    machine = Machine(on_power=on_power(), screen_held=screen_held())
    try:
        with closing(open_idle_source(idle_after)) as source:
            idle_seconds = source.idle_for()
    except OSError as error:
        return replace(machine, idle_problem=f"{error} {_ADVICE}")
    if idle_seconds < idle_after:
        return replace(machine, presence=Presence.HERE)
    return replace(
        machine, presence=Presence.AWAY, last_input_at=SystemClock().now() - idle_seconds
    )


def idle_source_name() -> str | None:
    """The source that a watcher would use, if any."""
    try:
        with closing(open_idle_source(idle_after=60)) as source:
            return source.name
    except OSError:
        return None
