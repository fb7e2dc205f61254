"""The frame of the first launch: its steps on the left, one of them, and the way on."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.setup.first_launch.agent_step import AgentStep
from owl_desktop.gui.setup.first_launch.later_steps import (
    JobStep,
    NightStep,
    RepositoryStep,
    RisksStep,
)
from owl_desktop.gui.setup.first_launch.step import Choices, Step
from owl_desktop.gui.theme import HEADING, Tone, colours, font, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Busy
from owl_desktop.gui.widgets.labels import Glyph, Label
from owl_desktop.gui.widgets.layout import MARGIN, STRETCH, Divider, column, holder, row, scrolling

_RAIL_WIDTH = 208
_STEP_WIDTH = 640


class FirstLaunch(QWidget):
    """Enter goes on to the next step, as does Ctrl+Enter where Enter starts a new line."""

    finished = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("First launch")
        choices = Choices()
        self.agent, self.repository = AgentStep(context, choices), RepositoryStep(context, choices)
        self.risks, self.night = RisksStep(context, choices), NightStep(context, choices)
        self.job = JobStep(context, choices)
        self._steps = (self.agent, self.repository, self.risks, self.night, self.job)
        self._rail = _Rail([step.name for step in self._steps])
        self.busy, self.remedy = Busy(), RemedyButton(context)
        self.skip = Button("Skip the rest", self.finished.emit, kind="quiet")
        self.back = Button("Back", lambda: self._turn(-1), keys="Alt+Left")
        self.next = Button("", self._submit, kind="primary", keys="Ctrl+Return")
        for keys in self.next.findChildren(QShortcut):
            keys.setAutoRepeat(False)
        self.setLayout(row(self._rail, self._right_side(), gap=0))
        for step in self._steps:
            step.completed.connect(self._go_on)
            step.refused.connect(self._show_refusal)
            step.waiting.connect(self._show_waiting)
        self._show(self.agent)
        self.agent.look()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # a held key must not race past the risks
            focused = self.focusWidget()
            (focused if isinstance(focused, QPushButton) else self.next).click()

    def _right_side(self) -> QVBoxLayout:
        steps = holder(column(*self._steps, STRETCH, gap=0))
        steps.setMaximumWidth(scaled(_STEP_WIDTH))
        centred = row(steps)
        centred.setContentsMargins(MARGIN, 2 * MARGIN, MARGIN, MARGIN // 2)
        footer = row(self.skip, self.busy, STRETCH, self.remedy, self.back, self.next)
        footer.setContentsMargins(MARGIN // 2, 14, MARGIN, 14)
        return column(scrolling(holder(centred)), Divider(), footer, gap=0)

    def _show(self, step: Step) -> None:
        self.step = step
        self.remedy.set_remedy(None)
        for each in self._steps:
            each.setVisible(each is step)
        self._rail.show_step(self._steps.index(step))
        self.back.setVisible(step is not self.agent)
        self.next.set_label(step.verb)
        step.setFocus()

    def _turn(self, steps: int) -> None:
        if self.busy.isHidden():
            self._show(self._steps[self._steps.index(self.step) + steps])

    def _submit(self) -> None:
        if self.busy.isHidden():
            self.step.submit()

    def _go_on(self) -> None:
        if self.step is self.job:
            self.finished.emit()
        else:
            self._turn(1)

    def _show_waiting(self, doing: str) -> None:
        if doing:
            self.busy.start(doing)
        else:
            self.busy.stop()

    def _show_refusal(self, error: OwlError) -> None:
        self._show(next((step for step in self._steps if error.field in step.form), self.step))
        self.step.form.show_error(error)
        self.remedy.set_remedy(error.remedy)


class _Rail(QWidget):
    def __init__(self, names: list[str]) -> None:
        super().__init__()
        self.setFixedWidth(scaled(_RAIL_WIDTH))
        self._entries = [(Glyph("passed"), Label(name)) for name in names]
        brand = row(Glyph("owl", size=24), Label("Owl", scale=HEADING, bold=True), STRETCH)
        lines = column(*(row(*entry, gap=12) for entry in self._entries), gap=18)
        lines.setContentsMargins(4, 0, 0, 0)
        whole = column(brand, lines, STRETCH, gap=28)
        whole.setContentsMargins(20, 22, 12, 12)
        self.setLayout(whole)

    def show_step(self, current: int) -> None:
        self.setAccessibleName(f"Step {current + 1} of {len(self._entries)}")
        for number, (glyph, label) in enumerate(self._entries):
            tone = Tone.ACCENT if number == current else Tone.MUTED
            if number < current:
                glyph.set_icon("passed", Tone.GOOD)
            else:
                glyph.set_icon("chevron-right" if number == current else "circle", tone)
            label.set_tone(tone)
            label.setFont(font(bold=number == current))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().sidebar)
