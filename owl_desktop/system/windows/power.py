"""Mains power, sleep, and requests to keep the system or its display on."""

import ctypes
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from ctypes import Structure, byref, sizeof
from ctypes.wintypes import BYTE, DWORD, HANDLE, LPVOID, LPWSTR, ULONG

from owl_desktop.system.bell import Bell
from owl_desktop.system.windows import api

assert sys.platform == "win32"

_AC_LINE_OFFLINE = 0
_SYSTEM_EXECUTION_STATE = 16
_ES_DISPLAY_REQUIRED = 2
_DEVICE_NOTIFY_CALLBACK = 2
_GUID_ACDC_POWER_SOURCE = uuid.UUID("5d3e9a59-e9d5-4b00-a6bd-ff34ff516548")
_REASON_IS_SIMPLE_STRING = 1
_SYSTEM_REQUIRED, _EXECUTION_REQUIRED = 1, 3
_INVALID_HANDLE = HANDLE(-1).value

_Callback = ctypes.WINFUNCTYPE(ULONG, LPVOID, ULONG, LPVOID)


class _Subscription(Structure):
    _fields_ = (("callback", _Callback), ("context", LPVOID))


class _Reason(Structure):
    _fields_ = (("version", ULONG), ("flags", DWORD), ("text", LPWSTR), ("rest", LPVOID * 3))


def on_power() -> bool:
    status = (BYTE * 12)()  # SYSTEM_POWER_STATUS, which begins with the state of the AC line
    return not api.kernel32.GetSystemPowerStatus(byref(status)) or status[0] != _AC_LINE_OFFLINE


def screen_held() -> bool:
    state = ULONG()
    failed = api.powrprof().CallNtPowerInformation(
        _SYSTEM_EXECUTION_STATE, None, 0, byref(state), sizeof(state)
    )
    return not failed and bool(state.value & _ES_DISPLAY_REQUIRED)


@contextmanager
def staying_awake(reason: str) -> Iterator[None]:
    """The request is a handle of Owl's, so a crash releases it."""
    request = api.kernel32.PowerCreateRequest(byref(_Reason(0, _REASON_IS_SIMPLE_STRING, reason)))
    if request in (None, _INVALID_HANDLE):
        raise OSError("Windows takes no requests to stay awake.")
    with ExitStack() as held:
        held.callback(api.kernel32.CloseHandle, request)
        # Without the second, Modern Standby suspends desktop programs once the screen is off.
        for kind in (_SYSTEM_REQUIRED, _EXECUTION_REQUIRED):
            if not api.kernel32.PowerSetRequest(request, kind):
                raise OSError("Windows refused the request to stay awake.")
            held.callback(api.kernel32.PowerClearRequest, request, kind)
        yield


class PowerEvents:
    """Windows calls back, on a thread of its own, when the supply changes and around a sleep."""

    def __init__(self, refresh: Callable[[], None]) -> None:
        def on_event(*_: object) -> int:
            refresh()
            return 0

        self._subscription = _Subscription(_Callback(on_event))  # kept alive for Windows
        self._registered = ExitStack()
        library, supply, sleep = api.powrprof(), HANDLE(), HANDLE()
        recipient = (_DEVICE_NOTIFY_CALLBACK, byref(self._subscription))
        setting = _GUID_ACDC_POWER_SOURCE.bytes_le
        if not library.PowerSettingRegisterNotification(setting, *recipient, byref(supply)):
            self._registered.callback(library.PowerSettingUnregisterNotification, supply)
        if not library.PowerRegisterSuspendResumeNotification(*recipient, byref(sleep)):
            self._registered.callback(library.PowerUnregisterSuspendResumeNotification, sleep)

    def wait(self, bell: Bell) -> None:
        bell.wait(None)

    def close(self) -> None:
        self._registered.close()
