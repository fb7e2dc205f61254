"""The box that narrows a table."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.gui.widgets.labels import tooltip
from owl_desktop.gui.widgets.tables.view import TableView


class SearchBox(QLineEdit):
    """Ctrl+F comes here; Esc clears it; Down and Enter go to the first match on `page`."""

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
            table = self._page.focusWidget()
            if self.text() and isinstance(table, TableView) and not table.selected_rows():
                table.select(*table.rows.keys[:1])
        else:
            super().keyPressEvent(event)
