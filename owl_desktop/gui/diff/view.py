"""What the user can do with a diff, by mouse and by keyboard."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.gui.background import Background
from owl_desktop.gui.diff.lines import CODE, DiffFile, LineKind
from owl_desktop.gui.diff.model import Anchor, Row
from owl_desktop.gui.diff.rows_view import RowsView
from owl_desktop.gui.widgets.buttons import action


class DiffView(RowsView):
    comment_wanted = Signal(object)  # an Anchor
    more_wanted = Signal(object, int)  # a DiffFile, and the place of the gap
    read_toggled = Signal(str, bool)

    def __init__(self, background: Background) -> None:
        super().__init__(background)
        self._is_choosing_lines = False
        self.setAccessibleName("Changes, by file")
        self.setMouseTracking(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        action(self, "Comment on the selected lines", self._comment_nearby, "C")
        action(self, "Copy", self._copy, "Ctrl+C")
        action(self, "Mark the file as read, and go on", self._mark_current, "R")
        action(self, "Next change", partial(self._step_change, 1), "J")
        action(self, "Previous change", partial(self._step_change, -1), "K")
        action(self, "Next file", partial(self._step_file, 1), "N")
        action(self, "Previous file", partial(self._step_file, -1), "P")
        action(self, "Show more lines, or comment", self._activate, "Return")
        action(self, "Fold or unfold the file", self._fold_current, "Space")
        action(self, "Fold or unfold every file", self._fold_all, "Shift+Space")
        action(self, "Choose the old side", partial(self._choose_side, True), "Left")
        action(self, "Choose the new side", partial(self._choose_side, False), "Right")
        for each in self.actions():  # a card's own buttons need Space and Return
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)

    def show_files(self, files: Sequence[DiffFile], read: Collection[str] = ()) -> None:
        """Files that were there before stay folded or open, unless their read mark changed."""
        diff = self.diff
        if (list(files), set(read)) == (diff.files, diff.read):
            return
        known = {file.change.path for file in diff.files} - (diff.read ^ set(read))
        with self.rearranging():
            diff.folded = (diff.folded & known) | {
                path
                for file in files
                if (path := file.change.path) not in known
                and (path in read or file.is_generated or file.change.status == "deleted")
            }
            diff.files, diff.read = list(files), set(read)
            self.forget_colours()

    def put_file(self, file: DiffFile) -> int:
        """In place of the one with its path, or else at the end. Returns its number."""
        found = self.diff.number_of(file.change.path)
        number = len(self.diff.files) if found is None else found
        with self.rearranging():
            self.diff.files[number : number + 1] = [file]
            self.forget_colours()
        return number

    def set_cards(self, cards: Iterable[tuple[Anchor, QWidget]]) -> None:
        """Widgets to show below lines. Whoever gave them deletes them."""
        if (cards := list(cards)) != self.diff.cards:
            with self.rearranging():
                for _, card in cards:
                    if card.parent() is not self.viewport():
                        card.setParent(self.viewport())
                        card.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
                self.diff.cards = cards

    def set_side_by_side(self, is_on: bool) -> None:
        with self.rearranging():
            self.diff.is_side_by_side = is_on

    def set_read(self, path: str, is_read: bool) -> None:
        """A file folds once it is read."""
        with self.rearranging():
            for paths in (self.diff.read, self.diff.folded):
                (paths.add if is_read else paths.discard)(path)
        self.read_toggled.emit(path, is_read)

    def reveal(self, file_number: int, place: int | None = None) -> None:
        """Opens a file, and goes to its top or to one of its lines."""
        self._set_folded(self.diff.files[file_number], False)
        hint = self.ScrollHint.PositionAtTop if place is None else self.ScrollHint.PositionAtCenter
        self.go_to(self.diff.row_of(file_number, place), hint)

    def reveal_card(self, card: QWidget) -> None:
        if (number := self.diff.card_rows.get(card)) is not None:
            self.scrollTo(self.diff.index(number))

    def find_text(self, text: str) -> list[tuple[int, int]]:
        """Marks the text in any case, and returns the file and the place of each line with it."""
        self.painter.sought = re.compile(re.escape(text), re.IGNORECASE) if text else None
        self.viewport().update()
        lowered = text.lower()  # the pattern would take 10 ms for each megabyte
        return [
            (number, place)
            for number, file in enumerate(self.diff.files if text else ())
            for place, line in enumerate(file.lines)
            if lowered in line.text.lower() and line.kind in CODE
        ]

    def current_row(self) -> Row | None:
        """Under the cursor if that is in view, and otherwise at the top."""
        number = self._current_number()
        return self.diff.row(number) if number >= 0 else None

    def place_in_new_file(self) -> Anchor | None:
        """The cursor's line, or else the nearest below it that the new file has."""
        row = self.current_row()
        if row is None or row.file.change.status == "deleted":
            return None
        lines = row.file.lines[min(row.places, default=0) :]
        number = next((line.new for line in lines if line.new and line.kind in CODE), 1)
        return Anchor(row.file.change.path, number, number)

    def selected_lines(self) -> Anchor | None:
        """Those in the cursor's file. Removed lines count only if nothing else is selected."""
        row, (first, last) = self.current_row(), self._selected_rows()
        if row is None:
            return None
        rows = [self.diff.row(number) for number in range(first, last + 1)]
        lines = [
            line
            for each in rows
            if each.file is row.file and each.kind in CODE
            for line in each.lines
        ]
        new = [line.new for line in lines if line.new]
        removed = [line.old for line in lines if line.old and line.kind is LineKind.REMOVED]
        is_split = isinstance(row.item, tuple)
        is_old = bool(removed) and (not new or (is_split and self.painter.is_on_old_side))
        numbers = removed if is_old else new
        return Anchor(row.file.change.path, min(numbers), max(numbers), is_old) if numbers else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row, is_left = self._row_at(point), event.button() is Qt.MouseButton.LeftButton
        if row and is_left and row.item is None and not event.modifiers():
            path = row.file.change.path
            if self.painter.is_on_read_mark(point.x()):
                self.set_read(path, path not in self.diff.read)
            else:
                self._set_folded(row.file, row.is_open)
            self.go_to(self.diff.heading_of(row.file_number))
        elif row and is_left and row.kind is LineKind.GAP:
            self.more_wanted.emit(row.file, row.places[0])
        else:
            is_old, x = self._side_at(point, row)
            self._choose_side(is_old)
            is_code = row is not None and row.kind in CODE
            self._is_choosing_lines = is_left and is_code and x < self.painter.gutter
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self._row_at(point)
        is_old, x = self._side_at(point, row)
        self._hover((self.rowAt(point.y()), is_old) if row and row.lines else None)
        is_link = row and (row.kind not in (*CODE, LineKind.NOTE) or x < self.painter.gutter)
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.PointingHandCursor if is_link else shapes.ArrowCursor)
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_choosing_lines:
            self._is_choosing_lines = False
            self._comment()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, hovered: tuple[int, bool] | None) -> None:
        before, self.painter.hovered = self.painter.hovered, hovered
        if hovered != before:
            for number, _ in filter(None, (before, hovered)):
                self.update(self.diff.index(number))

    def _row_at(self, point: QPoint) -> Row | None:
        pinned, number = self.pinned_heading(), self.rowAt(point.y())
        if pinned and pinned[1].contains(point):
            return pinned[0]
        return self.diff.row(number) if number >= 0 else None

    def _side_at(self, point: QPoint, row: Row | None) -> tuple[bool, int]:
        """Whether it is the old one, and how far into it the point is."""
        half = self.viewport().width() // 2
        if row and isinstance(row.item, tuple):
            return point.x() < half, point.x() % half
        return False, point.x()

    def _choose_side(self, is_old: bool) -> None:
        self.painter.is_on_old_side = is_old
        self.viewport().update()

    def _current_number(self) -> int:
        number = self.currentIndex().row()
        return number if number in self.rows_in_view() else self.rowAt(self.painter.line_height)

    def _selected_rows(self) -> tuple[int, int]:
        selection = self.selectionModel().selection()
        spans = [selection.at(each) for each in range(selection.count())]
        if not spans:
            return 0, -1
        return min(span.top() for span in spans), max(span.bottom() for span in spans)

    def _copy(self) -> None:
        first, last = self._selected_rows()
        if first <= last:
            text = self.diff.text_of(first, last, old=self.painter.is_on_old_side)
            QGuiApplication.clipboard().setText(text)

    def _comment(self) -> None:
        if anchor := self.selected_lines():
            self.comment_wanted.emit(anchor)

    def _comment_nearby(self) -> None:
        """With no box to take it, the comment that follows would be typed as shortcuts."""
        if not self.selected_lines():
            self._go_to_change(range(self._current_number(), self.diff.rowCount()))
        self._comment()

    def _activate(self) -> None:
        row = self.current_row()
        if row is None or row.item is None:
            self._fold_current()
        elif isinstance(row.item, QWidget):
            row.item.setFocus()
        elif row.kind is LineKind.GAP:
            self.more_wanted.emit(row.file, row.places[0])
        else:
            self._comment()

    def _mark_current(self) -> None:
        if row := self.current_row():
            diff, number = self.diff, row.file_number
            is_read = row.file.change.path not in diff.read
            self.set_read(row.file.change.path, is_read)
            later = range(number, len(diff.files))
            unread = next((n for n in later if diff.files[n].change.path not in diff.read), number)
            self.go_to(diff.heading_of(unread), self.ScrollHint.PositionAtTop)

    def _set_folded(self, file: DiffFile, is_folded: bool) -> None:
        if is_folded != (file.change.path in self.diff.folded):
            with self.rearranging():
                self.diff.folded ^= {file.change.path}

    def _fold_current(self) -> None:
        if row := self.current_row():
            self._set_folded(row.file, row.is_open)
            self.go_to(self.diff.heading_of(row.file_number))

    def _fold_all(self) -> None:
        paths = {file.change.path for file in self.diff.files}
        with self.rearranging():
            self.diff.folded = set() if paths <= self.diff.folded else paths

    def _step_file(self, files: int) -> None:
        row = self.current_row()
        if row and 0 <= row.file_number + files < len(self.diff.files):
            self.go_to(self.diff.heading_of(row.file_number + files), self.ScrollHint.PositionAtTop)

    def _step_change(self, step: int) -> None:
        end = self.diff.rowCount() if step > 0 else 0
        self._go_to_change(range(self._current_number() + step, end, step))

    def _go_to_change(self, rows: range) -> None:
        for number in rows:
            if number > 0 and self.diff.starts_change(number):
                self.go_to(number, self.ScrollHint.PositionAtCenter)
                return
