"""`owl`, but it also prints which of its threads are still there when the database closes."""

import json
import threading
from pathlib import Path

from owl_desktop.cli import main
from owl_desktop.store.store import Store


def close_and_tell(store, close=Store.close):
    # Python keeps a dummy for every thread of Qt's that has ever run its code.
    threads = [t for t in threading.enumerate() if not isinstance(t, threading._DummyThread)]
    names = [thread.name for thread in threads if thread is not threading.current_thread()]
    names += [name for name in native_thread_names() if name == "scheduler"]
    print(json.dumps(names), flush=True)
    close(store)


def native_thread_names():
    for task in Path("/proc/self/task").iterdir():
        try:
            # A thread that has been joined may still be listed while the kernel takes it down.
            is_exiting = int((task / "stat").read_text().rpartition(")")[2].split()[6]) & 4
            if not is_exiting:
                yield (task / "comm").read_text().strip()
        except OSError:
            continue


if __name__ == "__main__":
    Store.close = close_and_tell
    main()
