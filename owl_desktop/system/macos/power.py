"""Mains power, and power assertions: making Owl's, and reading those of others."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import c_int, c_uint32, c_void_p, pointer

from owl_desktop.system.bell import Bell
from owl_desktop.system.macos import frameworks

_TIME_REMAINING_UNLIMITED = -2.0
_POWER_SOURCE_CHANGED = b"com.apple.system.powersources.source"
_KEEP_SYSTEM_ON = "PreventUserIdleSystemSleep"
_KEEP_DISPLAY_ON = ("PreventUserIdleDisplaySleep", "NoDisplaySleepAssertion")
_ASSERTION_LEVEL_ON = 255
_CF_NUMBER_INT = 9


def on_power() -> bool:
    return bool(frameworks.iokit().IOPSGetTimeRemainingEstimate() == _TIME_REMAINING_UNLIMITED)


def screen_held() -> bool:
    levels = c_void_p()
    if frameworks.iokit().IOPMCopyAssertionsStatus(pointer(levels)) or not levels:
        return False
    try:
        return any(_level(levels, kind) for kind in _KEEP_DISPLAY_ON)
    finally:
        frameworks.core_foundation().CFRelease(levels.value)


def _level(levels: c_void_p, kind: str) -> int:
    library, level = frameworks.core_foundation(), c_int()
    with frameworks.cf_string(kind) as key:
        if number := library.CFDictionaryGetValue(levels, key):
            library.CFNumberGetValue(number, _CF_NUMBER_INT, pointer(level))
    return level.value


@contextmanager
def staying_awake(reason: str) -> Iterator[None]:
    """macOS releases the assertions of a process that dies."""
    library, assertion = frameworks.iokit(), c_uint32()
    with frameworks.cf_string(_KEEP_SYSTEM_ON) as kind, frameworks.cf_string(reason) as name:
        if library.IOPMAssertionCreateWithName(kind, _ASSERTION_LEVEL_ON, name, pointer(assertion)):
            raise OSError("macOS refused the request to stay awake.")
    try:
        yield
    finally:
        library.IOPMAssertionRelease(assertion.value)


class PowerEvents:
    """A descriptor that notify(3) writes to when the supply changes.

    A wake is not among its events: it shows as a gap between the clocks at the next look for input.
    """

    def __init__(self, refresh: Callable[[], None]) -> None:
        fd, self._token = c_int(), c_int()
        failed = frameworks.libsystem().notify_register_file_descriptor(
            _POWER_SOURCE_CHANGED, pointer(fd), 0, pointer(self._token)
        )
        self._fds = [] if failed else [fd.value]

    def wait(self, bell: Bell) -> None:
        for fd in set(bell.wait(None, *self._fds)) & set(self._fds):
            os.read(fd, 4096)

    def close(self) -> None:
        if self._fds:
            frameworks.libsystem().notify_cancel(self._token.value)  # closes the descriptor too
