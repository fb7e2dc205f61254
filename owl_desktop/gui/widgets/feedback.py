"""Ways to say how things stand: a banner, an empty page, work in progress."""

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from owl_desktop.gui.icons import ICON_SIZE
from owl_desktop.gui.theme import HEADING, Tone, colours
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label
from owl_desktop.gui.widgets.layout import STRETCH, column, restyle, row

_SPIN_MS = 50
_SPIN_DEGREES = 18


class Banner(QFrame):
    """A sentence on a coloured ground, with any buttons at its end."""

    def __init__(
        self, text: str = "", tone: Tone = Tone.ACCENT, icon: str = "info", *buttons: QWidget
    ) -> None:
        super().__init__()
        self._glyph = Glyph(icon)
        self.label = Label(wrap=True, selectable=True)
        self.label.setMinimumHeight(28)
        line = row(self._glyph, self.label, *buttons, gap=10)
        line.setContentsMargins(16, 7, 8, 7)
        line.setStretchFactor(self.label, 1)
        self.setLayout(line)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.set(text, tone, icon)

    def set(self, text: str, tone: Tone = Tone.ACCENT, icon: str = "info") -> None:
        self.label.setText(text)
        self._glyph.set_icon(icon, tone)
        restyle(self, "tone", tone.value)


class EmptyState(QWidget):
    """Stands where a list would be, and says what to do next."""

    def __init__(self, icon: str, title: str, text: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title = Label(title, scale=HEADING, bold=True, wrap=True)
        self.text = Label(text, Tone.MUTED, wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        glyph = row(STRETCH, Glyph(icon, Tone.ACCENT, 36), STRETCH)
        middle = column(
            STRETCH, glyph, self.title, self.text, row(STRETCH, *buttons, STRETCH), STRETCH, gap=10
        )
        across = row(STRETCH, middle, STRETCH)
        across.setStretchFactor(middle, 4)
        self.setLayout(across)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)


class Busy(QWidget):
    """Hidden, except between `start` and `stop`."""

    def __init__(self) -> None:
        super().__init__()
        self.label = ElidedLabel(tone=Tone.MUTED)
        self.setLayout(row(_Spinner(), self.label))
        self.hide()

    def start(self, text: str) -> None:
        self.label.setText(text)
        self.setAccessibleName(text)
        self.show()

    def stop(self) -> None:
        self.hide()


class _Spinner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(ICON_SIZE, ICON_SIZE)
        self._degrees = 0
        self._timer = QTimer(self, interval=_SPIN_MS)
        self._timer.timeout.connect(self._turn)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _turn(self) -> None:
        self._degrees = (self._degrees - _SPIN_DEGREES) % 360
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colours().accent, 2, c=Qt.PenCapStyle.RoundCap))
            ring = QRectF(self.rect()).adjusted(2, 2, -2, -2)
            painter.drawArc(ring, self._degrees * 16, 270 * 16)
