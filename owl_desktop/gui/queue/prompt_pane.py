"""The prompt of the Job that is selected in the queue or the Backlog."""

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from owl_desktop.control.jobs import JobDetail, ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job
from owl_desktop.core.text import joined, printable
from owl_desktop.gui.inquiry import Inquiry
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import ElidedLabel, show_long_text
from owl_desktop.gui.widgets.layout import Card
from owl_desktop.gui.widgets.page import LiveWidget

_LONGEST_SHOWN = 20_000  # laying out more would slow the arrow keys


class PromptPane(Card):
    def __init__(self, page: LiveWidget) -> None:
        self.facts = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("The Job's prompt")
        self.text.setProperty("bare", True)
        self.text.document().setDocumentMargin(0)
        super().__init__(self.facts, self.text)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.body.setSpacing(2)
        self.body.setContentsMargins(16, 8, 8, 8)
        self._inquiry = Inquiry[JobDetail](page, self._show, self._show_error)

    def show_lines(self, lines: int) -> None:
        self.text.setFixedHeight(lines * self.text.fontMetrics().lineSpacing() + 4)

    def show_job(self, job: Job | None) -> None:
        self.setVisible(job is not None)
        if job:
            # A new prompt gives a new record, which may equal the old one.
            self._inquiry.ask(ShowJob(job.id), (job, id(job)))

    def _show(self, job: JobDetail) -> None:
        effort = job.effort and f"{job.effort} effort"
        after = job.after and f"after #{job.after}"
        self.facts.setText(
            joined(f"Prompt of #{job.id}", f"on {job.base}", job.model, effort, after)
        )
        rest = "\n… Open the Job for the rest." if len(job.prompt) > _LONGEST_SHOWN else ""
        prompt = printable(job.prompt[:_LONGEST_SHOWN]) + rest
        if prompt != self.text.toPlainText():
            show_long_text(self.text, prompt)

    def _show_error(self, error: OwlError) -> None:
        self.facts.setText(error.message)
        self.text.clear()
