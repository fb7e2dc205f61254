"""The forecast on the Queue page. The Scheduler has it played on a thread of its own."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSizePolicy

from owl_desktop.control.forecast import Forecast, GetForecast
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.inquiry import Inquiry
from owl_desktop.gui.simulator.lanes import LanesChart
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import Card, column, row
from owl_desktop.gui.widgets.page import LiveWidget

_MOST_LANES = 4
_FRESH_SECONDS = 300
# A forecast competes with the window for Python's lock. So it waits for the repaint after a change,
# and that of a long queue waits for the keys that are likely to follow too.
_MS_FOR_REPAINT, _MS_FOR_KEYS = 100, 500
_LONG_QUEUE = 1000


class TonightStrip(LiveWidget):
    changed = Signal(object)  # a Forecast

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.night: Forecast | None = None
        self.query = GetForecast()
        self._forecast = Inquiry(self, self._show, self._show_error)
        self.summary = ElidedLabel("Working it out…", Tone.MUTED, scale=SMALL)
        self.details = Button(
            "Details", self._open_details, kind="quiet", keys="Ctrl+T", tip="Tonight, Job by Job"
        )
        self.details.setEnabled(False)
        self.chart = LanesChart(_MOST_LANES)
        self.chart.job_chosen.connect(context.open_job)
        self.remark = ElidedLabel(scale=SMALL)
        self.remark.hide()
        about = "Find out what would waste the night (Ctrl+Shift+G)"
        good_night = Button("Good night", context.good_night, kind="quiet", tip=about)
        heading = row(Label("Tonight", bold=True), self.summary, self.details, good_night, gap=14)
        heading.setStretchFactor(self.summary, 1)
        card = Card(heading, self.chart, self.remark)
        card.body.setContentsMargins(16, 6, 10, 8)
        card.body.setSpacing(2)
        self.setLayout(column(card))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def ask(self, query: GetForecast) -> None:
        """Forecasts other hours from now on."""
        self.query = query
        self.refresh(self.context.link.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        is_long = len(snapshot.world.queue) > _LONG_QUEUE
        self._forecast.delay_ms = _MS_FOR_KEYS if is_long else _MS_FOR_REPAINT
        self._forecast.ask(self.query, forecast_facts(snapshot))

    def wait_for_typing(self) -> None:
        self._forecast.postpone()

    def hideEvent(self, event: QHideEvent) -> None:
        self._forecast.withdraw()

    def _show(self, night: Forecast) -> None:
        self.night = night
        self.summary.setText(f"{night.summary} {night.basis}")
        self.details.setEnabled(True)
        self.chart.show_night(night)
        self.chart.setVisible(bool(night.lanes))
        hidden = len(night.lanes) - _MOST_LANES
        more = f"Details has {counted(hidden, 'more Account')}." if hidden > 0 else ""
        self.remark.set_tone(Tone.WARNING if night.assumptions else Tone.MUTED)
        self.remark.say(
            " ".join([*night.assumptions, *(e.text for e in night.reviews), more]).strip()
        )
        self.changed.emit(night)

    def _show_error(self, error: OwlError) -> None:
        self.summary.setText(error.message)
        self.chart.hide()

    def _open_details(self) -> None:
        from owl_desktop.gui.simulator.details import TonightDialog

        dialog = TonightDialog(self, self.query)
        dialog.hours_chosen.connect(self.ask)
        self.changed.connect(dialog.show_night)
        if self.night:
            dialog.show_night(self.night)
        dialog.open()


def forecast_facts(snapshot: Snapshot) -> object:
    """What a forecast depends on."""
    world = snapshot.world
    is_disk_low = world.free_bytes is not None and world.free_bytes < world.settings.min_free_disk
    steady = replace(world, free_bytes=None, standings={})
    return steady, is_disk_low, snapshot.now // _FRESH_SECONDS
