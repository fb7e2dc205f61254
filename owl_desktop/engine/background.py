import threading
from collections.abc import Callable
from typing import Protocol


class Background(Protocol):
    """Does the work that may block, away from the scheduler thread."""

    def submit(self, work: Callable[[], None]) -> None: ...

    def join(self) -> None: ...


class Threads:
    """A thread for each piece of work, so that a slow probe never holds up a merge."""

    def __init__(self) -> None:
        self._threads: list[threading.Thread] = []

    def submit(self, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=work, name="background")
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()

    def join(self) -> None:
        for thread in self._threads:
            thread.join()
