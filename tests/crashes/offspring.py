"""Every process that a test's Owl starts, even after Owl has died."""

import ctypes
import os
import time
from contextlib import suppress

import psutil

from tests.support.process_tree import states
from tests.support.waiting import wait_until

_PR_SET_CHILD_SUBREAPER = 36


def _adopt_orphans(wanted):
    assert ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, int(wanted), 0, 0, 0) == 0


class Offspring:
    """Orphans become this process's children, so none can hide and no stranger is counted."""

    def __enter__(self):
        _adopt_orphans(True)
        self.begin()
        return self

    def __exit__(self, *_):
        for process in self._new():
            with suppress(psutil.NoSuchProcess, ChildProcessError):
                if process.status() == psutil.STATUS_ZOMBIE:
                    os.waitpid(process.pid, 0)
        _adopt_orphans(False)

    def begin(self):
        """Leaves out the processes that there are now."""
        self._earlier = set(psutil.Process().children(recursive=True))

    def _new(self):
        return set(psutil.Process().children(recursive=True)) - self._earlier

    def alive(self):
        """Those that are stopped too."""
        return [each for each in self._new() if states([each])]

    def seconds_until_gone(self):
        began = time.monotonic()
        try:
            wait_until(lambda: not self.alive(), lambda: f"the end of {self.alive()}")
        except AssertionError:
            for process in self.alive():
                process.kill()
            raise
        return time.monotonic() - began
