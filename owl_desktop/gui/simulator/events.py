"""A sentence for each thing that has happened on the bench."""

from itertools import groupby

from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from owl_desktop.gui.theme import SMALL, font
from owl_desktop.simulator.bench import Replay


class EventLog(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("Events")
        self.setProperty("bare", True)
        self.setFont(font(SMALL))
        self._replay: Replay | None = None
        self._tick = -1  # the last that is written

    def show_until(self, replay: Replay, tick: int) -> None:
        if replay is not self._replay or tick < self._tick:
            self.clear()
            self._replay, self._tick = replay, -1
        news = (event for event in replay.events if self._tick < event.tick <= tick)
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        for when, events in groupby(news, lambda event: event.tick):
            if not cursor.atStart():
                cursor.insertBlock(QTextBlockFormat())
            cursor.insertText(f"Tick {when}  ", _format(bold=True))
            cursor.insertText(" ".join(event.text for event in events), _format(bold=False))
        self._tick = tick
        self.setTextCursor(cursor)


def _format(*, bold: bool) -> QTextCharFormat:
    result = QTextCharFormat()
    result.setFont(font(SMALL, bold=bold))
    return result
