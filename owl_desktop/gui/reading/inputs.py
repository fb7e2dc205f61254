"""Inputs that keep Ctrl+Enter and Esc to themselves, since the screen would merge or close."""

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.form_dialog import TextBox
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, row

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TYPING_PAUSE_MS = 120


def _is_claimed(event: QEvent) -> bool:
    is_ours = (
        event.type() is QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and event.key() in (*_ENTER, Qt.Key.Key_Escape)
    )
    if is_ours:
        event.accept()
    return is_ours


class NoteBox(TextBox):
    submitted = Signal()
    escaped = Signal()

    def __init__(self, name: str, example: str, rows: int = 3) -> None:
        super().__init__(example, rows)
        self.setAccessibleName(name)

    @property
    def note(self) -> str:
        return self.toPlainText().strip()

    def event(self, event: QEvent) -> bool:
        return _is_claimed(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.key() in _ENTER and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if not event.isAutoRepeat():
                self.submitted.emit()
        else:
            super().keyPressEvent(event)


class _FindBox(QLineEdit):
    def event(self, event: QEvent) -> bool:
        return _is_claimed(event) or super().event(event)


class FindBar(QWidget):
    """Hidden until `open`. Enter goes to the next match, and Shift+Enter to the one before."""

    changed = Signal(str)
    stepped = Signal(int)
    closed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.sought = ""
        self.box = _FindBox()
        self.box.setPlaceholderText(name)
        self.box.setAccessibleName(name)
        self.box.setFixedWidth(scaled(260))
        self.result = Label(tone=Tone.MUTED, scale=SMALL)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._take_text)
        self.box.textChanged.connect(lambda: self._pause.start())
        before = Button("Previous", lambda: self._step(-1), kind="tool", tip="Shift+Enter")
        after = Button("Next", lambda: self._step(1), kind="tool", tip="Enter")
        close = Button("Stop finding", self._leave, kind="quiet", icon="close", icon_only=True)
        self.setLayout(row(self.box, before, after, self.result, STRETCH, close))
        self.hide()

    def open(self) -> None:
        self.show()
        self.box.setFocus()
        self.box.selectAll()

    def reset(self) -> None:
        self.box.clear()
        self._take_text()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave()
        elif event.key() in _ENTER:
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _leave(self) -> None:
        self.closed.emit()
        self.reset()

    def _step(self, step: int) -> None:
        if not self._take_text() and self.sought:
            self.stepped.emit(step)

    def _take_text(self) -> bool:
        """Whether it is new."""
        self._pause.stop()
        before, self.sought = self.sought, self.box.text()
        if self.sought != before:
            self.result.setText("")
            self.changed.emit(self.sought)
        return self.sought != before
