"""A Run's processes on Linux: the warden adopts every orphan, so they are all its descendants."""

import ctypes
import os
import sys

assert sys.platform == "linux"

TYPE_CHECKING = False  # as in `launch`
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_PR_SET_CHILD_SUBREAPER = 36
_PARENT_FIELD = 1


class Tree:
    def __init__(self) -> None:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def walk(self) -> "Iterator[int]":
        return descendants([os.getpid()])

    def is_empty(self) -> bool:
        try:
            os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        except ChildProcessError:
            return True
        return False


def descendants(roots: "Iterable[int]") -> "Iterator[int]":
    """Yields each as soon as it is found, parents first, until a look finds no new one."""
    inside = set(roots)
    oldest = min(inside, default=0)
    seen = set(inside)
    unclaimed: dict[int, list[int]] = {}
    known = 0
    while known < len(inside):
        known = len(inside)
        # Ids mostly grow, so those above the roots' are the likely ones.
        for pid in sorted(all_pids() - seen, key=lambda pid: (pid < oldest, pid)):
            seen.add(pid)
            if not (fields := stat_fields(pid)):
                continue
            parent = int(fields[_PARENT_FIELD])
            if parent not in inside:
                unclaimed.setdefault(parent, []).append(pid)
                continue
            family = [pid]
            for member in family:
                inside.add(member)
                family += unclaimed.pop(member, ())
                yield member


def parent_and_argv(pid: int) -> tuple[int, list[str]]:
    """No arguments if the process is gone."""
    try:
        with open(f"/proc/{pid}/cmdline", "rb") as file:  # noqa: PTH123
            argv = os.fsdecode(file.read(4096)).split("\0")
        return int(stat_fields(pid)[_PARENT_FIELD]), argv
    except (OSError, IndexError):
        return 0, []


def all_pids() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()}  # noqa: PTH208


def stat_fields(pid: int) -> list[bytes]:
    """The fields of proc_pid_stat(5) after the name; none if the process is gone."""
    try:
        fd = os.open(f"/proc/{pid}/stat", os.O_RDONLY)
        try:
            return os.read(fd, 1024).rpartition(b")")[2].split(maxsplit=20)
        finally:
            os.close(fd)
    except OSError:
        return []
