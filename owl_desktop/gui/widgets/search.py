"""The box that narrows a table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.gui.widgets.labels import tooltip


class SearchBox(QLineEdit):
    """Ctrl+F comes here; Esc clears it; Down and Enter go back to `page`."""

    def __init__(self, page: QWidget, name: str, width: int) -> None:
        super().__init__()
        self._page = page
        self.setPlaceholderText(name)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(f"{name} (Ctrl+F)"))
        self.setClearButtonEnabled(True)
        self.setFixedWidth(width)
        QShortcut(QKeySequence("Ctrl+F"), self).activated.connect(self.setFocus)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Down, Qt.Key.Key_Return):
            self._page.setFocus()
        else:
            super().keyPressEvent(event)
