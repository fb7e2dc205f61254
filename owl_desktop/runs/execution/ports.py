"""The ports that a frozen Run keeps from the user."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePath

from owl_desktop.runs.orders import PortsHeld, Reporter
from owl_desktop.system.processes import Warden

MAX_PORTS = 100


@contextmanager
def reporting_ports(warden: Warden, reporter: Reporter, tool: str) -> Iterator[None]:
    """For as long as one freeze lasts. `tool` is the name of the Agent's program."""
    if ports := _listening(warden.pids(), tool):
        reporter.tell(PortsHeld(ports))
    try:
        yield
    finally:
        if ports:
            reporter.tell(PortsHeld(()))


def _listening(pids: Iterable[int], tool: str) -> tuple[int, ...]:
    """TCP only. A port in a sandbox's own network is in nobody's way, and psutil leaves it out."""
    import psutil  # here, since most starts of Owl never need it

    ports: set[int] = set()
    for pid in pids:
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            # Its sandbox's proxies take whichever ports are free. It may be a script of Node's.
            if tool in (PurePath(word).stem for word in process.cmdline()[:2]):
                continue
            sockets = process.net_connections("tcp")
            ports.update(each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN)
    return tuple(sorted(ports)[:MAX_PORTS])
