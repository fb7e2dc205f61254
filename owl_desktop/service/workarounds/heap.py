"""Keeps the C heap from holding on to memory that Owl has freed."""

import ctypes
import sys
from contextlib import suppress

_M_MMAP_THRESHOLD = -3
_LARGE_BYTES = 128 * 1024


def return_large_blocks_when_freed() -> None:
    """Left alone, glibc raises its threshold to the largest block that has been freed.

    Each thread's arena then keeps its own copy of every big table that Python has rebuilt there.
    """
    if sys.platform == "linux":
        with suppress(AttributeError):  # only glibc has the habit, and the setting
            ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)
