"""Finding words in a transcript or a check's output, from its end backwards."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextEdit

from owl_desktop.gui.diff.painting import FOUND
from owl_desktop.gui.reading.inputs import FindBar
from owl_desktop.gui.widgets.reading import Reading

_MOST_MATCHES = 500  # marking more would stall the window


class TextSearch(QObject):
    ran_out = Signal()  # there is no earlier match on this page

    def __init__(self, reading: Reading, name: str) -> None:
        super().__init__(reading)
        self._reading = reading
        self._matches: list[QTextCursor] = []  # the latest first
        self._awaits_page = False
        self.bar = FindBar(name)
        self.bar.changed.connect(self._begin)
        self.bar.stepped.connect(self._step)
        self.bar.closed.connect(reading.setFocus)
        reading.written.connect(self._take_text)

    def expect_page(self) -> None:
        """The next text has a match to go to."""
        self._awaits_page = True

    def say_no_more(self) -> None:
        self.bar.result.setText("No earlier match" if self._matches else "No match")

    def _begin(self) -> None:
        self._awaits_page = not self._reading.is_written
        if self._awaits_page:
            return
        self._mark()
        if self._matches:
            self._go_to(0)
        elif self.bar.sought:
            self.ran_out.emit()

    def _take_text(self) -> None:
        self._mark()
        if self._awaits_page:
            self._begin()

    def _step(self, step: int) -> None:
        here = self._reading.textCursor()
        number = next((n + step for n, each in enumerate(self._matches) if each == here), 0)
        if number >= len(self._matches):
            self.ran_out.emit()
        else:
            self._go_to(max(0, number))

    def _go_to(self, number: int) -> None:
        self._reading.setTextCursor(self._matches[number])
        self.bar.result.setText(f"{number + 1} of {len(self._matches)} on this page, from its end")

    def _mark(self) -> None:
        document, self._matches = self._reading.document(), []
        found = QTextCursor(document)
        found.movePosition(QTextCursor.MoveOperation.End)
        while self.bar.sought and len(self._matches) < _MOST_MATCHES:
            found = document.find(self.bar.sought, found, QTextDocument.FindFlag.FindBackward)
            if found.isNull():
                break
            self._matches.append(found)
        self._reading.setExtraSelections(list(map(_marked, self._matches)))


def _marked(match: QTextCursor) -> QTextEdit.ExtraSelection:
    look, selection = QTextCharFormat(), QTextEdit.ExtraSelection()
    look.setBackground(FOUND)
    selection.cursor, selection.format = match, look
    return selection
