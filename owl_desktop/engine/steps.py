"""The scheduler thread works in steps: each is one transaction, and none of them waits.

Work that must wait is a coroutine. Every stretch between two of its `await`s is one step, so
whatever it read before an `await` may have changed after it.
"""

import logging
from collections import deque
from collections.abc import Callable, Coroutine, Generator, Iterable, Iterator
from functools import partial
from typing import Any, Generic, TypeVar

from owl_desktop.core.errors import OwlError
from owl_desktop.engine.background import Background
from owl_desktop.engine.ledger import Ledger
from owl_desktop.store.store import CannotSave

_T = TypeVar("_T")
_log = logging.getLogger(__name__)

Task = Coroutine[Any, Any, _T]


class Mailbox:
    """How other threads reach the scheduler thread. `wake` only makes it prompt."""

    def __init__(self) -> None:
        self._messages: deque[Callable[[], object]] = deque()
        self.wake: Callable[[], None] = lambda: None

    @property
    def is_empty(self) -> bool:
        return not self._messages

    def post(self, message: Callable[[], object]) -> None:
        self._messages.append(message)
        self.wake()

    def take(self, most: int) -> Iterator[Callable[[], object]]:
        """Messages that are posted meanwhile are taken too."""
        for _ in range(most):
            if self.is_empty:
                return
            yield self._messages.popleft()


class Promise(Generic[_T]):
    """A result that tasks can await. Only the scheduler thread may touch it."""

    def __init__(self) -> None:
        self._outcome: list[_T | Exception] = []
        self._waiters: list[Callable[[], None]] = []

    def settle(self, outcome: _T | Exception) -> None:
        self._outcome.append(outcome)
        for waiter in self._waiters:
            waiter()

    def when_settled(self, waiter: Callable[[], None]) -> None:
        if self._outcome:
            waiter()
        else:
            self._waiters.append(waiter)

    @staticmethod
    def first(promises: "Iterable[Promise[Any]]") -> "Promise[None]":
        """Settles once any of them has."""
        first: Promise[None] = Promise()
        for each in promises:
            each.when_settled(lambda: None if first._outcome else first.settle(None))
        return first

    def __await__(self) -> Generator["Promise[_T]", None, _T]:
        yield self
        if isinstance(outcome := self._outcome[0], Exception):
            raise outcome
        return outcome


def explained(error: Exception) -> OwlError:
    """Whatever went wrong, as words for the user. A bug's traceback goes to the log."""
    if isinstance(error, OwlError):
        return error
    _log.error("unexpected error", exc_info=error)
    return OwlError(f"Owl ran into a bug ({type(error).__name__}: {error}). Its log has more.")


class Steps:
    def __init__(self, ledger: Ledger, mailbox: Mailbox, background: Background) -> None:
        self._ledger = ledger
        self._mailbox = mailbox
        self._background = background
        self._effects: list[Callable[[], object]] = []
        self._retries: list[Callable[[], object]] = []
        self.tasks = 0
        self.save_failure: CannotSave | None = None  # until something is saved again

    def run(self, action: Callable[[], _T]) -> _T:
        """If the action or its commit fails, the database and the ledger are as before."""
        store, effects = self._ledger.store, self._effects
        writes = store.writes
        try:
            with store.transaction():
                result = action()
        except Exception as error:
            effects.clear()
            if isinstance(error, CannotSave):
                self.save_failure = error
            if store.writes != writes:
                self._ledger.load()
            raise
        if store.writes != writes:
            self.save_failure = None
        self._effects = []
        for effect in effects:
            effect()
        return result

    def after_commit(self, effect: Callable[[], object]) -> None:
        """For what must not happen unless this step is saved."""
        self._effects.append(effect)

    def retry_later(self, attempt: Callable[[], object]) -> None:
        """Keeps something that could not be saved until the next `retry`."""
        self._retries.append(attempt)

    def retry(self) -> None:
        retries, self._retries = self._retries, []
        for attempt in retries:
            attempt()

    def elsewhere(self, work: Callable[[], _T]) -> Promise[_T]:
        promise: Promise[_T] = Promise()

        def attempt() -> None:
            outcome: _T | Exception
            try:
                outcome = work()
            except Exception as error:
                outcome = error
            self._mailbox.post(partial(promise.settle, outcome))

        self.after_commit(partial(self._background.submit, attempt))
        return promise

    def spawn(
        self, task: Task[_T], then: Callable[[_T | OwlError], object] | None = None
    ) -> Promise[_T]:
        """Begins the task in a step of its own. `then` hears of its end right after the commit."""
        promise: Promise[_T] = Promise()

        def finish(outcome: _T | OwlError) -> None:
            self.tasks -= 1
            if then:
                then(outcome)
            elif isinstance(outcome, OwlError):
                _log.warning("%s", outcome)
            promise.settle(outcome)

        self.tasks += 1
        self._mailbox.post(partial(self._advance, task, finish))
        return promise

    def _advance(self, task: Task[_T], finish: Callable[[_T | OwlError], None]) -> None:
        def stretch() -> Promise[Any] | StopIteration:
            try:
                awaited: Promise[Any] = task.send(None)
            except StopIteration as end:
                return end.with_traceback(None)  # or a cycle keeps the reply until a collection
            return awaited

        try:
            reached = self.run(stretch)
        except Exception as error:
            task.close()
            finish(explained(error))
            return
        if isinstance(reached, StopIteration):
            finish(reached.value)
        else:
            reached.when_settled(partial(self._mailbox.post, partial(self._advance, task, finish)))
