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
        self._stopped = threading.Event()
        self._stopping = threading.Lock()
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="owl-scripted-user")

    def start(self, idle_after: float, on_change: Callable[[Machine], None]) -> None:
        self._idle_after, self._on_change = idle_after, on_change
        self.come_back()

    def set_idle_after(self, seconds: float) -> None:
        self._idle_after = seconds

    def refresh(self) -> None:
        """Every change has been reported already."""

    def stop(self) -> None:
        with self._stopping:
            self._stopped.set()
        self._thread.shutdown()

    def come_back(self) -> None:
        self._report(Machine(presence=Presence.HERE), delay_seconds=0)

    def walk_away(self) -> None:
        self._report(Machine(presence=Presence.AWAY, last_input_at=time.time()), self._idle_after)

    def _report(self, machine: Machine, delay_seconds: float) -> None:
        def report() -> None:
            if not self._stopped.wait(delay_seconds):
                self._on_change(machine)

        with self._stopping:
            if not self._stopped.is_set():
                self._thread.submit(report)
