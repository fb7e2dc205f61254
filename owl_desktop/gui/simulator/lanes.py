"""The forecast as a chart: a lane for each Account, and a bar for each Run or wait."""

from collections.abc import Sequence
from itertools import product
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from owl_desktop.control.forecast import Forecast, ForecastRun, ForecastWait, Lane
from owl_desktop.core.text import counted, first_line
from owl_desktop.gui.theme import SMALL, Tone, colours, font
from owl_desktop.gui.widgets.labels import tooltip
from owl_desktop.gui.widgets.tables.cells import paint_text

_AXIS_SCALE = 0.83
_LABEL_SCALES = (SMALL, 0.8, 0.7)
_NAME_WIDTHS = (70, 130)
_PADDING = 8
_ROOMY_LANES = 2  # with more than these, the lanes are drawn closer
_LEAST_WIDTH_FOR_GAPS = 5


class Bar(NamedTuple):
    box: QRectF
    item: ForecastRun | ForecastWait


class LanesChart(QWidget):
    job_chosen = Signal(int)

    def __init__(self, most_lanes: int | None = None) -> None:
        super().__init__()
        self.bars: list[Bar] = []
        self._most_lanes = most_lanes
        self._night: Forecast | None = None
        self._lanes: Sequence[Lane] = ()
        self.setAccessibleName("The Runs of tonight")
        self.setMouseTracking(True)

    def show_night(self, night: Forecast) -> None:
        self._night, self._lanes = night, night.lanes[: self._most_lanes]
        self.setAccessibleDescription(" ".join(map(_describe_lane, night.lanes)))
        self.setFixedHeight(len(self._lanes) * self._lane_height + self._axis_height)
        self._lay_out()
        self.update()

    @property
    def _lane_gap(self) -> int:
        return 12 if len(self._lanes) <= _ROOMY_LANES else 6

    @property
    def _lane_height(self) -> int:
        return self.fontMetrics().height() + 2 * self._lane_gap

    @property
    def _axis_height(self) -> int:
        return self.fontMetrics().height() + 6

    @property
    def _plot(self) -> QRectF:
        metrics, (least, most) = QFontMetrics(font(SMALL)), _NAME_WIDTHS
        widest = max(metrics.horizontalAdvance(lane.account) for lane in self._lanes)
        left = min(max(widest + 2 * _PADDING, least), most)
        right = self.width() - metrics.horizontalAdvance("00:00") / 2
        return QRectF(left, 0, right - left, self.height() - self._axis_height)

    def _lay_out(self) -> None:
        self.bars = []
        if (night := self._night) is None or not self._lanes:
            return
        plot, height = self._plot, self._lane_height - self._lane_gap
        for number, lane in enumerate(self._lanes):
            top = number * self._lane_height + self._lane_gap / 2
            runs = [run for run in lane.runs if run.ends_at > night.leave_at]
            levels = _levels(runs)
            thickness = height / (max(levels, default=0) + 1)
            places: list[tuple[ForecastRun | ForecastWait, float, float]] = [
                *((wait, top, height) for wait in lane.waits),
                *((r, top + n * thickness, thickness) for r, n in zip(runs, levels, strict=True)),
            ]
            for item, y, tall in places:
                start, end = night.share(item.starts_at), night.share(item.ends_at)
                x = plot.left() + start * plot.width()
                self.bars.append(Bar(QRectF(x, y, (end - start) * plot.width(), tall), item))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._night is None or not self._lanes:
            return
        with QPainter(self) as painter:
            self._paint_axis(painter, self._night)
            self._paint_names(painter, self._night)
            for bar in self.bars:
                _paint_bar(painter, bar)

    def _paint_axis(self, painter: QPainter, night: Forecast) -> None:
        plot, hours = self._plot, night.hours
        painter.setFont(font(_AXIS_SCALE))
        painter.setPen(colours().muted)
        wanted = painter.fontMetrics().horizontalAdvance("00:00") + 2 * _PADDING
        for hour in hours[:: max(ceil(wanted * len(hours) / max(plot.width(), 1)), 1)]:
            x = round(plot.left() + night.share(hour) * plot.width())
            painter.fillRect(x, 0, 1, round(plot.height()), colours().line)
            box = QRectF(x - wanted / 2, plot.bottom(), wanted, self._axis_height)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{hour:%H:%M}")

    def _paint_names(self, painter: QPainter, night: Forecast) -> None:
        left, height = round(self._plot.left()), self._lane_height
        for number, lane in enumerate(self._lanes):
            name = QRect(0, number * height, left - _PADDING, height)
            paint_text(painter, name, lane.account, font(SMALL), Tone.MUTED)
            if not lane.waits and all(run.ends_at <= night.leave_at for run in lane.runs):
                words = "Its Runs end before you leave" if lane.runs else "No Job starts in time"
                rest = QRect(left + _PADDING, name.top(), self.width() - left, height)
                paint_text(painter, rest, words, font(SMALL), Tone.MUTED)

    def _item_at(self, point: QPointF) -> ForecastRun | ForecastWait | None:
        return next((bar.item for bar in reversed(self.bars) if bar.box.contains(point)), None)

    def _job_at(self, point: QPointF) -> int | None:
        item = self._item_at(point)
        return item.job.id if isinstance(item, ForecastRun) else None

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        item = self._item_at(QPointF(event.pos()))
        QToolTip.showText(event.globalPos(), tooltip(_describe(item) if item else ""), self)
        return True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_job = self._job_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_job else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        job_id = self._job_at(event.position())
        if job_id is not None and event.button() is Qt.MouseButton.LeftButton:
            self.job_chosen.emit(job_id)


def _levels(runs: Sequence[ForecastRun]) -> list[int]:
    """Runs that overlap share their lane's height: each takes the first level that is free."""
    busy_until: list[float] = []
    levels = []
    for run in runs:
        start = run.starts_at.timestamp()
        level = next((n for n, until in enumerate(busy_until) if until <= start), len(busy_until))
        busy_until[level : level + 1] = [run.ends_at.timestamp()]
        levels.append(level)
    return levels


def _paint_bar(painter: QPainter, bar: Bar) -> None:
    theme, (box, item) = colours(), bar
    if isinstance(item, ForecastWait):
        ground, ink, words = theme.wash(Tone.WARNING, 0.16), theme.warning, item.label
    elif item.finishes_job:
        ground, ink, words = theme.accent, theme.on_accent, item.job.label
    else:
        ground, ink, words = theme.wash(Tone.ACCENT, 0.24), theme.accent, item.job.label
    if box.width() < _LEAST_WIDTH_FOR_GAPS:  # such Runs merge into one band
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.fillRect(box.adjusted(0, 0.5, 0.5, -0.5), ground)
        return
    box = box.adjusted(1, 0.5, -1, -0.5)
    radius = min(5, box.width() / 3, box.height() / 3)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ground)
    painter.drawRoundedRect(box, radius, radius)
    painter.setPen(ink)
    _paint_label(
        painter, box, first_line(words), item.job.id if isinstance(item, ForecastRun) else None
    )


def _paint_label(painter: QPainter, box: QRectF, words: str, job_id: int | None) -> None:
    """An id is shown whole or not at all, since part of one names another Job."""
    width = int(box.width()) - 4
    texts = [words, str(job_id)]
    if job_id is None:
        metrics = QFontMetrics(font(SMALL, bold=True))
        texts = [metrics.elidedText(words, Qt.TextElideMode.ElideRight, width - _PADDING)]
    for text, scale in product(texts, _LABEL_SCALES):
        painter.setFont(font(scale, bold=True))
        metrics = painter.fontMetrics()
        used = metrics.horizontalAdvance(text)
        if used <= width and metrics.capHeight() + 2 <= box.height():
            left = box.left() + min((box.width() - used) / 2, _PADDING)
            painter.drawText(QPointF(left, box.center().y() + metrics.capHeight() / 2), text)
            return


def _describe(item: ForecastRun | ForecastWait) -> str:
    times = f"{item.starts_at:%H:%M}–{item.ends_at:%H:%M}"
    if isinstance(item, ForecastWait):
        return f"{item.text}\n{times}"
    return f"{item.job.full}\n{item.job.project}, {times}: {item.outcome}"


def _describe_lane(lane: Lane) -> str:
    facts = [counted(len(lane.runs), "Run"), *(wait.label for wait in lane.waits)]
    return f"{lane.account}: {'; '.join(facts)}."
