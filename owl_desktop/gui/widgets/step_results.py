"""The results of setup commands and checks, with the base's output beside a failure's."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from owl_desktop.core.units import describe_duration
from owl_desktop.core.work import StepResult
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import ElidedLabel
from owl_desktop.gui.widgets.layout import column, holder, row
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.reading import Passage, Reading, Style
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView

_MOST_ROWS_SHOWN = 3

_Step = tuple[int, StepResult]


class StepResults(QWidget):
    def __init__(self, most_rows: int = _MOST_ROWS_SHOWN) -> None:
        super().__init__()
        self._most_rows = most_rows
        self._steps: Sequence[StepResult] = ()
        self.table: TableView[_Step] = TableView(
            "Results", [Column("Command", stretch=1)], lambda step: step[0], _describe, lines=1
        )
        self.output = Reading("Output", framed=True, follows=True)
        self.base_output = Reading("Output on the base", framed=True, follows=True)
        self._own_title = ElidedLabel("On this branch: failed", Tone.MUTED, scale=SMALL, bold=True)
        self._base_title = ElidedLabel(tone=Tone.MUTED, scale=SMALL, bold=True)
        self._base = holder(column(self._base_title, self.base_output, gap=4))
        own = holder(column(self._own_title, self.output, gap=4))
        outputs = row(own, self._base)
        outputs.setStretchFactor(own, 1)
        outputs.setStretchFactor(self._base, 1)
        self.setLayout(column(self.table, outputs, gap=6))
        self.table.selection_changed.connect(self._show_output)
        self.setFocusProxy(self.table)

    def show_steps(self, steps: Sequence[StepResult]) -> None:
        """Opens on the first failure."""
        if steps == self._steps:
            return
        self._steps = steps
        self.table.set_items(list(enumerate(steps)))
        # Half a row says that there are more.
        peek = self.table.row_height // 2 if len(steps) > self._most_rows else 0
        self.table.setFixedHeight(self.table.height_for(min(len(steps), self._most_rows)) + peek)
        self.table.select(next((n for n, step in enumerate(steps) if not step.passed), 0))
        self._show_output()

    def _show_output(self) -> None:
        if selected := self.table.current():
            step = selected[1]
            self.output.show_passages([_output(step.output)])
            self.base_output.show_passages([_output(step.base_output)])
            self._base_title.setText(
                f"On the base: {'passed' if step.base_passed else 'failed too'}"
            )
            for part in (self._own_title, self._base):
                part.setVisible(step.base_passed is not None)


def _output(text: str) -> Passage:
    if text.strip():
        return Passage(Style.OUTPUT, text.rstrip())
    return Passage(Style.NOTE, "It printed nothing.", Tone.MUTED)


def _describe(numbered: _Step) -> list[Cell]:
    step = numbered[1]
    word, tone = ("passed", Tone.GOOD) if step.passed else ("failed", Tone.DANGER)
    badges = (Badge(word, tone), Badge(describe_duration(step.seconds)))
    return [Cell(step.command, badges=badges, icon=word, icon_tone=tone)]
