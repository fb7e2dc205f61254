"""Labels and tooltips in which markup stays text."""

import html
import math

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QStaticText, QTextOption
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QWidget

from owl_desktop.core.text import first_line, printable
from owl_desktop.gui.icons import ICON_SIZE, paint_icon
from owl_desktop.gui.theme import Tone, colours, font
from owl_desktop.gui.widgets.layout import restyle

_LONGEST_TOOLTIP = 1000
_LONGEST_LABEL = 8000  # laying out more would stall the window
_LONGEST_WRAPPED_LINE = 4000


def _cut(text: str, limit: int) -> str:
    return printable(text if len(text) <= limit else text[:limit] + "…")


def tooltip(text: str) -> str:
    """For `setToolTip`, which otherwise guesses whether its text is HTML."""
    escaped = html.escape(_cut(text, _LONGEST_TOOLTIP))
    wrapping = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space: {wrapping}">{escaped}</p>' if text else ""


def literal(text: str) -> str:
    """For a button, tab or menu, where an ampersand would mark a shortcut."""
    return first_line(text).replace("&", "&&")


def show_long_text(box: QPlainTextEdit, text: str) -> None:
    """Wrapping one huge line takes Qt many seconds, so such a text scrolls sideways instead."""
    is_tame = max(map(len, text.split("\n"))) <= _LONGEST_WRAPPED_LINE
    box.setLineWrapMode(box.LineWrapMode.WidgetWidth if is_tame else box.LineWrapMode.NoWrap)
    box.setPlainText(text)


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        tone: Tone = Tone.TEXT,
        *,
        scale: float = 1,
        bold: bool = False,
        mono: bool = False,
        wrap: bool = False,
        selectable: bool = False,
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font(scale, bold=bold, mono=mono))
        self.setWordWrap(wrap)
        if wrap:
            self.setMinimumWidth(1)  # or one long word would widen the window
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.set_tone(tone)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(_cut(text, _LONGEST_LABEL))

    def set_tone(self, tone: Tone) -> None:
        restyle(self, "tone", tone.value)

    def say(self, text: str) -> None:
        """Shows the text, and takes no room while there is none."""
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line that ends in an ellipsis when it does not fit, with the whole in a tooltip."""

    def setText(self, text: str) -> None:
        super().setText(first_line(text, _LONGEST_TOOLTIP))
        self._offer_the_rest()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._offer_the_rest()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self._shown())

    def _shown(self) -> str:
        metrics, width = self.fontMetrics(), self.contentsRect().width()
        if metrics.horizontalAdvance(self.text()) <= width:
            return self.text()
        return metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, width)

    def _offer_the_rest(self) -> None:
        self.setToolTip("" if self._shown() == self.text() else tooltip(self.text()))


class BreakingLabel(Label):
    """Wraps within a word that is wider than itself, such as a test's name."""

    def __init__(self, text: str) -> None:
        super().__init__(text, wrap=True)

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._laid_out(width).size().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawStaticText(0, 0, self._laid_out(self.width()))

    def _laid_out(self, width: int) -> QStaticText:
        text, option = QStaticText(self.text()), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        text.setTextFormat(Qt.TextFormat.PlainText)
        text.setTextOption(option)
        text.setTextWidth(width)
        text.prepare(font=self.font())
        return text


class Glyph(QWidget):
    """An icon on its own."""

    def __init__(self, name: str, tone: Tone = Tone.MUTED, size: int = ICON_SIZE) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self._name, self._tone = name, tone

    def set_icon(self, name: str, tone: Tone) -> None:
        if (name, tone) != (self._name, self._tone):
            self._name, self._tone = name, tone
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self._name, self.rect(), colours().of(self._tone))
