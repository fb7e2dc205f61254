"""What a table's cell holds, and how it is painted."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QApplication

from owl_desktop.core.text import first_line, joined
from owl_desktop.gui.icons import ICON_SIZE, paint_icon
from owl_desktop.gui.theme import SMALL, Tone, colours, font
from owl_desktop.gui.widgets.pills import Badge, paint_pill, pill_size
from owl_desktop.gui.widgets.usage_bar import BAR_HEIGHT, Usage, paint_usage

CELL_PADDING = 10
_GAP = 8
_LONGEST = 300
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft


class Cell(NamedTuple):
    """From the top: `text` and its `badges`, a bar for `usage`, and `sub` in small type."""

    text: str = ""
    sub: str = ""
    badges: tuple[Badge, ...] = ()
    tone: Tone = Tone.TEXT
    bold: bool = False
    icon: str = ""
    icon_tone: Tone = Tone.MUTED
    usage: Usage | None = None
    tip: str = ""  # the tooltip, if it should say more than the cell

    @property
    def words(self) -> str:
        """All of it, for a screen reader or a tooltip."""
        first = joined(self.text, *(badge.text for badge in self.badges))
        return "\n".join(filter(None, (first, self.sub)))


def row_height(lines: int) -> int:
    return _first_height() + (lines - 1) * _sub_height() + 18


def _first_height() -> int:
    return _line_heights(QApplication.font())[0]


def _sub_height() -> int:
    return _line_heights(QApplication.font())[1]


@cache
def _line_heights(_: QFont) -> tuple[int, int]:
    """Every cell needs them, and they change only with the application's font."""
    first = max(QFontMetrics(font()).height(), pill_size("").height()) + 2
    return first, QFontMetrics(font(SMALL)).height() + 4


def paint_cell(painter: QPainter, box: QRect, cell: Cell) -> None:
    box = box.adjusted(CELL_PADDING, 0, -CELL_PADDING // 2, 0)
    if cell.icon:
        square = QRect(box.left(), box.top(), ICON_SIZE, box.height())
        paint_icon(painter, cell.icon, square, colours().of(cell.icon_tone))
        box.setLeft(box.left() + ICON_SIZE + _GAP)
    first = _first_height() if cell.text or cell.badges else 0
    bar = BAR_HEIGHT if cell.usage else 0
    sub = _sub_height() if cell.sub else 0
    top = box.top() + (box.height() - first - bar - sub) // 2
    _paint_first_line(painter, QRect(box.left(), top, box.width(), first), cell)
    if cell.usage:
        paint_usage(painter, QRect(box.left(), top + first, box.width() - _GAP, bar), cell.usage)
    if cell.sub:
        line = QRect(box.left(), top + first + bar, box.width(), sub)
        paint_text(painter, line, cell.sub, font(SMALL), Tone.MUTED)


def _paint_first_line(painter: QPainter, line: QRect, cell: Cell) -> None:
    if cell.text:
        wanted = sum(pill_size(badge.text).width() + _GAP for badge in cell.badges)
        room = line.adjusted(0, 0, -min(wanted, line.width() * 2 // 3), 0)
        used = paint_text(painter, room, cell.text, font(bold=cell.bold), cell.tone)
        line.setLeft(line.left() + used + _GAP)
    for badge in cell.badges:
        if line.width() > 2 * line.height():
            line.setLeft(paint_pill(painter, line, badge).right() + _GAP // 2 + 1)


def paint_text(painter: QPainter, box: QRect, text: str, face: QFont, tone: Tone) -> int:
    """One line, cut to fit. Returns its width."""
    painter.setFont(face)
    painter.setPen(colours().of(tone))
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(first_line(text, _LONGEST), Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, _LEFT, shown)
    return metrics.horizontalAdvance(shown)
