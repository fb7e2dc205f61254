import selectors
import socket
from contextlib import suppress

_LONGEST_WAIT_SECONDS = 86400.0  # system calls refuse much more than three weeks
# Unlike epoll and kqueue, these are one system call for each wait. Windows has only the second.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class Bell:
    """Wakes a thread that is waiting on descriptors. Any thread may ring, even after `close`."""

    def __init__(self) -> None:
        self._ear, self._cord = socket.socketpair()
        self._cord.setblocking(False)

    def ring(self) -> None:
        with suppress(OSError):
            self._cord.send(b".")

    def wait(self, timeout: float | None, *fds: int) -> list[int]:
        """Until it rings, a descriptor can be read, or time is up. Returns what is ready."""
        with _Selector() as selector:
            for fd in (self._ear.fileno(), *fds):
                selector.register(fd, selectors.EVENT_READ)
            ready = selector.select(
                None if timeout is None else min(timeout, _LONGEST_WAIT_SECONDS)
            )
        readable = [key.fd for key, _ in ready]
        if self._ear.fileno() in readable:
            self._ear.recv(4096)
        return readable

    def close(self) -> None:
        self._cord.close()
        self._ear.close()
