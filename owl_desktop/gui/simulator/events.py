"""A sentence for each thing that has happened on the bench, beside its tick."""

from itertools import groupby

from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit

from owl_desktop.gui.theme import SMALL, font
from owl_desktop.simulator.bench import Replay

_MOST_EVENTS = 1000  # laying out more would stall the window, so the oldest go


class EventLog(QTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("Events")
        self.setStyleSheet("QTextEdit { background: transparent; border: none; padding: 0; }")
        self.setFont(font(SMALL))
        self.document().setMaximumBlockCount(_MOST_EVENTS)
        self._replay: Replay | None = None
        self._tick = -1  # the last that is written

    def show_until(self, replay: Replay, tick: int) -> None:
        if replay is not self._replay or tick < self._tick:
            self.clear()
            self._replay, self._tick = replay, -1
        news = [event for event in replay.events if self._tick < event.tick <= tick]
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for when, events in groupby(news[-_MOST_EVENTS:], lambda event: event.tick):
            for place, event in enumerate(events):
                self._write(cursor, "" if place else str(when), event.text)
        cursor.endEditBlock()
        self._tick = tick
        self.setTextCursor(cursor)

    def _write(self, cursor: QTextCursor, tick: str, sentence: str) -> None:
        gutter = self.fontMetrics().horizontalAdvance("0000")
        line = QTextBlockFormat()
        line.setLeftMargin(gutter)
        line.setTextIndent(-gutter)
        line.setTabPositions([QTextOption.Tab(gutter, QTextOption.TabType.LeftTab)])
        line.setTopMargin(8 if tick else 2)
        (cursor.setBlockFormat if cursor.atStart() else cursor.insertBlock)(line)
        for text, bold in ((f"{tick}\t", True), (sentence, False)):
            look = QTextCharFormat()
            look.setFont(font(SMALL, bold=bold))
            cursor.insertText(text, look)
