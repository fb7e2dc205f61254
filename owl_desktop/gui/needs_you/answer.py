"""The selected Job's trouble in full, and the answers that it can be given."""

from PySide6.QtWidgets import QSizePolicy

from owl_desktop.control.jobs import AcceptJob, JobDetail, JobView, ShowJob
from owl_desktop.core.actions import Action
from owl_desktop.core.jobs import Job
from owl_desktop.core.text import counted, first_line
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_status import work_so_far
from owl_desktop.gui.needs_you.endings import in_full, question_of, trouble_key
from owl_desktop.gui.needs_you.reply import ReplyBox
from owl_desktop.gui.review.evidence import EvidenceView
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, Divider, column, row
from owl_desktop.gui.widgets.markdown import MarkdownView
from owl_desktop.gui.widgets.reading import ShortReading

_LONGEST_TITLE = 100
_EVIDENCE_LINES = 5
_TROUBLE_LINES = 9


class AnswerCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._shown: object = None  # a Job, and what it was stuck with
        self._job_id = 0
        self._detail: JobDetail | None = None
        self.title = Label(bold=True, wrap=True)
        self.facts = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.evidence = EvidenceView()
        self.evidence.text.limit_height(_EVIDENCE_LINES * self.fontMetrics().lineSpacing())
        self.trouble = ShortReading("What happened")
        self.trouble.limit_height(_TROUBLE_LINES * self.fontMetrics().lineSpacing())
        self.question = MarkdownView("Question")
        self.question.hide()
        self.reply = ReplyBox(context, rows=4)
        self.body.addLayout(column(self.title, self.facts, gap=3))
        self.body.addWidget(self.evidence)
        self.body.addWidget(Divider())
        self.body.addWidget(self.trouble)
        self.body.addWidget(self.question, 1)
        self.body.addWidget(self.reply)
        self.body.setSpacing(10)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._add_buttons()

    def _add_buttons(self) -> None:
        context = self._context
        self.see = Button("See the work", lambda: context.open_job(self._job_id))
        self.accept = Button("Accept as it is", self._ask_to_accept)
        self.check = Button("Check again", lambda: job_actions.check(context, self._job_id))
        self.drop = Button("Drop", lambda: job_actions.drop(context, [self._job_id]))
        self.body.addWidget(Divider())
        self.body.addLayout(row(self.see, self.check, STRETCH, gap=6))
        self.body.addLayout(row(self.accept, self.drop, STRETCH, gap=6))

    def show_job(self, job: Job) -> None:
        view = self._context.link.snapshot.job(job)
        self.title.setText(first_line(job.title, _LONGEST_TITLE))
        runs = counted(job.runs_ended, "Run")
        self.facts.setText(f"#{job.id} · {view.project} · {runs} · {work_so_far(view)}")
        self.check.setVisible(job.workspace is not None)
        self.check.setEnabled(Action.CHECK in view.actions)
        self.accept.setEnabled(Action.ACCEPT in view.actions)
        trouble = trouble_key(job)
        is_shown = self._shown == trouble
        self._detail = self._detail if is_shown else None
        self._show_evidence(view)
        if is_shown:
            return
        self._guard_reply()
        self._shown, self._job_id = trouble, job.id
        self.drop.setVisible(Action.DROP in view.actions)
        self.reply.show_job(None)
        self.trouble.show_passages(())
        self.question.show_markdown("")
        self._context.link.send(ShowJob(job.id), self._show_trouble)

    def _guard_reply(self) -> None:
        """If its Job has gone, the rest of a reply would be typed and sent to the next one."""
        stuck = (each.id for each in self._context.link.snapshot.stuck)
        if self.reply.is_being_written and self._job_id not in stuck:
            self.setFocus()
            self._context.toast(f"#{self._job_id} has left this page. Your reply was not sent.")

    def _show_trouble(self, job: JobDetail) -> None:
        if job.id == self._job_id:
            self._detail, question = job, question_of(job)
            self._show_evidence(job)
            self.question.show_markdown(question)
            self.question.setVisible(bool(question))
            self.trouble.show_passages(() if question else in_full(job))
            self.trouble.setVisible(not question)
            self.reply.show_job(job)

    def _show_evidence(self, job: JobView) -> None:
        """A question is no failure, so its unfinished work is not judged beside it."""
        if self._detail and not question_of(self._detail):
            self.evidence.show_job(job, self._detail)
        else:
            self.evidence.hide()

    def _ask_to_accept(self) -> None:
        context, command = self._context, AcceptJob(self._job_id)
        confirm(
            self,
            f"Accept #{self._job_id} as it is?",
            "The Job becomes done, and its branch is kept for you. Nothing is merged.",
            "Accept",
            lambda: context.link.send(command, lambda job: context.toast(job.detail)),
        )
