"""A word or two of state on a coloured ground."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from owl_desktop.core.text import first_line
from owl_desktop.gui.theme import Tone, colours, font

_PADDING = 8
_LONGEST = 48


class Badge(NamedTuple):
    """What a pill says."""

    text: str
    tone: Tone = Tone.MUTED


def _font() -> QFont:
    return font(0.83, bold=True)


def pill_size(text: str) -> QSize:
    metrics = QFontMetrics(_font())
    width = metrics.horizontalAdvance(first_line(text, _LONGEST)) + 2 * _PADDING + 1
    return QSize(width, metrics.height() + 6)


def paint_pill(painter: QPainter, box: QRect, badge: Badge) -> QRect:
    """At the left of `box`, halfway down it, and no wider. Returns the room that it took."""
    size = pill_size(badge.text)
    top = box.top() + (box.height() - size.height()) // 2
    pill = QRect(box.left(), top, min(size.width(), box.width()), size.height())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours().wash(badge.tone))
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
    painter.setFont(_font())
    painter.setPen(colours().of(badge.tone))
    text = painter.fontMetrics().elidedText(
        first_line(badge.text, _LONGEST), Qt.TextElideMode.ElideRight, pill.width() - 2 * _PADDING
    )
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
    return pill


class Pill(QWidget):
    def __init__(self, text: str = "", tone: Tone = Tone.MUTED) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set(text, tone)

    def set(self, text: str, tone: Tone = Tone.MUTED) -> None:
        self.badge = Badge(text, tone)
        self.setAccessibleName(text)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return pill_size(self.badge.text)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.badge.text:
            with QPainter(self) as painter:
                paint_pill(painter, self.rect(), self.badge)
