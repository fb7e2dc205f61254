"""The plan of a landing, its progress, and whatever went wrong with it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QCheckBox, QLayout, QWidget

from owl_desktop.control.landing import Landing, LandJobs
from owl_desktop.core.errors import OwlError
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.landing import wording
from owl_desktop.gui.landing.commands import Lander
from owl_desktop.gui.landing.progress_line import ProgressLine
from owl_desktop.gui.remedies import carry_out, is_offered
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, column, holder, row, scrolling

_MOST_LISTED = 50  # in one section
_HEIGHT = 520
_ICONS = {Tone.GOOD: "passed", Tone.WARNING: "warning", Tone.DANGER: "failed", Tone.MUTED: "info"}


class LandDialog(Dialog):
    """Opens on the Lander's unread result, if it has one, and otherwise on a new plan."""

    def __init__(self, parent: QWidget, context: Context, lander: Lander) -> None:
        super().__init__(parent, "Land the ready Jobs", width=600)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context, self._lander, self._window = context, lander, parent
        self._shown: Landing | None = None
        self._list = scrolling(QWidget())
        self._progress = ProgressLine(context)
        self._check = QCheckBox("Run the checks first")
        self._check.setChecked(True)
        self._undo = Button("Undo", self._take_back, tip="Take the merges off, and reopen the Jobs")
        for widget in (self._list, self._check, self._progress):
            self.body.addWidget(widget)
        self.footer.insertWidget(0, self._undo)
        self._land = self.add_primary("Land", self._begin)
        for button in (self._check, self._undo, self._land):
            button.hide()
        self.resize(self.minimumWidth(), scaled(_HEIGHT))
        self.finished.connect(self._leave)
        if lander.result:
            self._show_result(lander.result)
        else:
            self.busy.start("Working out the plan…")
            context.link.send(LandJobs(dry_run=True), self._show_plan, self._fail)

    def _show_plan(self, plan: Landing) -> None:
        self.busy.stop()
        self._show(plan)
        self._check.setVisible(any(move.needs_check for move in plan.moves))
        if plan.landed:
            self._land.set_label(f"Land {counted(len(plan.landed), 'Job')}")
            self._land.show()
            self._land.setFocus()
        else:
            self.heading.setText("No Job is ready to land")
            self.cancel.set_label("Close")

    def _fail(self, error: OwlError) -> None:
        self.reject()
        self._context.link.refused.emit(error)

    def _begin(self) -> None:
        assert self._shown, "the button comes with the plan"
        self._land.hide()
        self._check.hide()
        self.cancel.set_label("Hide", "The landing carries on")
        self.cancel.setFocus()
        self._lander.changed.connect(self._follow)
        self._context.link.changed.connect(self._follow)
        self._lander.land(self._shown, check=self._check.isChecked())

    @Slot()
    def _follow(self) -> None:
        if not self.isVisible():  # closed, and not deleted yet
            return
        self._progress.show_progress(progress := self._lander.progress)
        if result := self._lander.result:
            self._show_result(result)
        elif not progress:
            self.accept()

    def _show_result(self, landing: Landing) -> None:
        if landing is not self._shown:
            self._show(landing)
            self.heading.setText(wording.outcome(landing))
            self._undo.setVisible(bool(landing.moves))
            self.cancel.set_label("Close", "Close")

    def _leave(self) -> None:
        if self._shown and self._shown is self._lander.result:
            self._lander.forget_result()

    def _take_back(self) -> None:
        assert self._shown, "the button comes with the result"
        self.accept()
        self._lander.undo(self._shown)

    def _remedy(self, remedy: Remedy) -> None:
        """It may lead to another page, which this dialog would cover."""
        self.reject()
        carry_out(self._context, self._window, remedy)

    def _show(self, landing: Landing) -> None:
        self._shown = landing
        cards = [Card(*self._parts(each)) for each in wording.sections(landing)]
        self._list.setWidget(content := holder(column(*cards, STRETCH)))
        content.setAutoFillBackground(False)

    def _parts(self, section: wording.Section) -> Iterator[QWidget | QLayout]:
        yield Label(section.heading, Tone.MUTED, scale=SMALL, bold=True, wrap=True)
        yield from map(self._entry, section.entries[:_MOST_LISTED])
        if (more := len(section.entries) - _MOST_LISTED) > 0:
            yield Label(f"and {more:,} more", Tone.MUTED)
        if section.note:
            yield Label(section.note, Tone.MUTED, scale=SMALL, wrap=True)

    def _entry(self, entry: wording.Entry) -> QLayout:
        words = column(ElidedLabel(f"#{entry.job_id} {entry.title}"), gap=2)
        if entry.text:
            words.addWidget(Label(entry.text, Tone.MUTED, scale=SMALL, wrap=True, selectable=True))
        line = row(glyph := Glyph(_ICONS[entry.tone], entry.tone), words, gap=10)
        line.setAlignment(glyph, Qt.AlignmentFlag.AlignTop)
        line.setStretchFactor(words, 1)
        if entry.remedy and is_offered(entry.remedy):
            line.addWidget(Button(entry.remedy.label, partial(self._remedy, entry.remedy)))
        return line
