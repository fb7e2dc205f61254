"""Where a Run's thread meets the threads that freeze, thaw and end it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from owl_desktop.core.runs import Cause, has_timed_out
from owl_desktop.core.units import describe_duration
from owl_desktop.git.runner import CutShortError
from owl_desktop.system.clock import Clock
from owl_desktop.system.processes import Warden

# The Run's processes get five of these to end. What is not saved in the rest stays in the worktree.
_SECONDS_TO_QUIT = 6.3
_FILE_CLOCK_LAG_SECONDS = 0.01  # Linux dates files by the last timer tick


class EndedError(Exception):
    """Unwinds a Run's thread to where the work is saved."""

    def __init__(
        self,
        cause: Cause,
        detail: str,
        resets_at: float | None = None,
        limited_model: str | None = None,
    ) -> None:
        super().__init__(detail)
        self.cause = cause
        self.detail = detail
        self.resets_at = resets_at
        self.limited_model = limited_model


class Control:
    def __init__(
        self,
        clock: Clock,
        timeout_seconds: float | None,
        cancelled: Callable[[], bool] = lambda: False,
    ) -> None:
        self._clock = clock
        self._timeout_seconds = timeout_seconds
        self._cancelled = cancelled
        self._changed = threading.Condition()
        self._warden: Warden | None = None
        self._worked = 0.0
        self._working_since: float | None = clock.awake()  # None while frozen
        self._quit_by = float("inf")
        self._during_freeze: list[Callable[[], AbstractContextManager[object]]] = []
        self._freezes: list[tuple[float, float]] = []  # by the clock that dates files
        self.ended: EndedError | None = None
        self.obstacle: Callable[[], EndedError | None] = lambda: None

    def freeze(self) -> None:
        with self._changed:
            if self._warden:
                self._warden.freeze()
            if self._working_since is not None:
                self._freezes.append((time.time() - _FILE_CLOCK_LAG_SECONDS, float("inf")))
            self._worked, self._working_since = self.worked_seconds, None

    def thaw(self) -> None:
        with self._changed:
            if self._working_since is None:
                self._working_since = self._clock.awake()
                self._freezes[-1] = (self._freezes[-1][0], time.time())
                if self._warden:
                    self._warden.thaw()
                self._changed.notify_all()

    def end(self, cause: Cause, detail: str) -> None:
        with self._changed:
            self.ended = self.ended or EndedError(cause, detail)
            if self._working_since is None:  # its processes are woken, to be told to end
                self._freezes[-1] = (self._freezes[-1][0], min(self._freezes[-1][1], time.time()))
            if cause is Cause.QUIT:
                self._quit_by = min(self._quit_by, self._clock.awake() + _SECONDS_TO_QUIT)
            if self._warden:
                self._warden.wake()
            self._changed.notify_all()

    @property
    def worked_seconds(self) -> float:
        """Neither frozen nor asleep."""
        with self._changed:
            since = self._working_since
            return self._worked + (0 if since is None else self._clock.awake() - since)

    def must_end(self) -> bool:
        limit = self._timeout_seconds
        if limit is not None and has_timed_out(self.worked_seconds, limit):
            self.end(Cause.TIMEOUT, f"The Run passed its timeout of {describe_duration(limit)}.")
        if self._cancelled():
            self.end(Cause.STOPPED, CutShortError().message)
        if not self.ended and (obstacle := self.obstacle()):
            self.end(obstacle.cause, obstacle.detail)
        return self.ended is not None

    def is_frozen(self) -> bool:
        return self._working_since is None

    def was_frozen_at(self, moment: float) -> bool:
        """A file of that date was written by the user, not by the Run."""
        return any(start <= moment <= end for start, end in self._freezes)

    @property
    def freezes(self) -> int:
        return len(self._freezes)

    def is_overdue(self) -> bool:
        """Whether Owl is quitting, and cannot wait even for the work to be saved."""
        return self._clock.awake() > self._quit_by

    def wait_for_thaw(self) -> None:
        """Returns at once unless the Run is frozen, and then also when it is told to end."""
        if not self.is_frozen():
            return
        with ExitStack() as stack:
            for context in self._during_freeze:
                stack.enter_context(context())
            with self._changed:
                self._changed.wait_for(lambda: self._working_since is not None or self.ended)

    @contextmanager
    def during_freezes(
        self, context: Callable[[], AbstractContextManager[object]]
    ) -> Iterator[None]:
        """Has the Run's thread enter `context()` after each freeze, and leave it after the thaw."""
        self._during_freeze.append(context)
        try:
            yield
        finally:
            self._during_freeze.remove(context)

    def wait_for_end(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self.ended, seconds)

    def proceed(self) -> None:
        """Comes before every step: waits while the Run is frozen, and raises if it must end."""
        self.wait_for_thaw()
        if self.must_end() and self.ended:
            raise self.ended

    @contextmanager
    def warden(self) -> Iterator[Warden]:
        """A warden that follows every freeze. On leaving, none of its processes is left."""
        with Warden() as warden:
            with self._changed:
                self._warden = warden
                if self._working_since is None:
                    warden.freeze()
            yield warden
