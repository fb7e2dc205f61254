"""“Good night”: the evening's list, which follows each fix as it is made."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from owl_desktop.control.evening import Evening, GetEvening, StopEvening
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evening.records import Level
from owl_desktop.gui.context import Context
from owl_desktop.gui.evening.points import PointList
from owl_desktop.gui.evening.questions import QuestionList
from owl_desktop.gui.inquiry import Inquiry
from owl_desktop.gui.simulator.tonight import forecast_facts
from owl_desktop.gui.theme import Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, scrolling
from owl_desktop.gui.widgets.page import LiveWidget

_WIDTH, _HEIGHT = 760, 620
_MS_BEFORE_ASKING = 50  # so that a burst of changes is one question
_LOOKS = {
    Level.PROBLEM: (Tone.DANGER, "failed"),
    Level.CHECKING: (Tone.ACCENT, "moon"),
    Level.WARNING: (Tone.WARNING, "warning"),
    Level.OK: (Tone.GOOD, "passed"),
}


class GoodNightDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context) -> None:
        super().__init__(parent, "Good night", width=_WIDTH)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context = context
        self.evening: Evening | None = None
        self.summary = Label(wrap=True)
        self.verdict = Banner("Going through what tonight’s Jobs need…", Tone.ACCENT, "moon")
        self.points = PointList(context)
        self.questions = QuestionList(context)
        self._area = scrolling(holder(column(self.questions, self.points, STRETCH)))
        self._follower = _Follower(context, self)
        self._follower.setLayout(column(self.summary, self.verdict, self._area))
        self.body.addWidget(self._follower)
        self.again = Button("Check again", self._follower.begin, keys="Ctrl+R")
        about = "An Agent reads each of tonight’s Jobs, and asks what it must know. It spends usage"
        self.ask = Button("Ask the Agents", self._follower.ask, keys="Ctrl+Shift+A", tip=about)
        for button in (self.ask, self.again):
            button.setAutoDefault(True)
            self.footer.insertWidget(self.footer.indexOf(self.cancel), button)
        self.cancel.set_label("Close")
        self.cancel.setDefault(True)
        self.setFocusProxy(self.cancel)
        self.cancel.setFocus()
        self.resize(scaled(_WIDTH), scaled(_HEIGHT))
        # Some remedies lead to a page, which this dialog would cover.
        context.page_requested.connect(self.reject)
        context.job_requested.connect(self.reject)
        context.setting_requested.connect(self.reject)

    def show_evening(self, evening: Evening) -> None:
        self.evening = evening
        levels = {each.level for each in evening.findings}
        worst = next((each for each in _LOOKS if each in levels), Level.CHECKING)
        self.summary.setText(evening.summary)
        self.verdict.set(evening.verdict, *_LOOKS[worst])
        self.points.show_points([each for each in evening.findings if each.remedy != remedies.ASK])
        had_questions = bool(self.questions.cards)
        self.questions.show_questions(evening.questions)
        if self.questions.cards and not had_questions:  # or Enter, meant for one, would close this
            self.questions.inputs[0].setFocus()
        if evening.under_way:
            self.busy.start("Closing this stops the checks.")
        else:
            self.busy.stop()
        for button in self.points.buttons:
            button.setAutoDefault(True)  # or Enter on it would close the dialog
        inputs = (*self.questions.inputs, *self.points.buttons)
        for first, second in pairwise([self.cancel, *inputs, self.ask, self.again]):
            self.setTabOrder(first, second)

    def show_error(self, error: OwlError) -> None:
        self.busy.stop()
        self.verdict.set(error.message, Tone.DANGER, "alert")

    def done(self, result: int) -> None:
        """The checks would go on while the user types, and nobody would see their result."""
        self._follower.stop()
        self.questions.close_file()
        super().done(result)


class _Follower(LiveWidget):
    """Asks again at each change. Only a change that the user made begins new checks."""

    def __init__(self, context: Context, dialog: GoodNightDialog) -> None:
        super().__init__(context)
        self._dialog = dialog
        self._inquiry = Inquiry(self, self._show, dialog.show_error, delay_ms=_MS_BEFORE_ASKING)
        self._begun_for: object = None
        self._beginnings = 0  # that are not answered yet
        self._is_stopped = self._has_asked = False

    def refresh(self, snapshot: Snapshot) -> None:
        if _choices(snapshot) != self._begun_for:
            self.begin()
        elif not self._beginnings:
            self._inquiry.ask(GetEvening(ask=self._has_asked), forecast_facts(snapshot))

    def ask(self) -> None:
        self._has_asked = True
        self.begin(ask=True)

    def begin(self, *, ask: bool = False) -> None:
        self._begun_for = _choices(self.context.link.snapshot)
        self._beginnings += 1
        self._dialog.busy.start("Looking…")
        link = self.context.link

        def answered(answer: Evening | OwlError) -> None:
            if self._is_stopped:  # it may have begun its checks after they were stopped
                link.send(StopEvening())
                return
            self._beginnings -= 1
            if isinstance(answer, OwlError):
                self._dialog.show_error(answer)
            else:
                self._show(answer)
                self._inquiry.forget()
                self.refresh(link.snapshot)

        link.send(GetEvening(begin=True, ask=ask), answered, answered)

    def stop(self) -> None:
        self._is_stopped = True
        self.context.link.send(StopEvening())

    def _show(self, evening: Evening) -> None:
        if not self._beginnings:
            self._dialog.show_evening(evening)


def _choices(snapshot: Snapshot) -> object:
    world = snapshot.world
    bases = {(job.project_id, job.base) for job in world.queue}
    return world.settings, world.mode.paused, world.accounts, world.projects, bases
