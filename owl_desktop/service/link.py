"""Carries commands from the GUI thread to the Scheduler, and answers and snapshots back."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Signal, Slot
from shiboken6 import isValid

from owl_desktop.control.app import Notice
from owl_desktop.control.command import Command, Query, Reply
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.service.after_paint import AfterPaint

OnError = Callable[[OwlError], object]
_FINISHING_SECONDS = 4


def is_alive(callback: Callable[..., object]) -> bool:
    """False for a method of a widget that was deleted while it waited."""
    return not hasattr(callback, "__self__") or isValid(callback.__self__)


class Link(QObject):
    """Lives on the GUI thread, where all of its public signals and callbacks arrive."""

    changed = Signal(object)  # a Snapshot, which is also in `snapshot` by then
    noticed = Signal(object)  # a Notice
    refused = Signal(object)  # the OwlError of a command that was sent without `on_error`
    show_requested = Signal()
    sent = Signal(int, object)  # for the host: a ticket and its Command

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self.snapshot = self._announced = snapshot
        self._changes: set[int] = set()  # the unanswered tickets that are not for a Query
        self._tickets = itertools.count(1)
        self._after_paint = AfterPaint(self)
        self._waiting: dict[int, tuple[Callable[[Any], object] | None, OnError | None]] = {}

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def send(
        self,
        command: Command[Reply],
        on_reply: Callable[[Reply], object] | None = None,
        on_error: OnError | None = None,
    ) -> None:
        """Sends a command. `snapshot` shows its change before a callback is called."""
        ticket = next(self._tickets)
        self._waiting[ticket] = on_reply, on_error
        if isinstance(command, Query):
            self._after_paint.call(partial(self.sent.emit, ticket, command))
        else:  # a change is not kept waiting, and overtakes nothing
            self._changes.add(ticket)
            self._after_paint.flush()
            self.sent.emit(ticket, command)

    @contextmanager
    def finishing(self) -> Iterator[None]:
        """Waits briefly for the answers to what is sent within it, which a shutdown would cut."""
        before = set(self._waiting)
        yield
        self._after_paint.flush()
        sent, deadline = set(self._waiting) - before, time.monotonic() + _FINISHING_SECONDS
        while not sent.isdisjoint(self._waiting) and time.monotonic() < deadline:
            time.sleep(0.005)
            QCoreApplication.sendPostedEvents(self)

    @Slot(int, object)
    def take_answer(self, ticket: int, answer: object) -> None:
        on_reply, on_error = self._waiting.pop(ticket)
        self._changes.discard(ticket)
        if isinstance(answer, OwlError):
            (on_error if on_error and is_alive(on_error) else self.refused.emit)(answer)
        elif on_reply and is_alive(on_reply):
            on_reply(answer)

    @Slot(object)
    def take_snapshot(self, snapshot: Snapshot) -> None:
        """During a change even a repeat is announced, so that a refused control goes back."""
        self.snapshot = snapshot
        if self._changes or not snapshot.repeats(self._announced):
            self._announced = snapshot
            self.changed.emit(snapshot)

    @Slot(object)
    def take_notice(self, notice: Notice) -> None:
        self.noticed.emit(notice)

    @Slot()
    def take_show_request(self) -> None:
        self.show_requested.emit()
