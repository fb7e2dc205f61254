"""The box in which a stuck Job gets its answer or a note."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget
from shiboken6 import isValid

from owl_desktop.control.jobs import ExtendJob, JobDetail, RetryJob
from owl_desktop.core.actions import Action
from owl_desktop.core.limits import MAX_TTL
from owl_desktop.core.text import counted
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.needs_you.endings import question_of
from owl_desktop.gui.reading.questions import StartNowBox
from owl_desktop.gui.widgets.attachments import AttachmentBar
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.form_dialog import TextBox
from owl_desktop.gui.widgets.layout import STRETCH, column, row


class ReplyBox(QWidget):
    """What is typed stays with its Job until it is sent, on every page that has such a box."""

    sent = Signal(int)

    def __init__(self, context: Context, rows: int, *, offers_start: bool = False) -> None:
        super().__init__()
        self._context = context
        self._job: JobDetail | None = None
        self._is_sent = False
        self.text = TextBox(rows=rows)
        self.text.textChanged.connect(self._keep)
        self.attached = AttachmentBar(context, self.text)
        self.attached.changed.connect(self._keep_files)
        self.runs = QSpinBox(minimum=1, maximum=MAX_TTL, prefix="Runs to add: ")
        self.runs.setValue(job_actions.USUAL_EXTENSION)
        self.runs.setAccessibleName("Runs to add")
        self.now = StartNowBox(self)
        self.now.setVisible(offers_start)
        self.send = Button("", self._send, kind="primary")
        action(self, "Send", self.send.click, "Ctrl+Return", "Ctrl+Enter", repeats=False)
        self.setLayout(
            column(self.text, self.attached, row(STRETCH, self.now, self.runs, self.send), gap=8)
        )
        self.setFocusProxy(self.text)
        context.reply_typed.connect(self._take_up_draft)

    @property
    def is_being_written(self) -> bool:
        return self.text.hasFocus() and bool(self.text.toPlainText()) and not self._is_sent

    def show_job(self, job: JobDetail | None) -> None:
        """With `None`, nothing can be sent."""
        self._job = job
        self.text.setReadOnly(job is None)
        self.attached.setEnabled(job is not None)
        self._take_up_draft()
        if job is None:
            return
        can_retry, is_question = Action.RETRY in job.actions, bool(question_of(job))
        verb = "Send answer" if is_question else "Retry" if can_retry else "Extend"
        self.send.set_label(verb, f"{verb} (Ctrl+Enter)")
        self.runs.setVisible(not can_retry)
        self.text.setAccessibleName("Answer" if is_question else "Note")
        hint = "Your answer" if is_question else "A note for the Agent, if you have one"
        self.text.setPlaceholderText(hint)

    def _take_up_draft(self) -> None:
        draft = self._context.unsent_replies.get(self._job.id, "") if self._job else ""
        if draft != self.text.toPlainText():
            self.text.setPlainText(draft)
        files = self._context.unsent_files.get(self._job.id, ()) if self._job else ()
        self.attached.set_files(files)

    def _keep_files(self) -> None:
        if self._job:
            self._context.unsent_files[self._job.id] = self.attached.files()
            self._context.reply_typed.emit()

    def _keep(self) -> None:
        self._is_sent = False
        if self._job:
            context, text = self._context, self.text.toPlainText()
            if text != context.unsent_replies.get(self._job.id, ""):
                context.retries.stop()  # after typing, the next press is no doubled one
            context.keep_reply(self._job.id, text)

    def _send(self) -> None:
        context, job, note = self._context, self._job, self.text.toPlainText().strip()
        if job is None:
            return
        files = self.attached.files()
        if question_of(job) and not (note or files or job.drafts):
            context.toast("Type your answer first.")
            self.text.setFocus()
            return
        if not context.retries.admit():
            return

        now, window = self.now.isChecked(), self.window()

        def sent(queued: JobDetail) -> None:
            context.unsent_files.pop(job.id, None)
            context.keep_reply(job.id, "")
            place = "Backlog" if queued.manual else "queue"
            context.toast(
                f"#{job.id} is back in the {place}, with {counted(queued.ttl, 'Run')} left."
            )
            if now:
                job_actions.start(context, window, job.id)
            if isValid(self):
                self.now.setChecked(False)
                self.sent.emit(job.id)

        self._is_sent = True
        context.decision_begun.emit()
        self.runs.interpretText()
        if Action.RETRY in job.actions:
            context.link.send(RetryJob(job.id, note, attach=files), sent)
        else:
            context.link.send(ExtendJob(job.id, self.runs.value(), note, files), sent)
