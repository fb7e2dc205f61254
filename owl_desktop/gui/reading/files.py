"""The list of a diff's files, with their read marks."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from owl_desktop.gui.diff.model import DiffModel
from owl_desktop.gui.diff.painting import paint_tick, size_of
from owl_desktop.gui.diff.view import DiffView
from owl_desktop.gui.theme import SMALL, colours, font
from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import tooltip
from owl_desktop.gui.widgets.tables.model import Index

_ROOT = QModelIndex()
_TICK_WIDTH = 32
_PADDING = 8
_ROLES = (Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value)


class FileList(QListView):
    """Follows the diff as it scrolls. A click goes to a file, or on its box marks it."""

    def __init__(self, view: DiffView) -> None:
        super().__init__()
        self._view = view
        self._files = _Files(view.diff, self)
        self.setModel(self._files)
        self.setItemDelegate(_FileDelegate(view.diff, self))
        self.setAccessibleName("Files")
        self.setUniformItemSizes(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the keys with the diff
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(1)
        view.moved.connect(self._follow)
        view.selectionModel().currentChanged.connect(self._follow)
        action(self, "Go to the file", lambda: self.activated.emit(self.currentIndex()), "Return")
        action(self, "Mark as read", lambda: self._toggle(self.currentIndex().row()), "Space")

    def dataChanged(self, first: Index, last: Index, roles: Sequence[int] = ()) -> None:
        """Skips QListView's own, which lays out every row again. No row changes its size."""
        QAbstractItemView.dataChanged(self, first, last, roles)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if event.position().x() < _TICK_WIDTH:
            self._toggle(index.row())
        elif index.isValid():
            self.activated.emit(index)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _toggle(self, number: int) -> None:
        if number >= 0:
            path = self._view.diff.files[number].change.path
            self._view.set_read(path, path not in self._view.diff.read)
            self.setCurrentIndex(self._files.index(number))

    def _follow(self) -> None:
        if row := self._view.current_row():
            self.setCurrentIndex(self._files.index(row.file_number))


class _Files(QAbstractListModel):
    def __init__(self, diff: DiffModel, parent: QListView) -> None:
        super().__init__(parent)
        self._diff, self._count = diff, len(diff.files)
        diff.modelReset.connect(self._recount)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in _ROLES or not index.isValid():
            return None
        said = self._diff.index(self._diff.heading_of(index.row())).data()
        return tooltip(said) if role == Qt.ItemDataRole.ToolTipRole else said

    def _recount(self) -> None:
        if self._count != len(self._diff.files):
            self.beginResetModel()
            self._count = len(self._diff.files)
            self.endResetModel()
        elif self._count:
            self.dataChanged.emit(self.index(0), self.index(self._count - 1))


class _FileDelegate(QStyledItemDelegate):
    def __init__(self, diff: DiffModel, parent: QListView) -> None:
        super().__init__(parent)
        self._diff = diff

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        file, theme = self._diff.files[index.row()], colours()
        box: QRect = option.rect
        is_read, middle = file.change.path in self._diff.read, Qt.AlignmentFlag.AlignVCenter
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            shape = QPainterPath()
            shape.addRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.fillPath(shape, theme.selection)
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.strokePath(shape, theme.accent)
        paint_tick(painter, box.adjusted(_PADDING, 0, 0, 0), is_read)
        room = box.adjusted(_TICK_WIDTH, 0, -_PADDING, 0)
        painter.setFont(font(SMALL))
        painter.setPen(theme.muted)
        painter.drawText(room, middle | Qt.AlignmentFlag.AlignRight, size_of(file))
        width = room.width() - painter.fontMetrics().horizontalAdvance(size_of(file)) - _PADDING
        painter.setFont(font())
        painter.setPen(theme.muted if is_read else theme.text)
        name = painter.fontMetrics().elidedText(file.name, Qt.TextElideMode.ElideLeft, width)
        painter.drawText(room, middle, name)
        painter.restore()
