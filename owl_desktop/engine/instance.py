"""Whoever holds the lock is the one Owl of its home, and the only writer of its database."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from filelock import FileLock, Timeout

from owl_desktop.core.errors import OwlError
from owl_desktop.engine.background import Threads
from owl_desktop.engine.context import Listener, Ports
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.store.database import open_database
from owl_desktop.store.store import Store
from owl_desktop.system.clock import SystemClock
from owl_desktop.system.paths import Paths


@contextmanager
def lock_if_free(paths: Paths) -> Iterator[bool]:
    try:
        paths.create()
        lock = FileLock(paths.lock_file, mode=0o600, blocking=False)
        lock.acquire()
    except Timeout:
        yield False
        return
    except OSError as error:
        raise OwlError(f"Owl cannot use {error.filename}: {error.strerror}.") from error
    try:
        yield True
    finally:
        lock.release()


def open_store(paths: Paths) -> closing[Store]:
    return closing(Store(open_database(paths.database)))


def real_ports(paths: Paths, listener: Listener) -> Ports:
    return Ports(paths, SystemClock(), LocalWorkshop(paths), Threads(), listener)
