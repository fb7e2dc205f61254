"""Makes the real store, clock, Workshop and threads for a Scheduler."""

from contextlib import closing

from owl_desktop.engine.background import Threads
from owl_desktop.engine.context import Listener, Ports
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.store.database import open_database
from owl_desktop.store.store import Store
from owl_desktop.system.clock import SystemClock
from owl_desktop.system.paths import Paths


def open_store(paths: Paths) -> closing[Store]:
    return closing(Store(open_database(paths.database)))


def real_ports(paths: Paths, listener: Listener) -> Ports:
    return Ports(paths, SystemClock(), LocalWorkshop(paths), Threads(), listener)
