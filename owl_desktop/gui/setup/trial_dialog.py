"""“Try it”: a Project's setup and checks, run as a Run would run them."""

from secrets import token_hex

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from owl_desktop.control.projects import StopTrial, Trial, TryProject
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.step_results import StepResults

_SIZE_WITH_RESULTS = (920, 640)
_MOST_ROWS = 5


class TrialDialog(Dialog):
    def __init__(self, parent: QWidget, context: Context, command: TryProject) -> None:
        super().__init__(parent, "Try it", width=680)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.remedy = RemedyButton(context)
        self.verdict = Banner(
            "Owl is running the setup and the checks in a fresh worktree of the base branch. "
            "Your checkout is left alone.",
            Tone.ACCENT,
            "info",
            self.remedy,
        )
        self.results = StepResults(_MOST_ROWS)
        self.body.addWidget(self.verdict)
        self.body.addWidget(self.results, 1)
        self.results.hide()
        self.cancel.set_label("Close")
        self.cancel.setDefault(True)
        self.busy.start("Running…")
        self._link, self._ticket = context.link, token_hex()

        def on_error(error: OwlError) -> None:
            if isValid(self):  # or else it was closed, which is what stopped the trial
                self._fail(error)

        self._link.send(replace(command, ticket=self._ticket), self._show, on_error)

    def done(self, result: int) -> None:
        """Nobody would see the result, so the commands need not go on."""
        self._link.send(StopTrial(self._ticket))
        super().done(result)

    def _show(self, trial: Trial) -> None:
        self.busy.stop()
        if not trial.steps:
            text = "There is nothing to try. With no checks, nothing tests an Agent’s work."
            self.verdict.set(text, Tone.WARNING, "warning")
            return
        if trial.passed:
            text = f"{counted(len(trial.steps), 'command')} passed in a fresh worktree."
            text = " ".join(filter(None, [text, trial.about_tests, trial.about_sandbox]))
            self.verdict.set(text, Tone.GOOD, "passed")
        else:
            text = (
                "This fails before any Agent has touched the code, so it would block every Job. "
                "A fresh worktree has no installed packages and no untracked files: "
                "it may need a setup command or a copied file."
            )
            self.verdict.set(f"{text} {trial.about_sandbox}".strip(), Tone.DANGER, "failed")
        self.results.show_steps(trial.steps)
        self.results.show()
        self.results.setFocus()
        self.grow_to(*_SIZE_WITH_RESULTS)

    def _fail(self, error: OwlError) -> None:
        self.busy.stop()
        self.verdict.set(error.message, Tone.DANGER, "alert")
        self.remedy.set_remedy(error.remedy)
