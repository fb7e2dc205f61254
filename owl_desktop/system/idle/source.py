from abc import ABC, abstractmethod
from typing import Protocol

from owl_desktop.system.bell import Bell

_POLL_SECONDS = 0.05


class NotThisDesktop(Exception):
    """The source is for another kind of desktop, so its absence is nothing to report."""


class IdleSource(Protocol):
    """Made for one `idle_after`, and used by one thread.

    Any failure, in making it or later, is an OSError with words for the user.
    """

    name: str

    def idle_for(self) -> float:
        """Seconds since the last input. Below `idle_after`, it may answer too little."""

    def wait(self, bell: Bell, timeout: float | None) -> None:
        """Like `Bell.wait`, but also returns when `idle_for` may have crossed `idle_after`."""

    def close(self) -> None: ...


class PolledSource(ABC):
    """For a system that announces nothing. It is asked often only while the user is away."""

    def __init__(self, idle_after: float) -> None:
        self._idle_after = idle_after
        self._last = 0.0

    def idle_for(self) -> float:
        self._last = self._ask()
        return self._last

    def wait(self, bell: Bell, timeout: float | None) -> None:
        bell.wait(sooner(timeout, max(self._idle_after - self._last, _POLL_SECONDS)))

    def close(self) -> None:  # noqa: B027 (there is nothing to release)
        pass

    @abstractmethod
    def _ask(self) -> float: ...


def sooner(timeout: float | None, other: float) -> float:
    return other if timeout is None else min(timeout, other)
