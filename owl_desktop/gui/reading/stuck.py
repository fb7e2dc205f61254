"""Above a stuck Job's tabs: its question or its last failure, and a box for the reply."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSpinBox

from owl_desktop.control.jobs import ExtendJob, JobDetail, RetryJob
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobCause, JobState
from owl_desktop.core.limits import MAX_TTL
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import counted
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.reading.inputs import NoteBox
from owl_desktop.gui.reading.questions import StartNowBox, report_retry
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, row
from owl_desktop.gui.widgets.markdown import MarkdownView
from owl_desktop.gui.widgets.reading import Passage, ShortReading, Style

STUCK = (JobState.BLOCKED, JobState.EXHAUSTED)
_MOST_FAILURE_LINES = 7
_ENDINGS = {
    Outcome.SUCCEEDED: "did not finish the Job",
    Outcome.FAILED: "failed",
    Outcome.INTERRUPTED: "was interrupted",
}


class StuckPanel(Card):
    sent = Signal(int)
    left = Signal()  # by Esc in the box

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._job: JobDetail | None = None
        self._unsent: dict[int, str] = {}
        self._is_sending = False
        self.heading = Label(bold=True, wrap=True)
        self.question = MarkdownView("Question")
        self.failure = ShortReading("What went wrong")
        self.failure.limit_height(_MOST_FAILURE_LINES * self.fontMetrics().lineSpacing())
        self.box = NoteBox("Answer", "", rows=2)
        self.box.textChanged.connect(self._keep_text)
        self.box.submitted.connect(self._send)
        self.box.escaped.connect(self.left)
        self.now = StartNowBox()
        self.drafts = Label(tone=Tone.MUTED)
        self.runs = QSpinBox(minimum=1, maximum=MAX_TTL, prefix="Runs to add: ")
        self.runs.setValue(job_actions.USUAL_EXTENSION)
        self.runs.setAccessibleName("Runs to add")
        self.send = Button("", self._send, kind="primary", keys="Ctrl+Return")
        for part in (self.heading, self.question, self.failure, self.box):
            self.body.addWidget(part)
        self.body.addLayout(row(self.drafts, STRETCH, self.now, self.runs, self.send, gap=12))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        writing = action(self, "Write to the Agent", self.box.setFocus, "Ctrl+R")
        writing.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        self.hide()

    @property
    def is_asking(self) -> bool:
        return self._job is not None and bool(_question_of(self._job))

    def set_job(self, job: JobDetail | None) -> None:
        before, self._job = self._job, job if job and job.state in STUCK else None
        self.setVisible(self._job is not None)
        if job is None or self._job is None:
            return
        question, is_exhausted = _question_of(job), job.state is JobState.EXHAUSTED
        heading, failure = _failure_of(job)
        self.heading.setText("The Agent asks" if question else heading)
        self.question.show_markdown(question)
        self.question.setVisible(bool(question))
        self.failure.show_passages([Passage(Style.PROSE, failure)])
        self.failure.setVisible(not question)
        self.box.setPlaceholderText("Your answer" if question else "A note for the Agent, if any")
        self.send.set_label("Send answer" if question else "Try again")
        self.runs.setVisible(is_exhausted)
        self.drafts.setText(f"With {counted(job.drafts, 'comment')}" if job.drafts else "")
        if before is None or before.id != job.id:
            self.now.setChecked(False)
            self.box.setPlainText(self._unsent.get(job.id, ""))
        self._allow_sending()

    def _keep_text(self) -> None:
        if self._job:
            self._unsent[self._job.id] = self.box.toPlainText()
        self._allow_sending()

    def _allow_sending(self) -> None:
        if job := self._job:
            needed = Action.EXTEND if job.state is JobState.EXHAUSTED else Action.RETRY
            has_reply = bool(self.box.note or job.drafts or not self.is_asking)
            self.send.setEnabled(needed in job.actions and has_reply and not self._is_sending)

    def _send(self) -> None:
        job, note, now = self._job, self.box.note, self.now.isChecked()
        if job is None or not self.send.isEnabled():
            return
        is_exhausted = job.state is JobState.EXHAUSTED

        def sent(reply: JobDetail) -> None:
            self._unsent.pop(reply.id, None)
            self._finish()
            report_retry(self._context, reply)
            if now and is_exhausted:
                job_actions.start(self._context, self.window(), reply.id)
            self.sent.emit(reply.id)

        self.runs.interpretText()
        self._is_sending = True
        self._allow_sending()
        extend, retry = ExtendJob(job.id, self.runs.value(), note), RetryJob(job.id, note, now)
        self._context.link.send(extend if is_exhausted else retry, sent, self._refused)

    def _finish(self) -> None:
        self._is_sending = False
        self._allow_sending()

    def _refused(self, error: OwlError) -> None:
        self._finish()
        self._context.link.refused.emit(error)


def _question_of(job: JobDetail) -> str:
    """A Job can also be blocked from outside, as when the Job that it builds on is dropped."""
    return job.runs[-1].question.strip() if job.runs and job.cause is JobCause.RUN_ENDED else ""


def _failure_of(job: JobDetail) -> tuple[str, str]:
    last = job.runs[-1] if job.runs else None
    if job.state is JobState.EXHAUSTED and last and last.outcome:
        ending = f"Run {last.number} {_ENDINGS[last.outcome]}"
        return f"It ran out of attempts. {ending}:", last.detail.strip()
    return "It cannot go on without you", job.detail.strip()
