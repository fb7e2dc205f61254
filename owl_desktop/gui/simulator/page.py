"""The bench: a few made-up jobs, played through Owl's own rules one tick at a time."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QSpinBox

from owl_desktop.gui.context import Context
from owl_desktop.gui.simulator.bench_table import BenchTable
from owl_desktop.gui.simulator.events import EventLog
from owl_desktop.gui.simulator.timeline import Timeline, legend
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, Divider, column, row
from owl_desktop.gui.widgets.page import Page
from owl_desktop.simulator.bench import MAX_TICKS, NOT_MODELLED, Replay, play
from owl_desktop.simulator.scenario import MAX_JOBS, Order, Scenario, built_in_scenarios
from owl_desktop.system.motion import prefers_reduced_motion

_ORDERS = {Order.FIRST_READY: "First ready", Order.QUEUE: "Queue, as in Owl"}
_SLOWEST_TICK_MS = 350
_LONGEST_RUN_MS = 8000
_EDITED = "You have changed this scenario. Choose it again to have the original back."


class SimulatorPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Simulator")
        self.tick = 0
        self.replay: Replay | None = None
        self._scenario: Scenario | None = None
        self._built_in: list[Scenario] = []
        self._system_reduces_motion = False
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self._add_header()
        self.note = Banner()
        self.body.addWidget(self.note)
        self.body.addWidget(self._bench(), 5)
        self._add_editor()
        self.setFocusProxy(self.scenarios)
        # Not at once, or building, filling and painting the page would be one long stall.
        QTimer.singleShot(0, self, partial(context.background.run, built_in_scenarios, self._offer))

    def _add_header(self) -> None:
        self.scenarios = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.scenarios.setAccessibleName("Scenario")
        self.scenarios.activated.connect(self.choose)
        self.reset = Button("Reset", partial(self._stop_at, 0), icon="restart", keys="Ctrl+0")
        self.step = Button("Step", lambda: self._stop_at(self.tick + 1), icon="step", keys="Ctrl+.")
        self.run = Button("Pause", self._run_or_pause, kind="primary", icon="play", keys="Ctrl+R")
        self.run.setMinimumWidth(self.run.sizeHint().width() + 8)
        self.add_actions(self.scenarios, self.reset, self.step, self.run)

    def _bench(self) -> Card:
        self.tick_label = Label(bold=True)
        self.summary = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.timeline = Timeline()
        self.events = EventLog()
        heading = row(self.tick_label, self.summary, gap=14)
        heading.setStretchFactor(self.summary, 1)
        left = column(heading, self.timeline, gap=4)
        right = column(Label("What happened", bold=True), self.events, gap=4)
        halves = row(left, Divider(vertical=True), right, gap=14)
        halves.setStretch(0, 5)
        halves.setStretch(2, 3)
        return Card(halves, legend())

    def _add_editor(self) -> None:
        self.slots = QSpinBox(minimum=1, maximum=MAX_JOBS)
        self.slots.setAccessibleName("Slots")
        self.slots.valueChanged.connect(self._on_edited)
        self.order = QComboBox()
        self.order.setAccessibleName("Order")
        self.order.addItems(list(_ORDERS.values()))
        self.order.activated.connect(self._on_edited)
        self.table = BenchTable()
        self.table.edited.connect(self._on_edited)
        self.error = Label(tone=Tone.DANGER, scale=SMALL, wrap=True)
        self.table.refused.connect(self.error.say)
        self.add = Button("Add job", self.table.add_job, icon="plus")
        self.remove = Button("Remove job", self.table.remove_job)
        controls = row(Label("Slots"), self.slots, Label("Order"), self.order, STRETCH)
        controls.insertSpacing(2, 8)
        controls.addWidget(self.remove)
        controls.addWidget(self.add)
        footnote = f"Double-click a value to change it. {NOT_MODELLED}"
        editor = column(controls, self.table, self.error, gap=4)
        editor.setStretchFactor(self.table, 1)
        editor.addStretch(0)
        editor.addWidget(Label(footnote, Tone.MUTED, scale=SMALL, wrap=True))
        self.body.addLayout(editor, 4)

    def _offer(self, built_in: dict[str, Scenario]) -> None:
        self._built_in = list(built_in.values())
        self.scenarios.addItems([scenario.title for scenario in self._built_in])
        self.choose(0)

    def choose(self, number: int) -> None:
        scenario = self._built_in[number]
        self.scenarios.setCurrentIndex(number)
        self.table.set_jobs(scenario.jobs)
        self.order.setCurrentIndex(list(_ORDERS).index(scenario.order))
        self.slots.setValue(scenario.slots)
        self._play(scenario.note, tick=0)

    def _on_edited(self) -> None:
        self._play(_EDITED, tick=MAX_TICKS if self._is_at_end else self.tick)

    def _play(self, note: str, *, tick: int) -> None:
        self._timer.stop()
        order = list(_ORDERS)[self.order.currentIndex()]
        scenario = Scenario(slots=self.slots.value(), jobs=self.table.jobs, order=order)
        self.note.set(note)
        self.error.say("")
        self.add.setEnabled(len(scenario.jobs) < MAX_JOBS)
        self.remove.setEnabled(len(scenario.jobs) > 1)
        self._scenario = scenario
        self.context.background.run(lambda: (scenario, play(scenario), tick), self._take_replay)

    def _take_replay(self, played: tuple[Scenario, Replay, int]) -> None:
        scenario, replay, tick = played
        if scenario is self._scenario:  # or else it has been edited again meanwhile
            self.replay = replay
            self.timeline.show_timeline(replay.timeline)
            self._stop_at(tick)

    @property
    def _is_at_end(self) -> bool:
        return self.replay is not None and self.tick == self.replay.ticks - 1

    @property
    def reduces_motion(self) -> bool:
        setting = self.context.link.snapshot.world.settings.reduce_motion
        return self._system_reduces_motion if setting == "system" else setting == "true"

    def _run_or_pause(self) -> None:
        if self.replay is None or self._timer.isActive():
            self._stop_at(self.tick)
        elif self.reduces_motion:
            self._stop_at(self.replay.ticks - 1)
        else:
            self._timer.start(min(_SLOWEST_TICK_MS, _LONGEST_RUN_MS // self.replay.ticks))
            self._go_to(0 if self._is_at_end else self.tick)

    def _advance(self) -> None:
        self._go_to(self.tick + 1)

    def _stop_at(self, tick: int) -> None:
        self._timer.stop()
        self._go_to(tick)

    def _go_to(self, tick: int) -> None:
        if (replay := self.replay) is None:
            return
        self.tick = min(tick, replay.ticks - 1)
        if self._is_at_end:
            self._timer.stop()
        is_running = self._timer.isActive()
        self.tick_label.setText(f"Tick {self.tick}")
        hint = "" if self.tick or is_running else "Step plays one tick, and Run plays them all."
        self.summary.setText(replay.summary if self._is_at_end else hint)
        self.timeline.show_tick(self.tick)
        self.events.show_until(replay, self.tick)
        self.step.setEnabled(not self._is_at_end)
        self.run.set_label("Pause" if is_running else "Run")
        self.run.set_icon("pause" if is_running else "play")

    def _take_preference(self, reduces_motion: bool) -> None:
        self._system_reduces_motion = reduces_motion

    def showEvent(self, event: QShowEvent) -> None:
        self.context.background.run(prefers_reduced_motion, self._take_preference)

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_at(self.tick)
