"""The two monotonic clocks. Python offers none that stops while Windows sleeps."""

import sys
from ctypes import byref, c_uint64

from owl_desktop.system.windows import api

assert sys.platform == "win32"


def awake() -> float:
    hundreds_of_ns = c_uint64()
    api.kernel32.QueryUnbiasedInterruptTime(byref(hundreds_of_ns))
    return hundreds_of_ns.value / 1e7


def elapsed() -> float:
    return int(api.kernel32.GetTickCount64()) / 1000
