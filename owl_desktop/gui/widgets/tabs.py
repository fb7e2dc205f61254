"""Tabs that keys open."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTableView, QTabWidget, QTextEdit, QWidget

from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import tooltip
from owl_desktop.gui.widgets.layout import column


class Tabs(QTabWidget):
    """Alt and its number opens each. A page given as a function is built when first seen."""

    def __init__(self, name: str, pages: Mapping[str, QWidget | Callable[[], QWidget]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName("Tabs")
        for number, (title, page) in enumerate(pages.items()):
            keys = f"Alt+{number + 1}"
            self.addTab(page if isinstance(page, QWidget) else _Deferred(page, self), title)
            self.setTabToolTip(number, tooltip(f"{title} ({keys})"))
            opener = action(self, title, partial(self.enter, number), keys)
            opener.setShortcutContext(Qt.ShortcutContext.WindowShortcut)

    def enter(self, number: int) -> None:
        """Opens a tab, and gives the keyboard to what there is to read, or else to an input."""
        if not self.isTabVisible(number):
            return
        self.setCurrentIndex(number)
        takers = _takers(self.currentWidget() or self)
        takers = [each for each in takers if each.isVisible() and each.isEnabled()]
        readable = [each for each in takers if isinstance(each, QTableView | QTextEdit)]
        [*readable, *takers, self][0].setFocus()


class _Deferred(QWidget):
    def __init__(self, build: Callable[[], QWidget], tabs: Tabs) -> None:
        super().__init__()
        self._build, self._bar = build, tabs.tabBar()

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            page = self._build()
            self.setLayout(layout := column(page))
            page.show()
            layout.invalidate()
            layout.activate()
            # A new widget would come last in the window's order.
            for earlier, later in pairwise([self._bar, *_takers(page)]):
                self.setTabOrder(earlier, later)


def _takers(page: QWidget) -> list[QWidget]:
    """What Tab can reach in a page, in its order."""
    found: list[QWidget] = []
    inside, widget = set(page.findChildren(QWidget)), page
    while len(found) < len(inside) and (widget := widget.nextInFocusChain() or page) is not page:
        if widget in inside:
            found.append(widget)
    return [each for each in found if each.focusPolicy() & Qt.FocusPolicy.TabFocus]
