"""Opens the window with the size and in the place that it last had."""

from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QWidget

from owl_desktop.gui.kept_texts import KeptTexts, Texts


class Placement:
    """It is read before there is a window, so that the window need not jump once shown."""

    def __init__(self, path: Path) -> None:
        self._geometry = QByteArray()
        self._window: QWidget | None = None
        self._kept = KeptTexts(path)
        self._kept.load(self._take)

    def apply_to(self, window: QWidget) -> None:
        """Qt ignores a geometry that is damaged, and fits the rest to today's screens."""
        self._window = window
        window.restoreGeometry(self._geometry)

    def close(self) -> None:
        if self._window:
            self._kept.save({"geometry": self._window.saveGeometry().toHex().toStdString()})
        self._kept.files.close()

    def _take(self, texts: Texts) -> None:
        self._geometry = QByteArray.fromHex(texts.get("geometry", "").encode())
        if self._window:
            self.apply_to(self._window)
