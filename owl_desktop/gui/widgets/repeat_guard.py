"""Keeps a doubled key press from deciding on whatever has taken the first subject's place."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication


class RepeatGuard(QTimer):
    """Active for as long as the desktop counts two clicks as a double click."""

    def __init__(self, parent: QObject, on_end: Callable[[], object] | None = None) -> None:
        super().__init__(parent, singleShot=True)
        if on_end:
            self.timeout.connect(on_end)

    def begin(self) -> None:
        self.start(QApplication.doubleClickInterval())

    def admit(self) -> bool:
        """Whether a press is a first one. If so, the guard begins."""
        if is_first := not self.isActive():
            self.begin()
        return is_first
