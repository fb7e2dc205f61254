"""Paints a diff's rows so that each file looks like a card."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QTextCharFormat,
    QTextLayout,
)
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from owl_desktop.gui.icons import ICON_SIZE, paint_icon
from owl_desktop.gui.review.diff_lines import CODE, Line, LineKind
from owl_desktop.gui.review.diff_model import DiffModel, Row
from owl_desktop.gui.review.highlighting import Span, Syntax
from owl_desktop.gui.theme import SMALL, Tone, colours, font
from owl_desktop.gui.widgets.tables.model import Index

GAP_ABOVE_FILE = 8
_RADIUS = 8
_PADDING = 12
_NUMBER_COLUMNS = 5
_GUTTER_COLUMNS = _NUMBER_COLUMNS + 4
_CHANGE_TONES = {LineKind.ADDED: Tone.GOOD, LineKind.REMOVED: Tone.DANGER}
# Brighter than the tones, whose wash is grey on a light card.
_GROUNDS = {LineKind.ADDED: QColor(40, 200, 110, 32), LineKind.REMOVED: QColor(255, 80, 90, 32)}
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class DiffDelegate(QStyledItemDelegate):
    """The cards stay as wide as the view; only the code in them scrolls sideways."""

    def __init__(
        self, view: QTableView, model: DiffModel, spans_of: Callable[[Row], Sequence[Span]]
    ) -> None:
        super().__init__(view)
        self._view, self._model, self._spans_of = view, model, spans_of
        self._font = font(SMALL, mono=True)
        metrics = QFontMetricsF(self._font)
        self._column = metrics.horizontalAdvance("0")
        self.line_height = round(metrics.height()) + 6
        self.heading_height = self.line_height + 14 + GAP_ABOVE_FILE

    def width_for(self, columns: int) -> int:
        return round((columns + _GUTTER_COLUMNS) * self._column) + _PADDING

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        box = QRect(0, option.rect.top(), self._view.viewport().width(), option.rect.height())
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        self.paint_row(painter, box, self._model.row(index.row()), is_selected)

    def paint_row(self, painter: QPainter, box: QRect, row: Row, is_selected: bool) -> None:
        line = row.line
        if line is None:
            box = box.adjusted(0, GAP_ABOVE_FILE, 0, 0)
        card = _card_around(box, row)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(box)
        painter.fillPath(card, colours().card)
        if is_selected:
            painter.fillPath(card, colours().wash(Tone.ACCENT, 0.2))
        elif line and line.kind in _CHANGE_TONES:
            painter.fillPath(card, _GROUNDS[line.kind])
        painter.strokePath(card, colours().line)
        if line is None:
            self._paint_heading(painter, box, row)
        else:
            self._paint_line(painter, box, line, self._spans_of(row))
        painter.restore()

    def _paint_heading(self, painter: QPainter, box: QRect, row: Row) -> None:
        if row.is_open:
            painter.fillRect(box.left(), box.bottom(), box.width(), 1, colours().line)
        chevron = QRect(_PADDING, box.top(), ICON_SIZE, box.height())
        name = "chevron-down" if row.is_open else "chevron-right"
        paint_icon(painter, name, chevron, colours().muted)
        room = box.adjusted(chevron.right() + 8, 0, -_PADDING, 0)
        figures = _figures(row)
        painter.setFont(font(SMALL))
        painter.setPen(colours().muted)
        painter.drawText(room, _RIGHT, figures)
        width = room.width() - painter.fontMetrics().horizontalAdvance(figures) - _PADDING
        painter.setFont(font(SMALL, bold=True, mono=True))
        painter.setPen(colours().text)
        path = painter.fontMetrics().elidedText(row.file.name, Qt.TextElideMode.ElideMiddle, width)
        painter.drawText(room, _LEFT, path)

    def _paint_line(self, painter: QPainter, box: QRect, line: Line, spans: Sequence[Span]) -> None:
        painter.setFont(self._font)
        painter.setPen(colours().muted)
        if line.kind not in CODE:
            painter.drawText(box.adjusted(_PADDING, 0, -_PADDING, 0), _LEFT, line.shown)
            return
        painter.drawText(box, _LEFT, f" {line.number or '':>{_NUMBER_COLUMNS}}")
        painter.setPen(colours().of(_CHANGE_TONES.get(line.kind, Tone.MUTED)))
        sign = box.adjusted(round((_GUTTER_COLUMNS - 2) * self._column), 0, 0, 0)
        painter.drawText(sign, _LEFT, line.kind.value)
        code = box.adjusted(round(_GUTTER_COLUMNS * self._column), 0, -2, 0)
        painter.setClipRect(code)
        painter.setPen(colours().text)
        layout = QTextLayout(line.shown, self._font)
        layout.setFormats([_format_of(span) for span in spans])
        layout.beginLayout()
        layout.createLine()
        layout.endLayout()
        left = code.left() - self._view.horizontalScrollBar().value()
        layout.draw(painter, QPointF(left, box.top() + 3))


def _card_around(box: QRect, row: Row) -> QPainterPath:
    """It reaches past the row on each side where the file goes on."""
    above, below = 2 * _RADIUS * bool(row.offset), 2 * _RADIUS * (not row.is_last)
    card = QPainterPath()
    card.addRoundedRect(QRectF(box).adjusted(0.5, 0.5 - above, -0.5, below - 0.5), _RADIUS, _RADIUS)
    return card


def _figures(row: Row) -> str:
    change = row.file.change
    counts = "binary" if change.binary else f"+{change.added:,} −{change.removed:,}"
    return counts if change.status == "modified" else f"{change.status} · {counts}"


def _format_of(span: Span) -> QTextLayout.FormatRange:
    style = QTextCharFormat()
    style.setForeground(_colour_of(span.syntax))
    result = QTextLayout.FormatRange()
    result.start, result.length, result.format = span.start, span.length, style
    return result


def _colour_of(syntax: Syntax) -> QColor:
    """Never red or green, which mean removed and added."""
    theme = colours()
    if syntax in (Syntax.NAME, Syntax.NUMBER):
        return QColor("#7cc4f5" if theme.is_dark else "#0a5f9e")
    return {Syntax.KEYWORD: theme.accent, Syntax.STRING: theme.warning}.get(syntax, theme.muted)
