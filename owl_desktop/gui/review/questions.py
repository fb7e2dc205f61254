"""The two decisions that need more than a click: a note for the Agent, and how many Runs to add."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QSpinBox, QWidget

from owl_desktop.control.command import Command
from owl_desktop.control.jobs import ExtendJob, JobDetail, JobView, RetryJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.limits import MAX_TTL
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.labels import ElidedLabel


class _Question(Dialog):
    """It stays open until the Scheduler agrees, so that nothing typed is lost to a refusal."""

    def __init__(self, parent: QWidget, context: Context, title: str, job: JobView) -> None:
        super().__init__(parent, title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context, self._is_sending = context, False
        self.job = job
        self.form = Form(stacked=True)
        self.body.addWidget(ElidedLabel(f"#{job.id} {job.title}", Tone.MUTED))
        self.body.addWidget(self.form)

    def send(self, command: Command[JobDetail], outcome: Callable[[JobDetail], str]) -> None:
        if not self._is_sending:
            self._is_sending, self._outcome = True, outcome
            self._context.link.send(command, self._agreed, self._refused)

    def _agreed(self, job: JobDetail) -> None:
        self._context.toast(self._outcome(job))
        self.accept()

    def _refused(self, error: OwlError) -> None:
        self._is_sending = False
        self.form.show_error(error)


class NoteDialog(_Question):
    def __init__(self, parent: QWidget, context: Context, job: JobView) -> None:
        self._needs_note = job.state is JobState.REVIEW
        super().__init__(parent, context, "Ask for changes" if self._needs_note else "Retry", job)
        label = "What should change?" if self._needs_note else "Your answer or advice, if any"
        hint = (
            "The next Run gets this note and carries on from the same branch. Ctrl+Enter sends it."
        )
        self.note = self.form.add("note", label, QPlainTextEdit(), hint)
        self.note.setTabChangesFocus(True)
        self.note.setFixedHeight(130)
        self.submit = self.add_primary("Queue again", self._submit)
        self.note.setFocus()

    def _submit(self) -> None:
        note = self.note.toPlainText().strip()
        if self._needs_note and not note:
            self.form.show_error(OwlError("Say what the Agent should change.", field="note"))
        else:
            self.send(RetryJob(self.job.id, note), lambda job: f"#{job.id} is queued again.")


class ExtendDialog(_Question):
    def __init__(self, parent: QWidget, context: Context, job: JobView) -> None:
        super().__init__(parent, context, "Extend", job)
        hint = f"It has {counted(job.ttl, 'Run')} left, and keeps its place in the queue."
        self.runs = self.form.add("ttl", "Runs to add", QSpinBox(minimum=1, maximum=MAX_TTL), hint)
        self.runs.setValue(ExtendJob(job.id).ttl)
        self.submit = self.add_primary("Extend", self._submit)
        self.runs.setFocus()
        self.runs.selectAll()

    def _submit(self) -> None:
        self.send(
            ExtendJob(self.job.id, self.runs.value()),
            lambda job: f"#{job.id} has {counted(job.ttl, 'Run')} left.",
        )
