"""The diff, file by file. Only the lines that come into view are highlighted."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from owl_desktop.gui.background import Background
from owl_desktop.gui.review.diff_lines import DiffFile
from owl_desktop.gui.review.diff_model import DiffModel, Row
from owl_desktop.gui.review.diff_painting import GAP_ABOVE_FILE, DiffDelegate
from owl_desktop.gui.review.highlighting import Span, highlight
from owl_desktop.gui.theme import colours
from owl_desktop.gui.widgets.buttons import action

_BLOCK_LINES = 200


class DiffView(QTableView):
    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._blocks: dict[tuple[int, int], list[list[Span]]] = {}
        self._is_highlighting = False
        self._columns = 0
        self.diff = DiffModel(self)
        self._painter = DiffDelegate(self, self.diff, self.spans_of)
        self.setModel(self.diff)
        self.setItemDelegate(self._painter)
        self.setAccessibleName("Changes, by file")
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self._painter.line_height)
        self.setFrameShape(self.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        action(self, "Copy", self._copy, "Ctrl+C")
        action(self, "Fold or unfold this file", self._toggle_current, "Space", "Return")
        action(self, "Fold or unfold every file", self._toggle_all, "Shift+Space")
        action(self, "Next file", partial(self._step, 1), "N")
        action(self, "Previous file", partial(self._step, -1), "P")

    def show_files(self, files: Sequence[DiffFile], *, opened: bool | None = None) -> None:
        if files is not self.diff.files:
            self._blocks = {}
        self.diff.show_files(files, opened=opened)
        for number in range(len(files)):
            self.setRowHeight(self.diff.heading_of(number), self._painter.heading_height)
        self._columns = max((file.columns for file in files), default=0)
        self._fit_column()
        self.horizontalScrollBar().setValue(0)
        self.scrollToTop()

    def spans_of(self, row: Row) -> Sequence[Span]:
        """Empty until its block is ready. One block is asked for at a time, so none goes stale."""
        block, place = divmod(row.offset - 1, _BLOCK_LINES)
        key, blocks = (row.file_number, block), self._blocks
        if key in blocks:
            return blocks[key][place]
        if not self._is_highlighting:
            self._is_highlighting = True
            lines = row.file.lines[block * _BLOCK_LINES : (block + 1) * _BLOCK_LINES]
            blocks[key] = [[] for _ in lines]
            self._background.run(
                lambda: blocks.update({key: highlight(row.file.change.path, lines)}),
                self._after_highlighting,
                self._after_highlighting,
            )
        return ()

    def _after_highlighting(self, _result: object) -> None:
        self._is_highlighting = False
        self.viewport().update()

    def _copy(self) -> None:
        selection = self.selectionModel().selection()
        if spans := [selection.at(each) for each in range(selection.count())]:
            first, last = min(span.top() for span in spans), max(span.bottom() for span in spans)
            QGuiApplication.clipboard().setText(self.diff.text_of(first, last))

    def _current_file(self) -> Row | None:
        number = self.currentIndex().row() if self.currentIndex().isValid() else self.rowAt(0)
        return self.diff.row(number) if number >= 0 else None

    def _toggle_current(self) -> None:
        if row := self._current_file():
            self._toggle(row)

    def _toggle(self, row: Row) -> None:
        heading = self.diff.index(self.diff.heading_of(row.file_number))
        self.setCurrentIndex(heading)
        self.diff.set_open(row.file_number, not row.is_open)
        self.scrollTo(heading)

    def _toggle_all(self) -> None:
        self.show_files(self.diff.files, opened=not self.diff.any_open)

    def _step(self, files: int) -> None:
        row = self._current_file()
        if row and 0 <= row.file_number + files < len(self.diff.files):
            heading = self.diff.index(self.diff.heading_of(row.file_number + files))
            self.setCurrentIndex(heading)
            self.scrollTo(heading, self.ScrollHint.PositionAtTop)

    def _pinned_heading(self) -> tuple[Row, QRect] | None:
        """The heading of a file whose top has scrolled away, unless it would hide the cursor."""
        box = QRect(0, -GAP_ABOVE_FILE, self.viewport().width(), self._painter.heading_height)
        covered = self.rowAt(box.bottom())
        row = self.diff.row(covered) if covered >= 0 else None
        hides_cursor = self.hasFocus() and self.rowAt(0) <= self.currentIndex().row() <= covered
        if row is None or hides_cursor:
            return None
        heading_top = self.rowViewportPosition(self.diff.heading_of(row.file_number))
        return (row._replace(offset=0), box) if heading_top < box.top() else None

    def _fit_column(self) -> None:
        self.setColumnWidth(0, max(self.viewport().width(), self._painter.width_for(self._columns)))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if pinned := self._pinned_heading():
            with QPainter(self.viewport()) as painter:
                painter.fillRect(pinned[1], colours().window)
                self._painter.paint_row(painter, pinned[1], pinned[0], is_selected=False)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, pinned = event.position().toPoint(), self._pinned_heading()
        number = self.rowAt(point.y())
        row = self.diff.row(number) if number >= 0 else None
        if pinned and pinned[1].contains(point):
            row = pinned[0]
        is_plain_click = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        if row and row.line is None and is_plain_click:
            self._toggle(row)
        else:
            super().mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_column()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(self.verticalHeader().defaultSectionSize())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # the cards' edges and the pinned heading do not move
