"""Text to read and copy. It is built from plain passages, so markup in them stays text."""

import math
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QTextBlockFormat, QTextCharFormat, QTextCursor, QTextOption
from PySide6.QtWidgets import QTextEdit

from owl_desktop.core.text import printable
from owl_desktop.gui.theme import SMALL, Tone, colours, font

# Qt takes quadratic time to wrap one long line, and the window waits for it.
_LONGEST_LINE_CHARS = 2000
_LONGEST_PASSAGE_CHARS = 100_000
_LONGEST_PASSAGE_LINES = 3000
_SLICE_SECONDS = 0.005
_CHARS_AT_ONCE = 2000
_LEAST_LINE_COST = 80
_BLANK_LINE_SCALE = 0.4
_MARK_WIDTH = 20
_MARKDOWN_HEADING = re.compile("#{1,6} ")


class Style(Enum):
    HEADING = auto()
    PROSE = auto()
    NOTE = auto()
    ITEM = auto()
    COMMAND = auto()
    OUTPUT = auto()


class Passage(NamedTuple):
    style: Style
    text: str
    tone: Tone = Tone.TEXT
    mark: str = ""  # stands in the margin; that of an ITEM takes the tone in place of the text


_SPACE_ABOVE = {Style.HEADING: 16, Style.PROSE: 10, Style.NOTE: 4, Style.ITEM: 4, Style.COMMAND: 10}


class _Line(NamedTuple):
    passage: Passage
    text: str
    is_first: bool


class Reading(QTextEdit):
    """Much text is added a slice at a time. With `follows`, it stays at the end while it grows."""

    written = Signal()  # all that it was given

    def __init__(self, name: str, *, framed: bool = False, follows: bool = False) -> None:
        super().__init__()
        self._passages: list[Passage] = []
        self._waiting: deque[Iterator[_Line]] = deque()
        self._is_blank = True
        self._colours = colours()
        self._follows = self._is_at_end = follows
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write_some)
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTabChangesFocus(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if not framed:
            self.setProperty("bare", True)
            self.document().setDocumentMargin(0)
        self.verticalScrollBar().valueChanged.connect(self._note_place)
        self.verticalScrollBar().rangeChanged.connect(self._keep_place)

    @property
    def is_at_end(self) -> bool:
        return self._is_at_end

    @property
    def is_written(self) -> bool:
        return not (self._is_blank or self._waiting)

    def show_passages(self, passages: Iterable[Passage]) -> None:
        """The same passages again change nothing, so selection and scroll survive updates."""
        if (passages := list(passages)) != self._passages:
            self._rewrite(passages)

    def add_passages(self, passages: list[Passage]) -> None:
        self._passages += passages
        self._waiting.extend(map(_lines_of, passages))
        self._write_some()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and self._colours is not colours():
            self._colours = colours()
            self._rewrite(self._passages)
        super().changeEvent(event)

    def _rewrite(self, passages: list[Passage]) -> None:
        self._passages, self._is_blank = [], True
        self._waiting.clear()
        self.clear()
        self._is_at_end = self._follows
        self.add_passages(passages)

    def _write_some(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        was_blank = self._is_blank
        while self._waiting and time.monotonic() < deadline:
            cursor.beginEditBlock()
            room = _CHARS_AT_ONCE
            while room > 0 and (line := self._next_line()):
                self._write(cursor, line)
                room -= max(len(line.text), _LEAST_LINE_COST)
            cursor.endEditBlock()
        if was_blank and not self._follows:  # the text has pushed the view's own cursor along
            self.moveCursor(QTextCursor.MoveOperation.Start)
        if self._waiting:
            self._timer.start()
        else:
            self.written.emit()

    def _next_line(self) -> _Line | None:
        while self._waiting:
            if line := next(self._waiting[0], None):
                return line
            self._waiting.popleft()
        return None

    def _write(self, cursor: QTextCursor, line: _Line) -> None:
        block, letters = _formats(line)
        if self._is_blank:
            cursor.setBlockFormat(block)
        else:
            cursor.insertBlock(block, letters)
        self._is_blank = False
        if mark := line.passage.mark:
            marking = QTextCharFormat(letters)
            marking.setFont(font(bold=True) if mark.strip() else letters.font())
            marking.setForeground(colours().of(line.passage.tone))
            cursor.insertText(f"{mark if line.is_first else ''}\t", marking)
        cursor.insertText(line.text, letters)

    def _note_place(self, value: int) -> None:
        self._is_at_end = self._follows and value == self.verticalScrollBar().maximum()

    def _keep_place(self, _least: int, most: int) -> None:
        if self._is_at_end:
            self.verticalScrollBar().setValue(most)


class ShortReading(Reading):
    """As tall as its text, up to a limit beyond which it scrolls."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._most_height = 0
        self.document().documentLayout().documentSizeChanged.connect(self._fit)

    def limit_height(self, pixels: int) -> None:
        self._most_height = pixels
        self._fit()

    def _fit(self) -> None:
        wanted = math.ceil(self.document().size().height()) + 2 * self.frameWidth()
        self.setFixedHeight(min(wanted, self._most_height))


def _lines_of(passage: Passage) -> Iterator[_Line]:
    lines = passage.text[:_LONGEST_PASSAGE_CHARS].split("\n")[:_LONGEST_PASSAGE_LINES]
    for number, line in enumerate(lines):
        shown = printable(line).expandtabs(4)
        for start in range(0, len(shown) or 1, _LONGEST_LINE_CHARS):
            yield _Line(passage, shown[start : start + _LONGEST_LINE_CHARS], not (number or start))
    if (left := len(passage.text) - len("\n".join(lines))) > 0:
        note = Passage(Style.NOTE, f"… and {left:,} more characters, too many to show.", Tone.MUTED)
        yield _Line(note, note.text, is_first=True)


def _formats(line: _Line) -> tuple[QTextBlockFormat, QTextCharFormat]:
    style = line.passage.style
    is_code = style in (Style.COMMAND, Style.OUTPUT)
    block, letters = QTextBlockFormat(), QTextCharFormat()
    block.setTopMargin(_SPACE_ABOVE.get(style, 2) if line.is_first else 2)
    scale = SMALL if is_code or style is Style.NOTE else 1
    if style is Style.PROSE and not line.text:
        scale = _BLANK_LINE_SCALE
    elif style is Style.PROSE and _MARKDOWN_HEADING.match(line.text):
        style = Style.HEADING
    letters.setFont(font(scale, bold=style in (Style.HEADING, Style.COMMAND), mono=is_code))
    letters.setForeground(colours().of(Tone.TEXT if style is Style.ITEM else line.passage.tone))
    if line.passage.mark:
        block.setLeftMargin(_MARK_WIDTH)
        block.setTextIndent(-_MARK_WIDTH)
        block.setTabPositions([QTextOption.Tab(_MARK_WIDTH, QTextOption.TabType.LeftTab)])
    return block, letters
