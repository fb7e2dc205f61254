"""A diff as one flat list: each file's heading, then its lines if it is open."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt

from owl_desktop.gui.review.diff_lines import CODE, DiffFile, Line
from owl_desktop.gui.widgets.tables.model import Index

_ROOT = QModelIndex()
_ROLES = (Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.AccessibleDescriptionRole.value)
_GENERATED = (".lock", "-lock.json", "-lock.yaml", ".min.js", ".min.css", ".map", "go.sum")


class Row(NamedTuple):
    file_number: int
    file: DiffFile
    offset: int  # 0 for the heading; a line's is one more than its place in the file
    is_open: bool

    @property
    def line(self) -> Line | None:
        """None for the heading."""
        return self.file.lines[self.offset - 1] if self.offset else None

    @property
    def is_last(self) -> bool:
        return not self.is_open or self.offset == len(self.file.lines)


class DiffModel(QAbstractListModel):
    """Showing and folding take no time in proportion to the number of lines."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.files: Sequence[DiffFile] = ()
        self._open: list[bool] = []
        self._starts = [0]

    def show_files(self, files: Sequence[DiffFile], *, opened: bool | None = None) -> None:
        """Unless told, it opens the files that are worth reading."""
        self.beginResetModel()
        self.files = files
        self._open = [_is_worth_reading(file) if opened is None else opened for file in files]
        self._count_rows()
        self.endResetModel()

    def set_open(self, file_number: int, opened: bool) -> None:
        if self._open[file_number] == opened:
            return
        heading = self._starts[file_number]
        begin, end = (
            (self.beginInsertRows, self.endInsertRows)
            if opened
            else (self.beginRemoveRows, self.endRemoveRows)
        )
        begin(_ROOT, heading + 1, heading + len(self.files[file_number].lines))
        self._open[file_number] = opened
        self._count_rows()
        end()
        self.dataChanged.emit(self.index(heading), self.index(heading))

    @property
    def any_open(self) -> bool:
        return any(self._open)

    def heading_of(self, file_number: int) -> int:
        return self._starts[file_number]

    def row(self, number: int) -> Row:
        file_number = bisect_right(self._starts, number) - 1
        offset = number - self._starts[file_number]
        return Row(file_number, self.files[file_number], offset, self._open[file_number])

    def text_of(self, first: int, last: int) -> str:
        """Rows for the clipboard: whole lines, however long, without their signs."""
        texts: list[str] = []
        for number in range(self.row(first).file_number, self.row(last).file_number + 1):
            file, start = self.files[number], self._starts[number]
            lines = [line.text for line in file.lines] if self._open[number] else []
            texts += [file.change.path, *lines][max(0, first - start) : last - start + 1]
        return "\n".join(texts)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._starts[-1]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in _ROLES or not index.isValid():
            return None
        row = self.row(index.row())
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return None if row.line else ("expanded" if row.is_open else "collapsed")
        if line := row.line:
            return line.kind.value + line.shown if line.kind in CODE else line.shown
        change = row.file.change
        return f"{row.file.name}, {change.status}, +{change.added} −{change.removed}"

    def _count_rows(self) -> None:
        pairs = zip(self.files, self._open, strict=True)
        self._starts = [0, *accumulate(1 + len(file.lines) * opened for file, opened in pairs)]


def _is_worth_reading(file: DiffFile) -> bool:
    return file.change.status != "deleted" and not file.change.path.endswith(_GENERATED)
