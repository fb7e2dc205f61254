"""The Windows functions that Owl calls."""

import ctypes
import sys
from ctypes import c_int, c_uint64
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPCWSTR, LPVOID, UINT, ULONG
from functools import cache
from typing import TypeVar

from owl_desktop.system.native import declared

assert sys.platform == "win32"

_Result = TypeVar("_Result")


def checked(result: _Result) -> _Result:
    """Raises the thread's last error if a function returned zero."""
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


kernel32 = declared(
    ctypes.WinDLL("kernel32", use_last_error=True),
    AssignProcessToJobObject=(BOOL, HANDLE, HANDLE),
    CloseHandle=(BOOL, HANDLE),
    CreateDirectoryW=(BOOL, LPCWSTR, LPVOID),
    CreateJobObjectW=(HANDLE, LPVOID, LPVOID),
    GetCommandLineW=(LPCWSTR,),
    GetNamedPipeServerProcessId=(BOOL, HANDLE, LPVOID),
    GetSystemPowerStatus=(BOOL, LPVOID),
    GetTickCount64=(c_uint64,),
    IsProcessInJob=(BOOL, HANDLE, HANDLE, LPVOID),
    LocalFree=(LPVOID, LPVOID),
    OpenProcess=(HANDLE, DWORD, BOOL, DWORD),
    PowerClearRequest=(BOOL, HANDLE, c_int),
    PowerCreateRequest=(HANDLE, LPVOID),
    PowerSetRequest=(BOOL, HANDLE, c_int),
    QueryInformationJobObject=(BOOL, HANDLE, c_int, LPVOID, DWORD, LPVOID),
    QueryUnbiasedInterruptTime=(BOOL, LPVOID),
    SetInformationJobObject=(BOOL, HANDLE, c_int, LPVOID, DWORD),
    SetPriorityClass=(BOOL, HANDLE, DWORD),
    TerminateJobObject=(BOOL, HANDLE, UINT),
)
advapi32 = declared(
    ctypes.WinDLL("advapi32", use_last_error=True),
    ConvertSidToStringSidW=(BOOL, LPVOID, LPVOID),
    ConvertStringSecurityDescriptorToSecurityDescriptorW=(BOOL, LPCWSTR, DWORD, LPVOID, LPVOID),
    GetNamedSecurityInfoW=(DWORD, LPCWSTR, c_int, DWORD, LPVOID, LPVOID, LPVOID, LPVOID, LPVOID),
    GetTokenInformation=(BOOL, HANDLE, c_int, LPVOID, DWORD, LPVOID),
    OpenProcessToken=(BOOL, HANDLE, DWORD, LPVOID),
)
ntdll = declared(
    ctypes.WinDLL("ntdll"), NtResumeProcess=(LONG, HANDLE), NtSuspendProcess=(LONG, HANDLE)
)


# These two are loaded when first needed, which for most commands is never.
@cache
def user32() -> ctypes.CDLL:
    return declared(
        ctypes.WinDLL("user32", use_last_error=True),
        GetLastInputInfo=(BOOL, LPVOID),
        SystemParametersInfoW=(BOOL, UINT, UINT, LPVOID, UINT),
    )


@cache
def powrprof() -> ctypes.CDLL:
    return declared(
        ctypes.WinDLL("powrprof"),
        CallNtPowerInformation=(LONG, c_int, LPVOID, ULONG, LPVOID, ULONG),
        PowerRegisterSuspendResumeNotification=(DWORD, DWORD, LPVOID, LPVOID),
        PowerSettingRegisterNotification=(DWORD, LPVOID, DWORD, LPVOID, LPVOID),
        PowerSettingUnregisterNotification=(DWORD, HANDLE),
        PowerUnregisterSuspendResumeNotification=(DWORD, HANDLE),
    )
