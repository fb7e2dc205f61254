"""A table of items that keep their identity, by a key, from one update to the next."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from owl_desktop.gui.widgets.labels import tooltip
from owl_desktop.gui.widgets.tables.cells import Cell

Item = TypeVar("Item")
Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_MOST_ROWS_COMPARED = 60
_SPOKEN = Qt.ItemDataRole.AccessibleTextRole.value
_WORDS = (Qt.ItemDataRole.DisplayRole.value, _SPOKEN)
_TOOLTIP = Qt.ItemDataRole.ToolTipRole.value


class Column(NamedTuple):
    title: str
    width: int = 0  # in pixels, at the usual size of font
    stretch: int = 0  # its share of the width that is left over


class KeyedModel(QAbstractTableModel, Generic[Item]):
    """`describe` is asked only for the rows that are looked at."""

    def __init__(
        self,
        columns: Sequence[Column],
        key: Callable[[Item], Hashable],
        describe: Callable[[Item], Sequence[Cell]],
        parent: QObject | None = None,
    ) -> None:
        super().__init__(parent)
        self.columns = columns
        self.items: Sequence[Item] = ()
        self.keys: list[Hashable] = []
        self._key = key
        self._describe = describe
        self._cells: dict[int, Sequence[Cell]] = {}

    def set_items(self, items: Sequence[Item]) -> None:
        keys, seen = list(map(self._key, items)), self._cells
        if keys != self.keys:
            self.beginResetModel()
            self.items, self.keys, self._cells = items, keys, {}
            self.endResetModel()
            return
        self.items, self._cells = items, {}
        # Wording a screenful of rows again costs far less than painting it again.
        if len(seen) > _MOST_ROWS_COMPARED or any(self.cells(row) != seen[row] for row in seen):
            last = self.index(len(keys) - 1, len(self.columns) - 1)
            self.dataChanged.emit(self.index(0, 0), last)

    def forget_rows_outside(self, rows: range) -> None:
        """Spares `set_items` from wording the others again."""
        self._cells = {row: cells for row, cells in self._cells.items() if row in rows}

    def row_of(self, key: Hashable) -> int | None:
        try:
            return self.keys.index(key)
        except ValueError:
            return None

    def cells(self, row: int) -> Sequence[Cell]:
        if row not in self._cells:
            self._cells[row] = self._describe(self.items[row])
        return self._cells[row]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid() or (role not in _WORDS and role != _TOOLTIP):
            return None
        cells = self.cells(index.row())
        if role == _SPOKEN and index.column() == 0:  # the focus rests there, and stands for the row
            return ". ".join(filter(None, (cell.words for cell in cells)))
        cell = cells[index.column()]
        return tooltip(cell.tip or cell.words) if role == _TOOLTIP else cell.words

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        is_title = role in _WORDS and orientation is Qt.Orientation.Horizontal
        return self.columns[section].title if is_title and section < len(self.columns) else None
