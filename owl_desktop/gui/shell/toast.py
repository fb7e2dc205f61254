"""A passing message at the foot of the window, which may offer an undo or a remedy."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor
from PySide6.QtWidgets import QFrame, QGraphicsDropShadowEffect, QWidget

from owl_desktop.core.remedy import Remedy
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import Glyph, Label
from owl_desktop.gui.widgets.layout import row

_BRIEF_MS = 5_000
_LONG_MS = 15_000
_WIDEST_TEXT = 520
_LONGEST_TEXT = 600
_LIFT = 76  # clear of the buttons along the foot of a page


class Toast(QFrame):
    def __init__(self, context: Context, area: QWidget) -> None:
        super().__init__(area)
        self._area = area
        self._undo: Callable[[], object] | None = None
        self._glyph = Glyph("info")
        self.label = Label(wrap=True)
        self._undo_button = Button("Undo", self.undo, keys="Ctrl+Z")
        self._remedy = RemedyButton(context)
        self._remedy.chosen.connect(self.hide)
        dismiss = Button("Dismiss", self.hide, kind="quiet", icon="close", icon_only=True)
        line = row(self._glyph, self.label, self._undo_button, self._remedy, dismiss, gap=10)
        line.setContentsMargins(14, 8, 8, 8)
        self.setLayout(line)
        shadow = QGraphicsDropShadowEffect(self, blurRadius=24, color=QColor(0, 0, 0, 70))
        shadow.setOffset(0, 4)
        self.setGraphicsEffect(shadow)
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self._expire)
        context.decision_begun.connect(self._withdraw)
        area.installEventFilter(self)
        self.hide()

    def say(self, text: str, undo: Callable[[], object] | None = None) -> None:
        self._glyph.set_icon("info", Tone.ACCENT)
        self._remedy.set_remedy(None)
        self._show(text, undo, _LONG_MS if undo else _BRIEF_MS)

    def refuse(self, text: str, remedy: Remedy | None = None) -> None:
        self._glyph.set_icon("warning", Tone.DANGER)
        self._remedy.set_remedy(remedy)
        self._show(text, None, _LONG_MS)

    def undo(self) -> None:
        undo = self._undo
        self._withdraw()
        if undo:
            undo()

    def _withdraw(self) -> None:
        self._undo = None
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._place()
        return False

    def _show(self, text: str, undo: Callable[[], object] | None, milliseconds: int) -> None:
        self._undo = undo
        self._undo_button.setVisible(undo is not None)
        self.label.setText(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…")
        room = _WIDEST_TEXT - (self._remedy.sizeHint().width() if self._remedy.remedy else 0)
        width = min(self.label.fontMetrics().size(0, self.label.text()).width() + 4, room)
        self.label.setFixedWidth(width)
        self.show()
        self._place()
        self.raise_()
        self._expiry.start(milliseconds)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _place(self) -> None:
        width = self.sizeHint().width()
        self.resize(width, self.heightForWidth(width))
        self.move((self._area.width() - width) // 2, self._area.height() - self.height() - _LIFT)

    def _expire(self) -> None:
        if self.underMouse():
            self._expiry.start(_BRIEF_MS)
        else:
            self.hide()
