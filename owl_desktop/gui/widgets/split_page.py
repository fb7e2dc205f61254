"""A page with a list on the left, and its selected item on the right."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import SMALL, TITLE, Tone
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import MARGIN, STRETCH, Divider, column, holder, row
from owl_desktop.gui.widgets.page import LiveWidget
from owl_desktop.gui.widgets.tables.view import TableView

_LIST_WIDTHS = (270, 360)
_PANE_WIDTH = 640


class SplitPage(LiveWidget):
    def __init__(self, context: Context, title: str) -> None:
        super().__init__(context)
        self.setAccessibleName(title)
        heading = Label(title, scale=TITLE, bold=True)
        heading.setMinimumHeight(34)
        self.header = row(heading, STRETCH)
        self.subtitle = Label(tone=Tone.MUTED, scale=SMALL, wrap=True)
        self._right = QStackedLayout()

    def lay_out(
        self, table: TableView[Any], pane: QWidget, empty: QWidget, *below: QWidget
    ) -> None:
        """`empty` stands in for `pane` while the list is empty."""
        self._table = table
        heading = column(self.header, self.subtitle, gap=2)
        heading.setContentsMargins(MARGIN // 2, 0, 0, 0)
        left = column(heading, table, *below)
        left.setStretchFactor(table, 1)
        left.setContentsMargins(MARGIN // 2, 17, MARGIN // 2, MARGIN // 2)
        self._left = holder(left)
        whole = row(self._left, Divider(vertical=True), holder(self._right), gap=0)
        whole.setStretch(2, 1)
        self.setLayout(whole)
        self._sides = empty, pane
        # Both halves at once would stall the window. `QTimer.singleShot` would come before input.
        later = QTimer(self, singleShot=True)
        later.timeout.connect(self._fill_right)
        later.start(0)
        self.setFocusProxy(table)

    def show_items(self, items: Sequence[Any]) -> None:
        self._table.set_items(items)
        if items and self._table.current() is None:
            self._table.select(self._table.rows.keys[0])
        self._right.setCurrentIndex(bool(items))

    def _fill_right(self) -> None:
        for side in self._sides:
            self._right.addWidget(side)
        self._right.setCurrentIndex(bool(self._table.rows.keys))

    def resizeEvent(self, event: QResizeEvent) -> None:
        least, most = _LIST_WIDTHS
        self._left.setFixedWidth(max(least, min(most, self.width() - _PANE_WIDTH)))
