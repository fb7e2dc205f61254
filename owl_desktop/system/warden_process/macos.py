"""A Run's processes on macOS, which can neither adopt orphans nor follow forks.

A process belongs to the Run if it carries the marker in its environment, descends from one that
belongs, or is in a session that the Run began. One that has shed all three escapes. macOS hides the
environment of its own programs, such as /bin/sh, so those have only the last two.
"""

import os
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

import psutil

from owl_desktop.system.warden_process.wire import MARKER_VARIABLE

assert sys.platform != "win32"


class _Sighting(NamedTuple):
    started_at: float
    pid: int
    parent: int
    session: int
    is_the_users: bool
    process: psutil.Process  # equal to another only by id and start time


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
        self._members: set[psutil.Process] = set()
        self._seen: set[psutil.Process] = set()  # so that each environment is read only once
        self._claimed: int | None = None

    def claim_session(self, command: int) -> None:
        """What the command leaves in its session is the Run's, even if it exits unseen."""
        self._claimed = command

    def walk(self) -> Iterator[int]:
        """Oldest first, and so parents first."""
        living = self._living()
        pids = {self._warden}
        # A session's oldest process speaks for it. An app that the Run opened carries the marker,
        # but it is in launchd's session, with every other app of the user's.
        is_ours: dict[int, bool] = {}
        if self._claimed and all(each.pid != self._claimed for each in living):
            is_ours[self._claimed] = True
        for each in living:
            belongs = each.is_the_users and (
                each.parent in pids
                or is_ours.get(each.session, False)
                or each.process in self._members
                or (each.process not in self._seen and self._is_marked(each.process))
            )
            is_ours.setdefault(each.session, belongs)
            if belongs:
                pids.add(each.pid)
                self._members.add(each.process)
                yield each.pid
        self._seen = {each.process for each in living}
        self._members &= self._seen
        if not any(
            self._claimed in (each.pid, each.session) for each in living if each.pid in pids
        ):
            self._claimed = None  # the id is free for another process to take

    def is_empty(self) -> bool:
        return not list(self.walk())

    def _living(self) -> list[_Sighting]:
        # 0 is the kernel, and to `kill` it means the caller's own group.
        sightings = map(_sight, set(self._candidates()) - {0, os.getpid()})
        return sorted(each for each in sightings if each)

    def _is_marked(self, process: psutil.Process) -> bool:
        try:
            return process.environ().get(MARKER_VARIABLE) == self._marker
        except (psutil.Error, OSError):
            return False


def parent_and_argv(pid: int) -> tuple[int, list[str]]:
    """No arguments if the process is gone."""
    try:
        process = psutil.Process(pid)
        return process.ppid(), process.cmdline()
    except (psutil.Error, OSError):
        return 0, []


def _sight(pid: int) -> _Sighting | None:
    try:
        process = psutil.Process(pid)
        with process.oneshot():
            if process.status() == psutil.STATUS_ZOMBIE:
                return None
            is_the_users = process.uids().real == os.getuid()
            return _Sighting(
                process.create_time(), pid, process.ppid(), os.getsid(pid), is_the_users, process
            )
    except (psutil.Error, OSError):
        return None
