"""Tells whether a process that Owl did not start is still there."""

import sys

from owl_desktop.core.conversations.records import ProcessId

_SAME_START_SECONDS = 1


def identify(pid: int) -> ProcessId | None:
    """`None` if it has ended."""
    import psutil  # here, since most starts of Owl never need it

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        # Linux counts from the boot, whose date moves whenever the clock is set.
        origin = psutil.boot_time() if sys.platform == "linux" else 0
        return ProcessId(pid, process.create_time() - origin)
    except (psutil.Error, ValueError, OverflowError):
        return None


def is_alive(process: ProcessId) -> bool:
    now = identify(process.pid)
    return now is not None and abs(now.started - process.started) <= _SAME_START_SECONDS
