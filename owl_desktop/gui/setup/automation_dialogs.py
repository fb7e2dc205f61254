"""Adding a routine or a rule to a Project."""

from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.control.automation import AddRoutine, AddRule, ExplainCron, Schedule
from owl_desktop.core.automation import PLACEHOLDERS
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.inputs import Picker
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import FormDialog, TextBox
from owl_desktop.gui.wording import when

TRIGGERS: dict[str, str] = {
    JobState.REVIEW: "When a Job reaches review",
    JobState.DONE: "When a Job is accepted",
    JobState.BLOCKED: "When a Job is blocked",
    JobState.EXHAUSTED: "When a Job runs out of attempts",
}
_CRON = "Minute, hour, day, month and weekday, as in cron."


class RoutineDialog(FormDialog):
    def __init__(self, parent: QWidget, context: Context, project: str) -> None:
        super().__init__(parent, context, f"Add a routine to {project}")
        self._project = project
        self.form = Form()
        self.name = self.form.add("name", "Name", QLineEdit(placeholderText="weekly-deps"))
        self.cron = self.form.add("cron", "Schedule", QLineEdit(), f"{_CRON}\n\n")
        about = "It adds no Job while its last one is unfinished."
        example = "Update the dependencies, and fix what breaks."
        self.prompt = self.form.add("prompt", "Prompt", TextBox(example), about)
        self.show_form(self.form)
        self.add_submit("Add routine", self._save)
        self.cron.textChanged.connect(self._explain)
        self.cron.setText("0 22 * * fri")
        self.name.setFocus()

    def _explain(self, cron: str) -> None:
        self.form.clear_errors()
        self.context.link.send(ExplainCron(cron), self._show_schedule, self._show_no_schedule)

    def _show_schedule(self, schedule: Schedule) -> None:
        times = ", ".join(when(each, self.context.link.snapshot) for each in schedule.next)
        self.form.set_hint("cron", f"{_CRON}\n{schedule.words}.\nNext: {times}.")

    def _show_no_schedule(self, _error: OwlError) -> None:
        self.form.set_hint("cron", f"{_CRON}\n“0 2 * * mon” is 02:00 every Monday.\n")

    def _save(self) -> None:
        name, cron, prompt = self.name.text(), self.cron.text(), self.prompt.toPlainText()
        self.send(AddRoutine(name=name, project=self._project, cron=cron, prompt=prompt))


class RuleDialog(FormDialog):
    def __init__(self, parent: QWidget, context: Context, project: str) -> None:
        super().__init__(parent, context, f"Add a rule to {project}")
        self._project = project
        self.form = Form()
        self.trigger = self.form.add("when", "Trigger", Picker(TRIGGERS))
        names = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
        about = f"It may use the other Job’s {names}. A Job that a rule added fires no rules."
        example = "Review the work of #{id}, and fix what you find."
        self.prompt = self.form.add("prompt", "Queue a Job", TextBox(example), about)
        self.show_form(self.form)
        self.add_submit("Add rule", self._save)
        self.prompt.setFocus()

    def _save(self) -> None:
        state, prompt = JobState(self.trigger.value()), self.prompt.toPlainText()
        self.send(AddRule(project=self._project, when=state, prompt=prompt))
