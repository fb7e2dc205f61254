"""A Run's processes on macOS, which can neither adopt orphans nor follow forks.

A process belongs to the Run if it carries the marker in its environment, or shares a session with
or descends from one that belongs. One that has shed all three escapes.
"""

import os
import sys
from collections.abc import Callable, Iterator

import psutil

from owl_desktop.system.warden_process.wire import MARKER_VARIABLE

assert sys.platform != "win32"


class Tree:
    def __init__(
        self,
        marker: str,
        warden: int | None = None,
        candidates: Callable[[], list[int]] = psutil.pids,
    ) -> None:
        self._marker = marker
        self._warden = warden
        self._candidates = candidates
        # Both by id and start time, so that each environment is read only once.
        self._members: set[psutil.Process] = set()
        self._seen: set[psutil.Process] = set()

    def walk(self) -> Iterator[int]:
        """Oldest first, and so parents first."""
        pids, sessions = {self._warden}, set()
        living = self._living()
        for process, parent, session in living:
            if (
                parent in pids
                or session in sessions
                or process in self._members
                or (process not in self._seen and self._is_marked(process))
            ):
                pids.add(process.pid)
                sessions.add(session)
                self._members.add(process)
                yield process.pid
        self._seen = {process for process, _, _ in living}
        self._members &= self._seen

    def is_empty(self) -> bool:
        return not list(self.walk())

    def _living(self) -> list[tuple[psutil.Process, int, int]]:
        living = []
        for pid in set(self._candidates()) - {os.getpid()}:
            try:
                process = psutil.Process(pid)
                if process.uids().real == os.getuid() and process.status() != psutil.STATUS_ZOMBIE:
                    process.create_time()  # remembered from here on
                    living.append((process, process.ppid(), os.getsid(pid)))
            except (psutil.Error, OSError):
                continue
        return sorted(living, key=lambda each: (each[0].create_time(), each[0].pid))

    def _is_marked(self, process: psutil.Process) -> bool:
        try:
            return process.environ().get(MARKER_VARIABLE) == self._marker
        except (psutil.Error, OSError):
            return False
