"""The evening's findings as rows, each with the button that mends it."""

from collections.abc import Sequence

from PySide6.QtWidgets import QGridLayout, QWidget

from owl_desktop.core.evening.records import Level, Point
from owl_desktop.core.text import name_jobs
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label
from owl_desktop.gui.widgets.layout import STRETCH, Divider, column, holder, row
from owl_desktop.gui.widgets.pills import Badge, Pill

_BADGES = {
    Level.PROBLEM: Badge("Problem", Tone.DANGER),
    Level.WARNING: Badge("Warning", Tone.WARNING),
    Level.CHECKING: Badge("Checking", Tone.ACCENT),
    Level.NOTE: Badge("Note"),
}
_LEVEL_WIDTH = 80


class PointList(QWidget):
    """A row stays while its point does, so that news never takes the keyboard from a button."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._rows: dict[Point, QWidget] = {}
        self._fine: Sequence[Point] = ()
        self._fine_list = QWidget()
        self._list = column(gap=0)
        self._whole = column(self._list, self._fine_list)
        self.setLayout(self._whole)

    @property
    def buttons(self) -> list[RemedyButton]:
        """Those that are on offer, from the top."""
        every = (each for line in self._rows.values() for each in line.findChildren(RemedyButton))
        return [each for each in every if each.remedy]

    def show_points(self, points: Sequence[Point]) -> None:
        old = self._rows
        self._rows = {
            each: old.pop(each) if each in old else _row(self._context, each)
            for each in dict.fromkeys(points)
            if each.level is not Level.OK
        }
        for gone in old.values():
            gone.hide()
            gone.deleteLater()
        for place, line in enumerate(self._rows.values()):
            self._list.insertWidget(place, line)
        if (fine := [each for each in points if each.level is Level.OK]) != self._fine:
            self._fine, former, self._fine_list = fine, self._fine_list, _fine_list(fine)
            self._whole.replaceWidget(former, self._fine_list)
            former.hide()
            former.deleteLater()


def _row(context: Context, point: Point) -> QWidget:
    level = holder(column(row(Pill(*_BADGES[point.level]), STRETCH), STRETCH))
    level.setFixedWidth(scaled(_LEVEL_WIDTH))
    jobs = ElidedLabel(name_jobs(point.jobs), Tone.MUTED, scale=SMALL)
    heading = row(ElidedLabel(point.subject, bold=True), jobs, gap=10)
    heading.setStretchFactor(jobs, 1)
    words = column(heading, Label(point.text, wrap=True, selectable=True), gap=3)
    if point.output:
        output = Label(point.output, Tone.MUTED, scale=SMALL, mono=True, wrap=True, selectable=True)
        words.addWidget(output)
    line = row(level, words, RemedyButton(context, point.remedy), gap=12)
    line.setStretchFactor(words, 1)
    line.setContentsMargins(0, 10, 8, 10)
    return holder(column(line, Divider(), gap=0))


def _fine_list(points: Sequence[Point]) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 8, 0)
    grid.setHorizontalSpacing(10)
    grid.setColumnStretch(2, 1)
    for place, point in enumerate(points):
        grid.addWidget(Glyph("passed", Tone.GOOD), place, 0)
        grid.addWidget(ElidedLabel(point.subject, scale=SMALL), place, 1)
        grid.addWidget(Label(point.text, Tone.MUTED, scale=SMALL, wrap=True), place, 2)
    return holder(grid)
