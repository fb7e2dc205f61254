"""Grows PySide's table of classes before Owl has a second thread, to avoid a race in it.

Shiboken keeps its classes in a hash table (`SOTP_extender`, read by `PepType_SOTP`), which every
thread that runs Qt code reads without the GIL. Loading a page adds classes, and a thread that reads
while the table grows gets a null pointer. With PySide 6.12.1 that crashed about one start in 100
on a loaded machine. The table never shrinks, so growing it once is enough.

No upstream report is known. Shiboken's source uses the table only before Python 3.12, so this can
go when Owl drops Python 3.11.
"""

import gc
from functools import cache

from PySide6.QtCore import QPoint

ROOM_FOR_CLASSES = 1000  # Owl's and Qt's together are about half that, with every page open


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
