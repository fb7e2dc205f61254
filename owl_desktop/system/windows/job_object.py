"""A Job Object: the kernel's own list of a process tree, which it kills when Owl dies."""

import ctypes
import sys
from ctypes import Structure, byref, c_int64, c_size_t, c_uint64, sizeof
from ctypes.wintypes import BOOL, DWORD

from owl_desktop.system.windows import api

assert sys.platform == "win32"

_PROCESS_ID_LIST, _EXTENDED_LIMITS = 3, 9
_KILL_ON_JOB_CLOSE = 0x2000
# PROCESS_TERMINATE, _SET_QUOTA, _SET_INFORMATION, _QUERY_INFORMATION and _SUSPEND_RESUME
_PROCESS_RIGHTS = 0x0001 | 0x0100 | 0x0200 | 0x0400 | 0x0800
_BELOW_NORMAL_PRIORITY = 0x4000
_MOST_PROCESSES = 16384
_KILLED = 1


class _BasicLimits(Structure):
    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", DWORD),
        ("working_set", c_size_t * 2),
        ("processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
    )


class _Limits(Structure):
    _fields_ = (("basic", _BasicLimits), ("io", c_uint64 * 6), ("memory", c_size_t * 4))


class _Members(Structure):
    _fields_ = (("assigned", DWORD), ("listed", DWORD), ("pids", c_size_t * _MOST_PROCESSES))


class JobObject:
    def __init__(self) -> None:
        self._handle = api.checked(api.kernel32.CreateJobObjectW(None, None))
        # Suspensions are counted, so each process is suspended once. Its handle reserves its id.
        self._suspended: dict[int, int] = {}
        limits = _Limits(_BasicLimits(flags=_KILL_ON_JOB_CLOSE))
        api.checked(
            api.kernel32.SetInformationJobObject(
                self._handle, _EXTENDED_LIMITS, byref(limits), sizeof(limits)
            )
        )

    def add_suspended(self, pid: int, *, low_priority: bool = False) -> None:
        """Takes in a process that was created suspended, and so has no children yet."""
        process = api.checked(api.kernel32.OpenProcess(_PROCESS_RIGHTS, False, pid))
        if not api.kernel32.AssignProcessToJobObject(self._handle, process):
            error = ctypes.WinError(ctypes.get_last_error())
            api.kernel32.CloseHandle(process)
            raise error
        if low_priority:  # which its children inherit
            api.kernel32.SetPriorityClass(process, _BELOW_NORMAL_PRIORITY)
        self._suspended[pid] = process

    def pids(self) -> set[int]:
        members = _Members()
        api.kernel32.QueryInformationJobObject(
            self._handle, _PROCESS_ID_LIST, byref(members), sizeof(members), None
        )
        return set(members.pids[: members.listed])

    def suspend(self) -> None:
        tried = set(self._suspended)
        while new := self.pids() - tried:
            tried |= new
            for pid in new:
                self._suspend(pid)

    def resume(self) -> None:
        while self._suspended:
            _, process = self._suspended.popitem()
            api.ntdll.NtResumeProcess(process)
            api.kernel32.CloseHandle(process)

    def kill(self) -> None:
        api.kernel32.TerminateJobObject(self._handle, _KILLED)
        self.resume()

    def close(self) -> None:
        api.kernel32.CloseHandle(self._handle)

    def _suspend(self, pid: int) -> None:
        if not (process := api.kernel32.OpenProcess(_PROCESS_RIGHTS, False, pid)):
            return
        ours = BOOL()  # Windows reuses an id at once
        api.kernel32.IsProcessInJob(process, self._handle, byref(ours))
        if ours and api.ntdll.NtSuspendProcess(process) >= 0:
            self._suspended[pid] = process
        else:
            api.kernel32.CloseHandle(process)
