"""Makes glibc give memory back to the system when it is freed.

By default glibc raises its mmap threshold as large blocks are freed. Each thread's arena then kept
a freed copy of Python's 1.9 MB table of interned strings, and Owl's memory rose and fell in steps
of that size. Setting the threshold turns the adjustment off, as "Malloc Tunable Parameters" in the
glibc manual says. This can go if `./dev bench growth` meets its target without it.
"""

import ctypes
import gc
import sys
from contextlib import suppress

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_LARGE_BYTES = 128 * 1024  # glibc's own starting value


def return_large_blocks_when_freed() -> None:
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, _LARGE_BYTES)


def share_one_arena() -> None:
    """Each Run has new threads, and every arena that glibc gave them kept free space of its own."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def return_unused() -> None:
    """Collects garbage and trims the heap. glibc keeps free pages that lie between used ones."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def _call_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(AttributeError):  # other C libraries may lack it
            getattr(ctypes.CDLL(None), function)(*arguments)
