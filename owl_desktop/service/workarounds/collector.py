"""Collects Python's garbage on the main thread only.

Python collects on whichever thread happens to allocate, and so can destroy a Qt object on the wrong
thread: https://github.com/napari/napari/issues/1029. With PySide 6.12.1, a forced collection of a
running QTimer's owner on another thread crashed 4 times out of 4. This can go when PySide destroys
each object on its own thread.
"""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

from owl_desktop.service.workarounds import heap

_CHECK_EVERY_MS = 10_000
_NEW_OBJECTS_WORTH_COLLECTING = 2_000  # at rest, about a quarter of an hour's worth
_LULL_MS = 500
_CPU_SECONDS_IN_A_LULL = 0.03
_MOST_WAITS_FOR_A_LULL = 20


class Collector:
    """A collection takes 20 to 30 ms. It waits for a lull, so as not to add that to other work."""

    def __init__(self) -> None:
        self._waits = 0
        self._cpu_seconds = 0.0

    def check(self) -> int:
        """Collects if it is time to, and returns the milliseconds until the next check."""
        if self._waits or gc.get_count()[0] > _NEW_OBJECTS_WORTH_COLLECTING:
            before, self._cpu_seconds = self._cpu_seconds, time.process_time()
            is_lull = self._waits > 0 and self._cpu_seconds - before < _CPU_SECONDS_IN_A_LULL
            if not is_lull and self._waits < _MOST_WAITS_FOR_A_LULL:
                self._waits += 1
                return _LULL_MS
            self._waits = 0
            # Every generation, since only that empties Python's free lists, which each Run grows.
            heap.return_unused()
        return _CHECK_EVERY_MS


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    collector, timer = Collector(), QTimer(interval=_CHECK_EVERY_MS)
    timer.timeout.connect(lambda: timer.setInterval(collector.check()))
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        timer.stop()


def exempt_existing_objects() -> None:
    """Keeps later collections from visiting what start-up made, which lives as long as the app.

    Visiting the 70,000 objects that the imports alone make would stall the window for 35 ms.
    """
    gc.freeze()
