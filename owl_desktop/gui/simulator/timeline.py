"""The bench's timeline: a row for each job and a letter for each tick, and their legend."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from owl_desktop.gui.theme import SMALL, Tone, colours, font
from owl_desktop.gui.widgets.labels import Label, tooltip
from owl_desktop.gui.widgets.layout import STRETCH, holder, row
from owl_desktop.gui.widgets.tables.cells import paint_text
from owl_desktop.gui.widgets.tables.model import Index
from owl_desktop.simulator.bench import Letter

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_TONES = {
    Letter.WAITING: Tone.MUTED,
    Letter.QUEUED: Tone.WARNING,
    Letter.RUNNING: Tone.ACCENT,
    Letter.COMPLETED: Tone.GOOD,
    Letter.FAILED: Tone.DANGER,
    Letter.CANCELLED: Tone.TEXT,
}
_LETTER_SCALE = 0.83
_WIDEST_NAME = 110
_TICKS_A_MARK = 5


class TimelineModel(QAbstractTableModel):
    """It has a column for every tick of the replay, and letters up to `tick`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self.tick = 0
        self._letters: list[str] = []

    def set_timeline(self, timeline: dict[str, str]) -> None:
        self.beginResetModel()
        self.names, self._letters = list(timeline), list(timeline.values())
        self.endResetModel()

    def set_tick(self, tick: int) -> None:
        self.tick, last = tick, self.columnCount() - 1
        self.dataChanged.emit(self.index(0, 0), self.index(self.rowCount() - 1, last))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, last)

    def letter(self, index: Index) -> Letter | None:
        is_played = index.isValid() and index.column() <= self.tick
        return Letter(self._letters[index.row()][index.column()]) if is_played else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() or not self._letters else len(self._letters[0])

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        if (letter := self.letter(index)) is None:
            return None
        if role not in (_Role.AccessibleTextRole, _Role.ToolTipRole):
            return letter.value if role == _Role.DisplayRole else None
        words = f"{self.names[index.row()]}, tick {index.column()}: {letter.name.lower()}"
        return tooltip(words) if role == _Role.ToolTipRole else words

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> str | None:
        if role != _Role.DisplayRole or section < 0:
            return None
        if orientation is Qt.Orientation.Horizontal:
            return str(section)
        return self.names[section] if section < len(self.names) else None


class Timeline(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.letters = TimelineModel(self)
        self.setAccessibleName("Timeline")
        self.setHorizontalHeader(_Ruler(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Names(Qt.Orientation.Vertical, self))
        self.setModel(self.letters)
        self.setItemDelegate(_Letters(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setStyleSheet(
            "QTableView, QHeaderView, QTableCornerButton::section, QTableView::corner"
            " { background: transparent; border: none; }"
        )
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 15)

    def show_timeline(self, timeline: dict[str, str]) -> None:
        self.letters.set_timeline(timeline)
        widest = max(map(self.fontMetrics().horizontalAdvance, timeline))
        self.verticalHeader().setFixedWidth(min(widest, _WIDEST_NAME) + 14)
        self._fit_ticks()
        self.updateGeometries()

    def show_tick(self, tick: int) -> None:
        self.letters.set_tick(tick)
        down = self.verticalScrollBar().value()
        self.scrollTo(self.letters.index(0, tick))
        self.verticalScrollBar().setValue(down)

    def _fit_ticks(self) -> None:
        """Ticks get narrower before they scroll."""
        beside = self.verticalHeader().width() + self.verticalScrollBar().sizeHint().width()
        least, most = self.fontMetrics().height(), self.verticalHeader().defaultSectionSize()
        width = (self.width() - beside) // max(self.letters.columnCount(), 1)
        self.horizontalHeader().setDefaultSectionSize(min(max(width, least), most))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_ticks()
        super().resizeEvent(event)


class _Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, timeline: Timeline) -> None:
        super().__init__(orientation, timeline)
        self.letters = timeline.letters
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)


class _Ruler(_Header):
    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 4)

    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        is_now = section == self.letters.tick
        is_beside_now = abs(section - self.letters.tick) == 1
        if is_now or (section % _TICKS_A_MARK == 0 and not is_beside_now):
            painter.setFont(font(_LETTER_SCALE, bold=is_now))
            painter.setPen(colours().accent if is_now else colours().muted)
            width = painter.fontMetrics().horizontalAdvance(str(section))
            left = min(max(box.left() + (box.width() - width) // 2, 0), self.width() - width)
            room = QRect(left, box.top(), width + 1, box.height())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, str(section))


class _Names(_Header):
    def paintSection(self, painter: QPainter, box: QRect, section: int) -> None:
        name = self.letters.names[section]
        paint_text(painter, box.adjusted(0, 0, -8, 0), name, font(), Tone.TEXT)


class _Letters(QStyledItemDelegate):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(timeline)
        self._letters = timeline.letters

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.save()
        _paint_letter(painter, option.rect, self._letters.letter(index), outlined=has_focus)
        painter.restore()


def _paint_letter(painter: QPainter, box: QRect, letter: Letter | None, *, outlined: bool) -> None:
    """With no letter, the place of a tick that is yet to be played."""
    theme = colours()
    if letter is None:
        ground, ink = theme.wash(Tone.MUTED, 0.05), theme.muted
    elif letter is Letter.RUNNING:
        ground, ink = theme.accent, theme.on_accent
    else:
        ground, ink = theme.wash(_TONES[letter], 0.15), theme.of(_TONES[letter])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.text if outlined else Qt.GlobalColor.transparent)
    painter.setBrush(ground)
    painter.drawRoundedRect(box.toRectF().adjusted(1, 2, -1, -2), 4, 4)
    painter.setFont(font(_LETTER_SCALE, bold=True))
    painter.setPen(ink)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter or "")


class _Swatch(QWidget):
    def __init__(self, letter: Letter) -> None:
        super().__init__()
        self._letter = letter
        side = self.fontMetrics().height() + 3
        self.setFixedSize(side, side + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _paint_letter(painter, self.rect(), self._letter, outlined=False)


def legend() -> QWidget:
    entries = []
    for letter in Letter:
        entry = holder(row(_Swatch(letter), Label(letter.meaning, Tone.MUTED, scale=SMALL), gap=4))
        entries.append(entry)
    return holder(row(*entries, STRETCH, gap=14))
