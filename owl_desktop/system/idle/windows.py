"""Windows: the tick of the last input in this logon session."""

import sys
from ctypes import byref, sizeof
from ctypes.wintypes import DWORD

from owl_desktop.system.idle.source import PolledSource
from owl_desktop.system.windows import api

assert sys.platform == "win32"

_TICKS_WRAP_AT = 2**32
_MOST_AHEAD_MS = 3_600_000


class WindowsIdle(PolledSource):
    name = "Windows (GetLastInputInfo)"

    def _ask(self) -> float:
        size_and_tick = (DWORD * 2)()
        size_and_tick[0] = sizeof(size_and_tick)
        if not api.user32().GetLastInputInfo(byref(size_and_tick)):
            raise OSError("Windows does not say when the last input was.")
        return seconds_between(size_and_tick[1], api.kernel32.GetTickCount64())


def seconds_between(input_tick: int, now_tick: int) -> float:
    """The input's tick has 32 bits, and a program that sends input may date it ahead."""
    idle_ms = (now_tick - input_tick) % _TICKS_WRAP_AT
    return 0 if idle_ms > _TICKS_WRAP_AT - _MOST_AHEAD_MS else idle_ms / 1000
