"""Finds a Run's processes on Linux when there is no warden to ask.

The marker is also written into the limit on file locks, which the kernel no longer enforces. Every
descendant inherits it, even one that empties its environment, and it can be read without looking
into anybody's environment.
"""

import hashlib
import os
import resource
import sys
import time
from contextlib import suppress

from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.warden_process import linux

assert sys.platform == "linux"

_RLIMIT_LOCKS = 10
_STATE_FIELD, _START_FIELD = 0, 19
_SAME_START_SECONDS = 0.5


def mark_process(pid: int, marker: str) -> ProcessMark:
    with suppress(OSError, ValueError):  # a lower hard limit leaves only the id and start time
        _, hard = resource.prlimit(pid, _RLIMIT_LOCKS)
        resource.prlimit(pid, _RLIMIT_LOCKS, (_tag(marker), hard))
    return ProcessMark(pid, _started_at(pid) or 0, marker)


def marked_processes(mark: ProcessMark) -> list[int]:
    tag = _tag(mark.marker)
    roots = {pid for pid in linux.all_pids() if _tag_of(pid) == tag}
    started_at = _started_at(mark.pid)
    if started_at is not None and abs(started_at - mark.started_at) < _SAME_START_SECONDS:
        roots.add(mark.pid)
    # An Agent may have started this very Owl.
    return [
        pid for pid in (*linux.descendants(roots), *roots) if pid != os.getpid() and _is_alive(pid)
    ]


def _tag(marker: str) -> int:
    return int.from_bytes(hashlib.sha256(marker.encode()).digest()[:7])


def _tag_of(pid: int) -> int | None:
    try:
        return resource.prlimit(pid, _RLIMIT_LOCKS)[0]
    except OSError:
        return None


def _started_at(pid: int) -> float | None:
    if not (fields := linux.stat_fields(pid)):
        return None
    booted_at = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
    return booted_at + int(fields[_START_FIELD]) / os.sysconf("SC_CLK_TCK")


def _is_alive(pid: int) -> bool:
    fields = linux.stat_fields(pid)
    return bool(fields) and fields[_STATE_FIELD] != b"Z"
