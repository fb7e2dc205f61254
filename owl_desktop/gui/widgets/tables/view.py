"""The table that every list in the window is. Its selection and scroll survive updates."""

from collections.abc import Callable, Collection, Hashable, Sequence
from itertools import groupby
from typing import Any, Generic

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from owl_desktop.gui.theme import SMALL, Tone, colours, font, scaled
from owl_desktop.gui.widgets.tables.cells import (
    CELL_PADDING,
    Cell,
    paint_cell,
    paint_text,
    row_height,
)
from owl_desktop.gui.widgets.tables.model import Column, Index, Item, KeyedModel

_Select = QItemSelectionModel.SelectionFlag
_TALLEST = 100_000


class TableView(QTableView, Generic[Item]):
    """With a single column it has no header, and looks like a list."""

    selection_changed = Signal()  # other items are selected, not merely moved or reworded
    opened = Signal(object)  # the item that was double-clicked, or had Enter pressed on it

    def __init__(
        self,
        name: str,
        columns: Sequence[Column],
        key: Callable[[Item], Hashable],
        describe: Callable[[Item], Sequence[Cell]],
        *,
        lines: int = 2,
        multiple: bool = False,
    ) -> None:
        super().__init__()
        self._updating = False
        self._neighbours: dict[int, TableView[Any]] = {}  # by the key that leads there
        self.rows = KeyedModel(columns, key, describe, self)
        self.setAccessibleName(name)
        self.setHorizontalHeader(_Header(self))
        self.setModel(self.rows)
        self.setItemDelegate(_Delegate(self))
        self.horizontalHeader().setVisible(len(columns) > 1)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height(lines))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        modes = self.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if multiple else modes.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def row_height(self) -> int:
        return self.verticalHeader().defaultSectionSize()

    def height_for(self, rows: int) -> int:
        header = self.horizontalHeader()
        return rows * self.row_height + (0 if header.isHidden() else header.sizeHint().height())

    def hug_rows(self) -> None:
        """Takes no more height than the rows need, so that what follows comes right after."""
        self.setMinimumHeight(self.height_for(1))
        self.setMaximumHeight(min(self.height_for(max(len(self.rows.keys), 1)), _TALLEST))

    def lead_to(self, below: "TableView[Any]") -> None:
        """The arrow keys then pass between the two as if they were one."""
        self._neighbours[Qt.Key.Key_Down], below._neighbours[Qt.Key.Key_Up] = below, self

    def set_items(self, items: Sequence[Item]) -> None:
        """If all that was selected is gone, the item that took its place is selected."""
        old_keys, selected = self.rows.keys, self.selected_keys()
        current, scroll = self.currentIndex().row(), self.verticalScrollBar().value()
        self._updating = True
        top, bottom = (y // self.row_height for y in (scroll, scroll + self.viewport().height()))
        self.rows.forget_rows_outside(range(top, bottom + 1))
        self.rows.set_items(items)
        if self.rows.keys != old_keys:
            self._restore_selection(selected, old_keys, current)
            self._restore_scroll(old_keys, scroll, selected)
        self._updating = False
        if set(self.selected_keys()) != set(selected):
            self.selection_changed.emit()

    def selected(self) -> list[Item]:
        return [self.rows.items[row] for row in self.selected_rows()]

    def selected_keys(self) -> list[Any]:
        return [self.rows.keys[row] for row in self.selected_rows()]

    def current(self) -> Item | None:
        """The first selected item."""
        return next(iter(self.selected()), None)

    def select(self, *keys: Hashable) -> None:
        """Selects these alone, and scrolls to the first."""
        if rows := self._rows_of(keys):
            self.selectionModel().setCurrentIndex(self.rows.index(rows[0], 0), _Select.NoUpdate)
            self.scrollTo(self.currentIndex())
        self._select_rows(rows)

    def selected_rows(self) -> list[int]:
        # `selectedRows` would call into the model for every cell.
        selection = self.selectionModel().selection()
        spans = (selection.at(each) for each in range(selection.count()))
        return sorted({row for span in spans for row in range(span.top(), span.bottom() + 1)})

    def _rows_of(self, keys: Collection[Hashable]) -> list[int]:
        wanted = set(keys)
        return [row for row, key in enumerate(self.rows.keys) if key in wanted] if wanted else []

    def _select_rows(self, rows: list[int]) -> None:
        selection, last_column = QItemSelection(), len(self.rows.columns) - 1
        for _, run in groupby(enumerate(rows), lambda each: each[1] - each[0]):
            span = [row for _, row in run]
            selection.select(self.rows.index(span[0], 0), self.rows.index(span[-1], last_column))
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def _restore_selection(self, selected: list[Any], old_keys: list[Any], current: int) -> None:
        rows = self._rows_of(selected)
        if selected and not rows and self.rows.keys:
            rows = [min(old_keys.index(selected[0]), len(self.rows.keys) - 1)]
        row = self.rows.row_of(old_keys[current]) if current >= 0 else None
        if row is not None or rows:
            self.setAutoScroll(False)
            index = self.rows.index(rows[0] if row is None else row, 0)
            self.selectionModel().setCurrentIndex(index, _Select.NoUpdate)
            self.setAutoScroll(True)
        self._select_rows(rows)

    def _restore_scroll(self, old_keys: list[Any], scroll: int, selected: list[Any]) -> None:
        """Keeps the top row in place while others come and go above it."""
        top = scroll // self.row_height
        if 0 < top < len(old_keys) and old_keys[top] not in selected:
            row = self.rows.row_of(old_keys[top])
            scroll += 0 if row is None else (row - top) * self.row_height
        self.updateGeometries()
        self.verticalScrollBar().setValue(scroll)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._updating:
            self.selection_changed.emit()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(self.row_height // 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_columns()

    def fit_columns(self) -> None:
        shown = {n: each for n, each in enumerate(self.rows.columns) if not self.isColumnHidden(n)}
        fixed = sum(scaled(each.width) for each in shown.values())
        # With or without a scroll bar, so that columns neither jump nor differ between tables.
        spare = max(0, self.width() - self.verticalScrollBar().sizeHint().width() - fixed)
        shares = sum(each.stretch for each in shown.values()) or 1
        for number, each in shown.items():
            self.setColumnWidth(number, scaled(each.width) + spare * each.stretch // shares)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and (item := self.current()) is not None:
            self.opened.emit(item)
        elif event.key() == Qt.Key.Key_Down and self.rows.keys and not self.selected_rows():
            self.select(self.rows.keys[max(0, self.currentIndex().row())])
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers():
            self.select(
                *self.rows.keys[:1] if event.key() == Qt.Key.Key_Home else self.rows.keys[-1:]
            )
        elif event.modifiers() or not self._pass_to_neighbour(event.key()):
            super().keyPressEvent(event)

    def _pass_to_neighbour(self, key: int) -> bool:
        neighbour = self._neighbours.get(key)
        leaves_at, enters_at = (-1, 0) if key == Qt.Key.Key_Down else (0, -1)
        if neighbour is None or not neighbour.isVisible():
            return False
        if self.selected_keys() != [self.rows.keys[leaves_at]]:
            return False
        neighbour.select(neighbour.rows.keys[enters_at])
        neighbour.setFocus()
        return True

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        row = self.rowAt(event.position().toPoint().y())
        if row >= 0 and event.button() is Qt.MouseButton.LeftButton:
            self.opened.emit(self.rows.items[row])


class _Header(QHeaderView):
    def __init__(self, table: TableView[Any]) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._columns = table.rows.columns
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(0)
        self.setStretchLastSection(True)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 18)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        title, room = self._columns[section].title, box.adjusted(CELL_PADDING, 0, 0, 0)
        paint_text(painter, room, title, font(SMALL, bold=True), Tone.MUTED)
        painter.fillRect(box.left(), box.bottom(), box.width(), 1, colours().line)


class _Delegate(QStyledItemDelegate):
    def __init__(self, table: TableView[Any]) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, box = self._table, option.rect
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        has_focus = table.hasFocus() and table.currentIndex().row() == index.row()
        painter.save()
        if len(table.rows.columns) == 1:
            _paint_list_ground(painter, box, is_selected, has_focus)
        else:
            _paint_row_ground(painter, box, is_selected, has_focus and index.column() == 0)
        paint_cell(painter, box, table.rows.cells(index.row())[index.column()])
        painter.restore()


def _paint_list_ground(painter: QPainter, box: QRect, is_selected: bool, has_focus: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colours().wash(Tone.ACCENT, 0.5 if has_focus else 0))
    painter.setBrush(colours().selection if is_selected else Qt.GlobalColor.transparent)
    painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 8, 8)


def _paint_row_ground(painter: QPainter, box: QRect, is_selected: bool, has_focus: bool) -> None:
    if is_selected:
        painter.fillRect(box, colours().selection)
    if has_focus and is_selected:
        painter.fillRect(box.left(), box.top(), 2, box.height(), colours().accent)
    painter.fillRect(box.left(), box.bottom(), box.width(), 1, colours().line)
