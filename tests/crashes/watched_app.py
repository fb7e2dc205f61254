"""`owl`, but it also prints which of its threads are still there when the database closes."""

import faulthandler
import gc
import json
import threading

from PySide6.QtCore import QThread

from owl_desktop.cli import main
from owl_desktop.store.store import Store


def close_and_tell(store, close=Store.close):
    # Python keeps a dummy for every thread of Qt's that has ever run its code.
    threads = [t for t in threading.enumerate() if not isinstance(t, threading._DummyThread)]
    names = [thread.name for thread in threads if thread is not threading.current_thread()]
    gc.unfreeze()
    qt_threads = [t for t in gc.get_objects() if type(t) is QThread]
    qt_threads.remove(QThread.currentThread())
    assert qt_threads
    names += [thread.objectName() for thread in qt_threads if not thread.isFinished()]
    print(json.dumps(names), flush=True)
    close(store)


if __name__ == "__main__":
    faulthandler.enable()
    Store.close = close_and_tell
    main()
