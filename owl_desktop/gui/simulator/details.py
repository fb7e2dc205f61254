"""The whole forecast: what finishes, why the rest will not, and what it is estimated from."""

from collections.abc import Iterable, Iterator
from datetime import time

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from owl_desktop.control.forecast import Forecast, GetForecast
from owl_desktop.core.errors import OwlError
from owl_desktop.core.units import parse_time_of_day
from owl_desktop.gui.simulator.lanes import LanesChart
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, column, holder, row, scrolling

_MOST_LINES = 50
_FIRST_COLUMN = 170


class TonightDialog(Dialog):
    hours_chosen = Signal(object)  # a GetForecast

    def __init__(self, parent: QWidget, query: GetForecast) -> None:
        super().__init__(parent, "Tonight", width=780)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(780, min(parent.window().height() - 40, 720))
        self.cancel.set_label("Close")
        self.leave = self._time_box("When you leave", "now" if query.leave_now else query.leave)
        self.back = self._time_box("When you are back", query.back)
        self.error = Label(tone=Tone.DANGER, scale=SMALL, wrap=True)
        self.summary = Label(wrap=True)
        self._area = scrolling(QWidget())
        hours = row(Label("You leave at"), self.leave, Label("and are back at"), self.back)
        hours.addWidget(self.error, 1)
        self.body.addLayout(hours)
        self.body.addWidget(self.summary)
        self.body.addWidget(self._area, 1)

    def _time_box(self, name: str, value: time | str | None) -> QLineEdit:
        box = QLineEdit(f"{value:%H:%M}" if isinstance(value, time) else value or "")
        box.setAccessibleName(name)
        box.setFixedWidth(box.fontMetrics().horizontalAdvance("00:00 pm") + 24)
        box.editingFinished.connect(self._choose_hours)
        return box

    def _choose_hours(self) -> None:
        leave, back = self.leave.text().strip(), self.back.text().strip()
        is_now = leave.lower() == "now"
        try:
            query = GetForecast(
                leave=parse_time_of_day(leave) if leave and not is_now else None,
                leave_now=is_now,
                back=parse_time_of_day(back) if back else None,
            )
        except OwlError as error:
            self.error.setText(error.message)
        else:
            self.error.clear()
            self.hours_chosen.emit(query)

    @Slot(object)
    def show_night(self, night: Forecast) -> None:
        self.leave.setPlaceholderText(f"{night.leave_at:%H:%M}")
        self.back.setPlaceholderText(f"{night.back_at:%H:%M}")
        self.summary.setText(" ".join([night.summary, *night.assumptions]))
        scrolled = self._area.verticalScrollBar().value()
        content = holder(column(*_sections(night), STRETCH, gap=16))
        self._area.setWidget(content)
        self._area.verticalScrollBar().setValue(scrolled)


def _sections(night: Forecast) -> Iterator[QWidget]:
    if night.lanes:
        chart = LanesChart()
        chart.show_night(night)
        legend = "A solid Run finishes its Job. A pale one is interrupted, or is still running."
        yield Card(chart, Label(legend, Tone.MUTED, scale=SMALL, wrap=True))
    lists = {
        "Will not finish": [(each.names, each.text) for each in night.unfinished],
        "Reviewing": [(each.account, each.text) for each in night.reviews],
        "Estimates": [(each.project, each.text) for each in night.estimates],
        "Should finish": [(f"by {each.at:%H:%M}", each.job.full) for each in night.finishing],
    }
    for title, lines in lists.items():
        if more := len(lines[_MOST_LINES:]):
            lines[_MOST_LINES:] = [("", f"…and {more:,} more")]
        if lines:
            yield holder(column(Label(title, bold=True), _grid(lines), gap=6))


def _grid(lines: Iterable[tuple[str, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(5)
    grid.setColumnStretch(1, 1)
    for number, (first, second) in enumerate(lines):
        left, right = Label(first, Tone.MUTED, wrap=True), Label(second, wrap=True)
        left.setFixedWidth(_FIRST_COLUMN)
        for place, label in enumerate((left, right)):
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(label, number, place)
    return grid
