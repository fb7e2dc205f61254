"""The trials of Projects that are under way, so that their senders can stop them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Trials:
    def __init__(self) -> None:
        self._stops: dict[str, threading.Event] = {}

    @contextmanager
    def under_way(self, ticket: str) -> Iterator[Callable[[], bool]]:
        """Yields a function that tells any thread whether the trial was stopped."""
        stopped = self._stops[ticket] = threading.Event()
        try:
            yield stopped.is_set
        finally:
            self._stops.pop(ticket, None)

    def stop(self, ticket: str) -> None:
        if stopped := self._stops.get(ticket):
            stopped.set()
