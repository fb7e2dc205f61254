"""Keeps a doubled key press from deciding on whatever has taken the first subject's place."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication


class RepeatGuard(QTimer):
    """Active for as long as the desktop counts two clicks as a double click."""

    def __init__(self, parent: QObject, on_end: Callable[[], object]) -> None:
        super().__init__(parent, singleShot=True)
        self.timeout.connect(on_end)

    def begin(self) -> None:
        self.start(QApplication.doubleClickInterval())
