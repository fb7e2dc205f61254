"""Works around a race in PySide (seen in 6.12.1) that crashed the app as its window opened.

Shiboken keeps its classes in a hash table, `PepType_SOTP`, which every thread that runs Qt code
reads without the GIL. Loading a page adds classes, and a thread that reads while the table grows
gets a null pointer. The table never shrinks, so Owl grows it before it has a second thread.
"""

import gc
from functools import cache

from PySide6.QtCore import QPoint

ROOM_FOR_CLASSES = 700  # Owl's and Qt's together are about 400 once every page has been opened


@cache
def grow_type_table() -> None:
    was_collecting = gc.isenabled()
    gc.disable()
    gc.freeze()  # so that the collection visits only the spare classes
    for _ in range(ROOM_FOR_CLASSES):
        type("Spare", (QPoint,), {})
    gc.collect(0)
    gc.unfreeze()
    if was_collecting:
        gc.enable()
