"""Collects Python's garbage on the main thread alone.

Collecting on another thread would destroy Qt objects there, which crashes.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer

_LOOK_EVERY_MS = 10_000
_NEW_OBJECTS_WORTH_COLLECTING = 2_000  # at rest, about a quarter of an hour's worth


@contextmanager
def collecting_here() -> Iterator[None]:
    timer = QTimer(interval=_LOOK_EVERY_MS)
    timer.timeout.connect(_collect_if_due)
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
        timer.stop()


def _collect_if_due() -> None:
    """In full, since nothing less empties Python's free lists, which grow with every Run."""
    if gc.get_count()[0] > _NEW_OBJECTS_WORTH_COLLECTING:
        gc.collect()
