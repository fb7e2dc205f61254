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
    def __init__(self, marker: str, candidates: Callable[[], list[int]] = psutil.pids) -> None:
        self._marker = marker
        self._candidates = candidates
        self._known: set[psutil.Process] = set()  # compared by id and start time

    def walk(self) -> Iterator[int]:
        """Oldest first, and so parents first."""
        me = os.getpid()
        pids, sessions = set(), set()
        before, self._known = self._known, set()
        for process, parent, session in self._living():
            if process.pid != me and (
                parent in pids
                or session in sessions
                or process in before
                or self._is_marked(process)
                or (parent == me and os.environ.get(MARKER_VARIABLE) == self._marker)
            ):
                pids.add(process.pid)
                sessions.add(session)
                self._known.add(process)
                yield process.pid

    def is_empty(self) -> bool:
        return not list(self.walk())

    def _living(self) -> list[tuple[psutil.Process, int, int]]:
        living = []
        for pid in self._candidates():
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
