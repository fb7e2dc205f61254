"""Work that would stall the window, such as reading a file, done on other threads."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.service.after_paint import AfterPaint
from owl_desktop.service.link import OnError, is_alive

_Result = TypeVar("_Result")
_log = logging.getLogger(__name__)


class Background(QObject):
    failed = Signal(object)  # the OwlError of work that was given no `on_error`
    _ended = Signal(object, object)  # a ticket, and the result or the OwlError

    def __init__(self, threads: int = 2) -> None:
        """With one thread, work is done in the order given."""
        super().__init__()
        self._pool = ThreadPoolExecutor(threads, "owl-gui")
        self._waiting: dict[object, tuple[Callable[[Any], object] | None, OnError | None]] = {}
        self._closed = False
        self._after_paint = AfterPaint(self)
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def run(
        self,
        work: Callable[[], _Result],
        on_done: Callable[[_Result], object] | None = None,
        on_error: OnError | None = None,
    ) -> None:
        """`work` must touch no widget. The callbacks come on the GUI thread.

        A callback that is a method of a widget since deleted is left out.
        """
        if not self._closed:
            ticket = object()
            self._waiting[ticket] = on_done, on_error
            self._after_paint.call(partial(self._pool.submit, self._work, ticket, work))

    def close(self) -> None:
        """Waits for the work given so far, and calls nobody back."""
        self._closed = True
        self._after_paint.flush()
        self._pool.shutdown()

    def _work(self, ticket: object, work: Callable[[], object]) -> None:
        try:
            result = work()
        except OwlError as error:
            result = error
        except OSError as error:
            result = OwlError(describe_os_error(error))
        except Exception as error:
            _log.exception("background work failed")
            result = OwlError(f"Owl could not do that ({error}). Its log has the details.")
        self._ended.emit(ticket, [result])  # Qt would convert a bare dict or None

    @Slot(object, object)
    def _deliver(self, ticket: object, results: list[Any]) -> None:
        on_done, on_error = self._waiting.pop(ticket)
        callback = (on_error or self.failed.emit) if isinstance(results[0], OwlError) else on_done
        if callback and not self._closed and is_alive(callback):
            callback(results[0])
