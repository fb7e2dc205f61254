"""Paints a diff's rows so that each file looks like a card."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from owl_desktop.core.text import joined
from owl_desktop.gui.diff.highlighting import Span, Syntax, qt_length
from owl_desktop.gui.diff.lines import CHANGED, CODE, UNCHANGED, DiffFile, Line, LineKind
from owl_desktop.gui.diff.model import DiffModel, Row
from owl_desktop.gui.diff.words import Stretch, changed_words
from owl_desktop.gui.icons import ICON_SIZE, paint_icon
from owl_desktop.gui.theme import SMALL, Tone, colours, font, scaled
from owl_desktop.gui.widgets.tables.model import Index

GAP_ABOVE_FILE = 10
_RADIUS = 8
_PADDING = 12
_CARD_MARGIN = 8
_WIDEST_CARD = 760
_GUTTER_COLUMNS = 9
_READ_WIDTH = 76
_CHANGE_TONES = {LineKind.ADDED: Tone.GOOD, LineKind.REMOVED: Tone.DANGER}
# Brighter than the tones, whose wash is grey on a light card.
_GROUNDS = {LineKind.ADDED: QColor(40, 200, 110, 30), LineKind.REMOVED: QColor(255, 80, 90, 30)}
_WORD_GROUNDS = {
    LineKind.ADDED: QColor(40, 200, 110, 66),
    LineKind.REMOVED: QColor(255, 80, 90, 66),
}
FOUND = QColor(255, 190, 0, 110)
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class DiffDelegate(QStyledItemDelegate):
    """Long lines wrap, so that no code is out of sight."""

    def __init__(
        self, view: QTableView, model: DiffModel, spans_of: Callable[[Row, int], Sequence[Span]]
    ) -> None:
        super().__init__(view)
        self._view, self._model, self._spans_of = view, model, spans_of
        self._font = font(SMALL, mono=True)
        metrics = QFontMetricsF(self._font)
        self._column = metrics.horizontalAdvance("0")
        self._text_height = round(metrics.height()) + 1
        self.gutter = round(_GUTTER_COLUMNS * self._column)
        self.line_height = self._text_height + 5
        self.heading_height = self.line_height + 16 + GAP_ABOVE_FILE
        self.sought: re.Pattern[str] | None = None
        self.hovered: tuple[int, bool] | None = None  # a row, and whether on its old side
        self.is_on_old_side = False  # the selection, side by side

    def columns_in(self, width: int) -> int:
        return int((width - self.gutter - _PADDING) / self._column)

    def height_of(self, row: Row, width: int) -> int:
        if row.item is None:
            return self.heading_height
        if isinstance(row.item, QWidget):
            wanted = row.item.heightForWidth(self.card_box(QRect(0, 0, width, 0)).width())
            return (wanted if wanted > 0 else row.item.sizeHint().height()) + 2 * _CARD_MARGIN
        if row.kind not in CODE:
            return self.line_height + 6
        width //= 2 if isinstance(row.item, tuple) else 1
        lines = max(self._lines_taken(line.shown, width) for line in row.lines)
        return self.line_height + (lines - 1) * self._text_height

    def card_box(self, box: QRect) -> QRect:
        inner = box.adjusted(self.gutter, _CARD_MARGIN, -_PADDING, -_CARD_MARGIN)
        inner.setWidth(min(inner.width(), scaled(_WIDEST_CARD)))
        return inner

    def is_on_read_mark(self, x: int) -> bool:
        return x >= self._view.viewport().width() - scaled(_READ_WIDTH)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        hovered = self.hovered[1] if self.hovered and self.hovered[0] == index.row() else None
        self.paint_row(painter, option.rect, self._model.row(index.row()), is_selected, hovered)

    def paint_row(
        self, painter: QPainter, box: QRect, row: Row, is_selected: bool, hovered: bool | None
    ) -> None:
        if row.item is None:
            box = box.adjusted(0, GAP_ABOVE_FILE, 0, 0)
        with _on_card(painter, box, row):
            if row.kind in CODE:
                self._paint_code(painter, box, row, is_selected, hovered)
                return
            if is_selected:
                _mark_selected(painter, box)
            if row.item is None:
                self._paint_heading(painter, box, row)
            elif row.lines:
                self._paint_remark(painter, box, row.lines[0], hovered is not None)

    def _paint_heading(self, painter: QPainter, box: QRect, row: Row) -> None:
        theme, is_read = colours(), row.file.change.path in self._model.read
        if row.is_open:
            painter.fillRect(box.left(), box.bottom(), box.width(), 1, theme.line)
        chevron = QRect(_PADDING, box.top(), ICON_SIZE, box.height())
        paint_icon(
            painter, "chevron-down" if row.is_open else "chevron-right", chevron, theme.muted
        )
        mark = box.adjusted(box.width() - scaled(_READ_WIDTH) + 8, 0, 0, 0)
        paint_tick(painter, mark, is_read)
        painter.setFont(font(SMALL))
        painter.setPen(theme.muted)
        painter.drawText(mark.adjusted(20, 0, 0, 0), _LEFT, "Read")
        room = box.adjusted(chevron.right() + 8, 0, -mark.width() - 2 * _PADDING, 0)
        figures = _figures(row.file)
        painter.drawText(room, _RIGHT, figures)
        width = room.width() - painter.fontMetrics().horizontalAdvance(figures) - _PADDING
        painter.setFont(font(SMALL, bold=True, mono=True))
        painter.setPen(theme.muted if is_read else theme.text)
        path = painter.fontMetrics().elidedText(row.file.name, Qt.TextElideMode.ElideMiddle, width)
        painter.drawText(room, _LEFT, path)

    def _paint_remark(self, painter: QPainter, box: QRect, line: Line, is_hovered: bool) -> None:
        room = box.adjusted(self.gutter, 0, -_PADDING, 0)
        painter.setFont(font(SMALL))
        if line.kind is LineKind.GAP:
            painter.fillRect(box, colours().wash(Tone.ACCENT, 0.16 if is_hovered else 0.08))
            dots = QRect(self.gutter // 2 - 4, box.top(), ICON_SIZE, box.height())
            paint_icon(painter, "more", dots, colours().accent)
            painter.setPen(colours().accent)
            painter.drawText(room, _LEFT, line.offer)
            room.adjust(painter.fontMetrics().horizontalAdvance(line.offer) + 2 * _PADDING, 0, 0, 0)
            painter.setFont(self._font)
        painter.setPen(colours().muted)
        painter.drawText(room, _LEFT, line.shown)

    def _paint_code(
        self, painter: QPainter, box: QRect, row: Row, is_selected: bool, hovered: bool | None
    ) -> None:
        half = box.width() // 2
        sides: list[tuple[int | None, QRect, bool | None]] = [(row.places[0], box, None)]
        if isinstance(row.item, tuple):
            sides = [
                (row.item[0], box.adjusted(0, 0, half - box.width(), 0), True),
                (row.item[1], box.adjusted(half, 0, 0, 0), False),
            ]
            painter.fillRect(half, box.top(), 1, box.height(), colours().line)
        for place, part, is_old in sides:
            if place is None:
                painter.fillRect(part, colours().wash(Tone.MUTED, 0.06))
            elif ground := _GROUNDS.get(row.file.lines[place].kind):
                painter.fillRect(part, ground)
            if is_selected and is_old in (None, self.is_on_old_side):
                _mark_selected(painter, part)
            if place is not None:
                self._paint_line(painter, part, row, place, bool(is_old))
                if hovered is not None and is_old in (None, hovered):
                    self._paint_plus(painter, part)

    def _paint_line(self, painter: QPainter, box: QRect, row: Row, place: int, old: bool) -> None:
        line = row.file.lines[place]
        top = QRect(box.left(), box.top(), self.gutter, self.line_height)
        if self._model.has_card(row.file, line):
            gutter = QRect(box.left(), box.top(), self.gutter - 3, box.height())
            painter.fillRect(gutter, colours().wash(Tone.ACCENT, 0.2))
        painter.setFont(self._font)
        painter.setPen(colours().muted)
        painter.drawText(top, _LEFT, f"{line.old if old else line.new or line.old:>6}")
        if tone := _CHANGE_TONES.get(line.kind):
            painter.setPen(colours().of(tone))
            painter.drawText(top, _RIGHT, f"{line.kind.value} ")
        painter.setPen(colours().text)
        layout = self._lay_out(line.shown, box.width(), list(self._formats(row, place)))
        layout.draw(painter, QPointF(top.right() + 1, box.top() + 3))

    def _paint_plus(self, painter: QPainter, box: QRect) -> None:
        plus = QRectF(box.left() + self.gutter - 19, box.top() + self.line_height / 2 - 8, 16, 16)
        shape = QPainterPath()
        shape.addRoundedRect(plus, 4, 4)
        painter.fillPath(shape, colours().accent)
        paint_icon(painter, "plus", plus.adjusted(1, 1, -1, -1), colours().on_accent)

    def _formats(self, row: Row, place: int) -> Iterator[QTextLayout.FormatRange]:
        line = row.file.lines[place]
        for start, length, syntax in self._spans_of(row, place):
            yield _format((start, length), colour=_colour_of(syntax))
        if line.kind in CHANGED and (other := row.file.partners.get(place)) is not None:
            old, new = (row.file.lines[each].shown for each in sorted((place, other)))
            for stretch in changed_words(old, new)[line.kind is LineKind.ADDED]:
                yield _format(stretch, ground=_WORD_GROUNDS[line.kind])
        for match in self.sought.finditer(line.shown) if self.sought else ():
            stretch = qt_length(match.string[: match.start()]), qt_length(match[0])
            yield _format(stretch, colour=colours().text, ground=FOUND)

    def _lines_taken(self, text: str, width: int) -> int:
        if text.isascii() and len(text) < self.columns_in(width):
            return 1
        return self._lay_out(text, width).lineCount()

    def _lay_out(
        self, text: str, width: int, formats: Sequence[QTextLayout.FormatRange] = ()
    ) -> QTextLayout:
        layout, option = QTextLayout(text, self._font), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
        layout.setTextOption(option)
        layout.setFormats(formats)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(math.ceil(max(10, self.columns_in(width)) * self._column))
            line.setPosition(QPointF(0, line.lineNumber() * self._text_height))
        layout.endLayout()
        return layout


def paint_tick(painter: QPainter, box: QRect, is_ticked: bool) -> None:
    """A tick box at the left of `box`."""
    square = QRectF(box.left() + 0.5, box.center().y() - 5.5, 13, 13)
    shape = QPainterPath()
    shape.addRoundedRect(square, 3, 3)
    painter.strokePath(shape, colours().accent if is_ticked else colours().faint)
    if is_ticked:
        painter.fillPath(shape, colours().accent)
        paint_icon(painter, "check", square.adjusted(1, 1, -1, -1), colours().on_accent)


def size_of(file: DiffFile) -> str:
    change = file.change
    if change.status == UNCHANGED:
        return ""
    return "binary" if change.binary else f"+{change.added:,} −{change.removed:,}"


def _mark_selected(painter: QPainter, box: QRect) -> None:
    painter.fillRect(box, colours().wash(Tone.ACCENT, 0.14))
    painter.fillRect(box.left(), box.top(), 3, box.height(), colours().accent)


@contextmanager
def _on_card(painter: QPainter, box: QRect, row: Row) -> Iterator[None]:
    """Paints the row's part of its file's card: the ground first, and the outline last."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setClipRect(box)
    if row.item is None or row.is_last:
        painter.fillPath(card := _card_around(box, row), colours().card)
        if row.is_last:
            painter.setClipPath(card, Qt.ClipOperation.IntersectClip)
        yield
        painter.setClipRect(box)
        painter.strokePath(card, colours().line)
    else:  # no corner is in sight, and rectangles are much quicker to paint than a path
        painter.fillRect(box, colours().card)
        yield
        for x in (box.left(), box.right()):
            painter.fillRect(x, box.top(), 1, box.height(), colours().line)
    painter.restore()


def _card_around(box: QRect, row: Row) -> QPainterPath:
    """It reaches past the row on each side where the file goes on."""
    above, below = 2 * _RADIUS * (row.item is not None), 2 * _RADIUS * (not row.is_last)
    card = QPainterPath()
    card.addRoundedRect(QRectF(box).adjusted(0.5, 0.5 - above, -0.5, below - 0.5), _RADIUS, _RADIUS)
    return card


def _figures(file: DiffFile) -> str:
    status = file.change.status
    return joined(file.is_generated and "generated", status != "modified" and status, size_of(file))


def _format(
    stretch: Stretch, *, colour: QColor | None = None, ground: QColor | None = None
) -> QTextLayout.FormatRange:
    style = QTextCharFormat()
    if colour:
        style.setForeground(colour)
    if ground:
        style.setBackground(ground)
    result = QTextLayout.FormatRange()
    (result.start, result.length), result.format = stretch, style
    return result


def _colour_of(syntax: Syntax) -> QColor:
    """Never red or green, which mean removed and added."""
    theme = colours()
    if syntax in (Syntax.NAME, Syntax.NUMBER):
        return QColor("#7cc4f5" if theme.is_dark else "#0a5f9e")
    return {Syntax.KEYWORD: theme.accent, Syntax.STRING: theme.warning}.get(syntax, theme.muted)
