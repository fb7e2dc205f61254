"""The box for a prompt: `@` completes files, `/` completes commands, and files can be dropped."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QFocusEvent,
    QKeyEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QListWidget, QPlainTextEdit, QWidget

from owl_desktop.control.projects import ProjectView
from owl_desktop.core.prompt_paths import as_written, best_matches
from owl_desktop.core.text import joined
from owl_desktop.gui.theme import scaled
from owl_desktop.gui.widgets.attachments import local_files
from owl_desktop.system.encoding import path_as_text

_FILE = re.compile(r"(?:^|[\s(])@([^\s@]*)$")
_COMMAND = re.compile(r"/([\w:.-]*)")
_LONGEST_TYPED = 300
_MOST_OFFERED = 6
_LIST_WIDTH = 460
_TAKING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)
_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class PromptBox(QPlainTextEdit):
    outgrown = Signal(int)  # by this many pixels

    def __init__(self, dialog: QWidget, example: str) -> None:
        super().__init__(placeholderText=example, tabChangesFocus=True)
        self.setAccessibleName("Prompt")
        self.setMinimumHeight(scaled(80))
        self.project: ProjectView | None = None
        self._files: Sequence[str] = ()
        self._commands: Mapping[str, str] = {}  # what each does, by its name
        self._completions: list[str] = []
        self._typed = ""  # what a completion replaces
        self._is_typing = False  # so that only typing opens the list
        # Within the dialog: a popup would take the keyboard, and Ctrl+Enter with it.
        self.offers = QListWidget(dialog)
        self.offers.setObjectName("completions")
        self.offers.setAccessibleName("Completions")
        self.offers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offers.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.offers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offers.itemClicked.connect(self._complete)
        self.offers.hide()
        self.cursorPositionChanged.connect(self._stop_offering)
        self.verticalScrollBar().rangeChanged.connect(
            self._ask_for_room, Qt.ConnectionType.QueuedConnection
        )
        self._is_longer = False
        self.textChanged.connect(self._note_change)

    @property
    def height_of_text(self) -> int:
        lines = round(self.document().size().height())  # a plain document measures in lines
        return max((lines + 2) * self.fontMetrics().lineSpacing(), self.minimumHeight())

    def offer_files(self, files: Sequence[str]) -> None:
        self._files = files
        self._offer()

    def offer_commands(self, commands: Mapping[str, str]) -> None:
        self._commands = commands
        self._offer()

    def take_own(self, files: Iterable[str]) -> list[str]:
        """Writes the paths of those that are in the repository, and returns the others."""
        top, folder = (Path(self.project.path), self.project.folder) if self.project else (None, "")
        others = []
        for file in files:
            path = Path(
                path_as_text(os.path.realpath(Path(file).parent)), path_as_text(Path(file).name)
            )
            if top and top in path.parents:
                self._write_word(as_written(path.relative_to(top).as_posix(), folder))
            else:
                others.append(file)
        return others

    def _write_word(self, word: str) -> None:
        before = self._before_cursor()
        self.insertPlainText(f"{' ' * bool(before[-1:].strip())}{word} ")
        self.setFocus()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(local_files(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := local_files(source):
            for file in self.take_own(files):
                self._write_word(as_written(path_as_text(file), ""))
        else:
            super().insertFromMimeData(source)

    def _note_change(self) -> None:
        self._is_longer = True

    def _ask_for_room(self) -> None:
        """Only when the text changed, so that the user can still make the form smaller."""
        hidden_lines, self._is_longer = self.verticalScrollBar().maximum() * self._is_longer, False
        if hidden_lines:
            self.outgrown.emit((hidden_lines + 1) * self.fontMetrics().lineSpacing())

    def event(self, event: QEvent) -> bool:
        """Here and not in `keyPressEvent`, which never sees Tab."""
        is_key = isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress
        return (is_key and self._steer(event)) or super().event(event)  # type: ignore[arg-type]

    def _steer(self, event: QKeyEvent) -> bool:
        key = Qt.Key(event.key())
        if self.offers.isHidden() or event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            return False
        if key in _STEPS:
            self._choose((self.offers.currentRow() + _STEPS[key]) % self.offers.count())
        elif key in _TAKING:
            self._complete()
        elif key is Qt.Key.Key_Escape:
            self._stop_offering()
        else:
            return False
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.text() and (event.text().isprintable() or event.key() == Qt.Key.Key_Backspace):
            self._is_typing = True
            self._offer()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._stop_offering()

    def _stop_offering(self) -> None:
        self._is_typing = False
        self.offers.hide()

    def _before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.clearSelection()
        cursor.setPosition(
            max(cursor.position() - _LONGEST_TYPED, 0), QTextCursor.MoveMode.KeepAnchor
        )
        return cursor.selectedText()

    def _matches(self) -> dict[str, str]:
        """Each completion of what is before the cursor, with the words that offer it."""
        before = self._before_cursor()
        if command := _COMMAND.fullmatch(before):
            self._typed = command[0]
            names = best_matches(self._commands, command[1], _MOST_OFFERED)
            return {f"/{name}": joined(f"/{name}", self._commands[name]) for name in names}
        if self.project and (file := _FILE.search(before)):
            self._typed = f"@{file[1]}"
            paths = best_matches(self._files, file[1], _MOST_OFFERED)
            return {f"@{as_written(path, self.project.folder)}": path for path in paths}
        return {}

    def _offer(self) -> None:
        matches = self._matches() if self._is_typing else {}
        self._completions = list(matches)
        self.offers.clear()
        self.offers.addItems(list(matches.values()))
        self.offers.setVisible(bool(matches))
        if matches:
            self._choose(0)
            self._place_offers()

    def _choose(self, row: int) -> None:
        self.offers.setCurrentRow(row)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._completions[row]))

    def _place_offers(self) -> None:
        """Below the cursor, or above it where the dialog ends too soon."""
        offers, window, cursor = self.offers, self.window(), self.cursorRect()
        height = offers.count() * offers.sizeHintForRow(0) + 2 * offers.frameWidth()
        offers.resize(min(scaled(_LIST_WIDTH), self.width()), height)
        start = cursor.left() - self.fontMetrics().horizontalAdvance(self._typed)
        corner = self.viewport().mapTo(window, QPoint(max(start, 0), cursor.bottom() + 4))
        fits_below = corner.y() + height <= window.height()
        top = corner.y() if fits_below else max(corner.y() - height - cursor.height() - 8, 0)
        offers.move(min(corner.x(), window.width() - offers.width() - 8), top)
        offers.raise_()

    def _complete(self) -> None:
        completion, cursor = self._completions[self.offers.currentRow()], self.textCursor()
        typed_units = len(self._typed.encode("utf-16-le")) // 2  # as Qt counts
        cursor.setPosition(cursor.position() - typed_units, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(f"{completion} ")
        self._stop_offering()
