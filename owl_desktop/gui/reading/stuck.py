"""Above a stuck Job's tabs: its question or its last failure, and a box for the reply."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from owl_desktop.control.jobs import JobDetail
from owl_desktop.core.jobs import JobState
from owl_desktop.core.text import counted, joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.needs_you.endings import in_full, question_of
from owl_desktop.gui.needs_you.reply import ReplyBox
from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import Card
from owl_desktop.gui.widgets.markdown import MarkdownView
from owl_desktop.gui.widgets.reading import ShortReading

STUCK = {
    JobState.BLOCKED: "It cannot go on without you",
    JobState.EXHAUSTED: "It ran out of attempts",
}
_MOST_FAILURE_LINES = 8


class StuckPanel(Card):
    def __init__(self, context: Context) -> None:
        self.heading = Label(bold=True, wrap=True)
        self.question = MarkdownView("Question")
        self.failure = ShortReading("What went wrong")
        self.reply = ReplyBox(context, rows=2, offers_start=True)
        super().__init__(self.heading, self.question, self.failure, self.reply)
        self.failure.limit_height(_MOST_FAILURE_LINES * self.fontMetrics().lineSpacing())
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        writing = action(self, "Write to the Agent", self.reply.setFocus, "Ctrl+R")
        writing.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
        self.hide()

    def set_job(self, job: JobDetail | None) -> None:
        stuck = job if job and job.state in STUCK else None
        self.setVisible(stuck is not None)
        self.reply.show_job(stuck)
        if stuck is None:
            return
        question = question_of(stuck)
        drafts = stuck.drafts and f"your reply will take {counted(stuck.drafts, 'comment')} along"
        self.heading.setText(joined("The Agent asks" if question else STUCK[stuck.state], drafts))
        self.question.show_markdown(question)
        self.question.setVisible(bool(question))
        self.failure.show_passages(in_full(stuck))
        self.failure.setVisible(not question)
