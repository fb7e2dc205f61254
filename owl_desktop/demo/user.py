"""The scripted user, who stands in for the keyboard and the mouse."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from owl_desktop.core.machine import Machine, Presence


class ScriptedUser:
    """A `MachineWatcher` that reports what it is told to."""

    def __init__(self) -> None:
        self._idle_after = 0.0
        self._on_change: Callable[[Machine], None] = lambda _: None
        self._is_stopped = False
        self._changed = threading.Condition()
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="owl-scripted-user")

    def start(self, idle_after: float, on_change: Callable[[Machine], None]) -> None:
        self._idle_after, self._on_change = idle_after, on_change
        self.come_back()

    def set_idle_after(self, seconds: float) -> None:
        """It may come after the user has left, and then counts from when they did."""
        with self._changed:
            self._idle_after = seconds
            self._changed.notify()

    def refresh(self) -> None:
        """Every change has been reported already."""

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()
        self._thread.shutdown()

    def come_back(self) -> None:
        self._report(Machine(presence=Presence.HERE), lambda: 0)

    def walk_away(self) -> None:
        away, left_at = Machine(presence=Presence.AWAY, last_input_at=time.time()), time.monotonic()
        self._report(away, lambda: left_at + self._idle_after - time.monotonic())

    def _report(self, machine: Machine, seconds_left: Callable[[], float]) -> None:
        def report() -> None:
            with self._changed:
                while not self._is_stopped and (seconds := seconds_left()) > 0:
                    self._changed.wait(seconds)
            if not self._is_stopped:
                self._on_change(machine)

        with self._changed:
            if not self._is_stopped:
                self._thread.submit(report)
