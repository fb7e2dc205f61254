"""How much of a window is used, with its ceiling marked."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.core.usage import START_MARGIN_POINTS
from owl_desktop.gui.theme import Tone, colours

BAR_HEIGHT = 12


class Usage(NamedTuple):
    percent: float | None  # None is unknown
    ceiling: float

    @property
    def tone(self) -> Tone:
        is_full = self.percent is not None and self.percent >= self.ceiling - START_MARGIN_POINTS
        return Tone.WARNING if is_full else Tone.ACCENT

    @property
    def figure(self) -> str:
        return "unknown" if self.percent is None else f"{self.percent:.0f}%"


def paint_usage(painter: QPainter, box: QRect, usage: Usage) -> None:
    middle = QRectF(box).center().y()
    track = QRectF(box.left(), middle - 3, box.width(), 6)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colours().wash(Tone.MUTED, 0.18))
    painter.drawRoundedRect(track, 3, 3)
    if usage.percent:
        track.setWidth(max(6, box.width() * min(usage.percent, 100) / 100))
        painter.setBrush(colours().of(usage.tone))
        painter.drawRoundedRect(track, 3, 3)
    mark = box.left() + round((box.width() - 2) * usage.ceiling / 100)
    painter.setBrush(colours().text)
    painter.drawRoundedRect(QRectF(mark, middle - BAR_HEIGHT / 2, 2, BAR_HEIGHT), 1, 1)
    painter.restore()


class UsageBar(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedHeight(BAR_HEIGHT)
        self.usage = Usage(None, 100)

    def set_usage(self, usage: Usage) -> None:
        self.setAccessibleDescription(f"{usage.figure}; ceiling {usage.ceiling:g}%")
        if usage != self.usage:
            self.usage = usage
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_usage(painter, self.rect(), self.usage)
