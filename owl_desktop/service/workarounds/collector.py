"""Collects Python's garbage on the main thread only.

Python collects on whichever thread happens to allocate, and so can destroy a Qt object on the wrong
thread: https://github.com/napari/napari/issues/1029. With PySide 6.12.1, a forced collection of a
running QTimer's owner on another thread crashed 4 times out of 4. This can go when PySide destroys
each object on its own thread.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

from owl_desktop.service.workarounds import heap

_CHECK_EVERY_MS = 10_000
_NEW_OBJECTS_WORTH_COLLECTING = 2_000  # at rest, about a quarter of an hour's worth


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    timer = QTimer(interval=_CHECK_EVERY_MS)
    timer.timeout.connect(_collect_if_due)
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


def _collect_if_due() -> None:
    """Collects every generation. Only that empties Python's free lists, which each Run grows."""
    if gc.get_count()[0] > _NEW_OBJECTS_WORTH_COLLECTING:
        heap.return_unused()
