"""Tabs that keys open."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QTabWidget, QTextEdit, QWidget

from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import tooltip


class Tabs(QTabWidget):
    """Alt and its number opens each."""

    def __init__(self, name: str, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName("Tabs")
        for number, (title, page) in enumerate(pages.items()):
            keys = f"Alt+{number + 1}"
            self.addTab(page, title)
            self.setTabToolTip(number, tooltip(f"{title} ({keys})"))
            opener = action(self, title, partial(self.enter, number), keys)
            opener.setShortcutContext(Qt.ShortcutContext.WindowShortcut)

    def enter(self, number: int) -> None:
        """Opens a tab, and gives the keyboard to what there is to read, or else to an input."""
        self.setCurrentIndex(number)
        takers = [
            each
            for each in (self.currentWidget() or self).findChildren(QWidget)
            if each.isVisible()
            and each.isEnabled()
            and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        readable = [each for each in takers if isinstance(each, QTableView | QTextEdit)]
        [*readable, *takers, self][0].setFocus()
