"""The diff's rows on screen. Only those that come into view are measured and highlighted."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QItemSelectionModel, QRect, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from owl_desktop.gui.background import Background
from owl_desktop.gui.diff.highlighting import Span, highlight, lines_wanted
from owl_desktop.gui.diff.model import DiffModel, Row
from owl_desktop.gui.diff.painting import GAP_ABOVE_FILE, DiffDelegate
from owl_desktop.gui.theme import colours
from owl_desktop.gui.widgets.tables.model import Index

_BLOCK_LINES = 200
# Given a path and a count, it hands on that many of the new file's first lines, or none.
SourceReader = Callable[[str, int, Callable[[Sequence[str]], None]], None]
_Hint = QAbstractItemView.ScrollHint
_Select = QItemSelectionModel.SelectionFlag


class RowsView(QTableView):
    moved = Signal()  # other rows may be in view

    def __init__(self, background: Background) -> None:
        super().__init__()
        self._background = background
        self._blocks: dict[tuple[int, int], list[list[Span]]] = {}
        self._is_highlighting = self._is_fitting = False
        self._measured: set[int] = set()
        self.read_source: SourceReader | None = None
        self.diff = DiffModel(self)
        self.painter = DiffDelegate(self, self.diff, self.spans_of)
        self.setModel(self.diff)
        self.setItemDelegate(self.painter)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.painter.line_height)
        self.setFrameShape(self.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)

    @property
    def columns(self) -> int:
        """Of code, before a line wraps."""
        return self.painter.columns_in(self.viewport().width())

    def rows_in_view(self) -> range:
        last = self.rowAt(self.viewport().height())
        return range(max(0, self.rowAt(0)), self.diff.rowCount() if last < 0 else last + 1)

    def go_to(self, number: int, hint: _Hint = _Hint.EnsureVisible) -> None:
        self.selectionModel().setCurrentIndex(self.diff.index(number), _Select.ClearAndSelect)
        self.scrollTo(self.diff.index(number), hint)

    @contextmanager
    def rearranging(self) -> Iterator[None]:
        """For changes to the model. The same code stays at the top, and under the cursor."""
        top, cursor = self.rowAt(0), self.currentIndex().row()
        offset = self.rowViewportPosition(top)
        marks = [self.diff.row(each) if each >= 0 else None for each in (top, cursor)]
        had_selection = self.selectionModel().hasSelection()
        yield
        self._is_fitting = True
        self.diff.arrange()
        self._measured.clear()
        new_top, new_cursor = map(self._find_again, marks)
        selecting = (
            _Select.ClearAndSelect if had_selection and new_cursor is not None else _Select.NoUpdate
        )
        self.selectionModel().setCurrentIndex(self.diff.index(new_cursor or 0), selecting)
        self._is_fitting = False
        self._fit(new_top or 0, 0 if new_top is None else offset)

    def forget_colours(self) -> None:
        self._blocks = {}

    def spans_of(self, row: Row, place: int) -> Sequence[Span]:
        """Empty until its block is ready. One block is asked for at a time, so none goes stale."""
        block, within = divmod(place, _BLOCK_LINES)
        key, blocks = (row.file_number, block), self._blocks
        if key in blocks:
            return blocks[key][within]
        if not self._is_highlighting:
            self._is_highlighting = True
            lines = row.file.lines[block * _BLOCK_LINES : (block + 1) * _BLOCK_LINES]
            blocks[key] = [[] for _ in lines]
            path, done = row.file.change.path, self._after_highlighting

            def colour(source: Sequence[str]) -> None:
                self._background.run(
                    lambda: blocks.update({key: highlight(path, lines, source)}), done, done
                )

            if self.read_source and (count := lines_wanted(lines)):
                self.read_source(path, count, colour)
            else:
                colour(())
        return ()

    def pinned_heading(self) -> tuple[Row, QRect] | None:
        """The heading of a file whose top has scrolled away, unless it would hide the cursor."""
        box = QRect(0, -GAP_ABOVE_FILE, self.viewport().width(), self.painter.heading_height)
        covered = self.rowAt(box.bottom())
        row = self.diff.row(covered) if covered >= 0 else None
        hides_cursor = self.hasFocus() and self.rowAt(0) <= self.currentIndex().row() <= covered
        if row is None or hides_cursor:
            return None
        heading = self.diff.heading_of(row.file_number)
        is_away = self.rowViewportPosition(heading) < box.top()
        return (self.diff.row(heading), box) if is_away else None

    def scrollTo(self, index: Index, hint: _Hint = _Hint.EnsureVisible) -> None:
        if index.isValid() and not self._is_fitting:
            self._fit(also=index.row())
            super().scrollTo(index, hint)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        pinned = self.pinned_heading()
        self._keep_cards_below(pinned[1].bottom() + 1 if pinned else 0)
        if pinned:
            with QPainter(self.viewport()) as painter:
                painter.fillRect(pinned[1], colours().window)
                self.painter.paint_row(painter, pinned[1], pinned[0], False, None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._measured.clear()
        self._fit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:  # a card wants another size
            self._measured -= set(self.diff.card_rows.values())
            self._fit()
        return super().viewportEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(self.verticalHeader().defaultSectionSize())

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self._fit()
        self.viewport().update()  # the pinned heading does not move

    def _after_highlighting(self, _result: object) -> None:
        self._is_highlighting = False
        self.viewport().update()

    def _find_again(self, row: Row | None) -> int | None:
        number = self.diff.number_of(row.file.change.path) if row else None
        if row is None or number is None:
            return None
        for card, card_row in self.diff.card_rows.items():
            if card is row.item:
                return card_row
        line = next((each for each in reversed(row.lines) if each.new or each.old), None)
        file = self.diff.files[number]
        place = file.place_of(line.new or line.old or 0, old=not line.new) if line else None
        return self.diff.row_of(number, place)

    def _fit(self, top: int | None = None, offset: int = 0, also: int | None = None) -> None:
        """Gives their heights to the rows near the view, and leaves `top` at `offset` from it."""
        if self._is_fitting:
            return
        self._is_fitting = True
        is_moving, width = top is not None, self.viewport().width()
        if top is None:
            top = max(0, self.rowAt(0))
            offset = self.rowViewportPosition(top)
        if (
            self._measure_around(top)
            | (also is not None and self._measure_around(also))
            | is_moving
        ):
            self.updateGeometries()
            self.verticalScrollBar().setValue(self.verticalHeader().sectionPosition(top) - offset)
        self._place_cards()
        self._is_fitting = False
        if self.viewport().width() != width:  # the scroll bar came or went, so lines wrap anew
            self._fit()
        self.moved.emit()

    def _measure_around(self, middle: int) -> bool:
        reach = self.viewport().height() // self.painter.line_height + 2
        near = range(max(0, middle - reach), min(self.diff.rowCount(), middle + 2 * reach))
        has_changed, width = False, self.viewport().width()
        for number in near:
            if number not in self._measured:
                height = self.painter.height_of(self.diff.row(number), width)
                if height != self.rowHeight(number):
                    self.setRowHeight(number, height)
                    has_changed = True
        self._measured.update(near)
        return has_changed

    def _keep_cards_below(self, top: int) -> None:
        """Cards are widgets, so they would be drawn over the pinned heading."""
        for card in self.diff.card_rows:
            covered = min(top - card.y(), card.height() - 1) if top else 0
            mask = QRegion(card.rect().adjusted(0, covered, 0, 0)) if covered > 0 else QRegion()
            if card.mask() != mask:
                card.setMask(mask)

    def _place_cards(self) -> None:
        for _, card in self.diff.cards:
            number = self.diff.card_rows.get(card)
            if number is not None:
                top, height = self.rowViewportPosition(number), self.rowHeight(number)
                row = QRect(0, top, self.viewport().width(), height)
                card.setGeometry(self.painter.card_box(row))
            card.setVisible(number is not None)
