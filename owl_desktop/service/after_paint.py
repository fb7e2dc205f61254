"""Holds back what would set another thread to work, until the window has been drawn."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt

_BELOW_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


class AfterPaint(QObject):
    """Painting beside a busy thread takes twice as long, as Python's lock passes to and fro."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._calls: list[Callable[[], object]] = []

    def call(self, function: Callable[[], object]) -> None:
        if not self._calls:
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _BELOW_PAINTING)
        self._calls.append(function)

    def flush(self) -> None:
        calls, self._calls = self._calls, []
        for function in calls:
            function()

    def customEvent(self, event: QEvent) -> None:
        self.flush()
