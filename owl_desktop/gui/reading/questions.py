"""The two decisions that need more than a click: a note for the Agent, and how many Runs to add."""

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from owl_desktop.control.jobs import ExtendJob, JobDetail, JobView, RetryJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobCause, JobState
from owl_desktop.core.limits import MAX_TTL
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_actions import USUAL_EXTENSION
from owl_desktop.gui.reading.offers import clashes
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.attachments import AttachmentBar
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import FormDialog, TextBox
from owl_desktop.gui.widgets.labels import ElidedLabel, tooltip


class StartNowBox(QCheckBox):
    def __init__(self, parent: QWidget) -> None:
        super().__init__("Start the Run now", parent)
        self.setToolTip(tooltip("Otherwise it waits in the queue until you are away."))


def send_label(drafts: int) -> str:
    return f"Send {counted(drafts, 'comment')}"


class _Question(FormDialog):
    def __init__(self, parent: QWidget, context: Context, title: str, job: JobView) -> None:
        super().__init__(parent, context, title)
        self.job = job
        self.form = Form(stacked=True)
        self.body.addWidget(ElidedLabel(f"#{job.id} {job.title}", Tone.MUTED))
        self.show_form(self.form)

    @property
    def subject(self) -> str:
        return f"#{self.job.id}"


class NoteDialog(_Question):
    def __init__(
        self,
        parent: QWidget,
        context: Context,
        job: JobView,
        *,
        as_is: bool = False,
        drafts: int = 0,
    ) -> None:
        """With `as_is`, the retry is Owl's advice, and the user need not want anything changed."""
        is_asking = job.state is JobState.REVIEW and not as_is
        may_have_notes = job.cause is JobCause.REOPENED  # from its pull request
        self._needs_note = is_asking and not (drafts or may_have_notes)
        title = "Ask for changes" if is_asking else "Retry"
        label = "What should change?" if is_asking else "Your answer or advice, if any"
        if drafts:
            title, label = send_label(drafts), "A note to go with them, if any"
        super().__init__(parent, context, title, job)
        hint = "The next Run gets this note, on the same branch. Ctrl+Enter sends it."
        if clashes(job):
            hint = f"Owl tells the Agent what it clashes with. {hint}"
        self.note = self.form.add("note", label, TextBox(rows=7), hint)
        self.attached = self.form.add("attach", "", AttachmentBar(context, self.note))
        self.now = StartNowBox(self)
        self.body.addWidget(self.now)
        self.add_submit("Send to the Agent", self._submit)
        self.note.setFocus()

    def _submit(self) -> None:
        note = self.note.toPlainText().strip()
        if self._needs_note and not note:
            raise OwlError("Say what the Agent should change.", field="note")
        command = RetryJob(self.job.id, note, self.now.isChecked(), self.attached.files())
        self.send(command, self._report)

    def _report(self, job: JobDetail) -> None:
        said = f"#{job.id} has started." if job.run else f"#{job.id} is queued again."
        self.context.toast(f"{said} {job.not_started}".strip())


class ExtendDialog(_Question):
    def __init__(self, parent: QWidget, context: Context, job: JobView) -> None:
        super().__init__(parent, context, "Extend", job)
        hint = f"It has {counted(job.ttl, 'Run')} left, and keeps its place in the queue."
        self.runs = self.form.add("ttl", "Runs to add", QSpinBox(minimum=1, maximum=MAX_TTL), hint)
        self.runs.setValue(USUAL_EXTENSION)
        self.add_submit("Extend", self._submit)
        self.runs.setFocus()
        self.runs.selectAll()

    def _submit(self) -> None:
        self.send(ExtendJob(self.job.id, self.runs.value()), self._report)

    def _report(self, job: JobDetail) -> None:
        self.context.toast(f"#{job.id} has {counted(job.ttl, 'Run')} left.")
