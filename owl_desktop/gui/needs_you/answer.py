"""The selected Job's trouble in full, and the answers that it can be given."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QSpinBox, QTextEdit

from owl_desktop.control.jobs import AcceptJob, JobDetail, RetryJob, ShowJob
from owl_desktop.core.actions import Action
from owl_desktop.core.jobs import Job
from owl_desktop.core.limits import MAX_TTL
from owl_desktop.core.text import counted, first_line
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_status import work_so_far
from owl_desktop.gui.needs_you.endings import in_full
from owl_desktop.gui.review.evidence import EvidenceView
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, Divider, column, row

_LONGEST_TITLE = 100
_EVIDENCE_LINES = 5


class _Trouble(QTextEdit):
    """As tall as its text, so that the answer comes right below the question."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("What happened")
        self.setProperty("bare", True)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        return QSize(0, round(self.document().size().height()) + 8)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().lineSpacing())


class AnswerCard(Card):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._shown: object = None  # a Job, and what it was stuck with
        self._job_id = 0
        self._detail: JobDetail | None = None
        self._unsent: dict[int, str] = {}
        self.title = Label(bold=True, wrap=True)
        self.facts = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.evidence = EvidenceView()
        self.evidence.text.limit_height(_EVIDENCE_LINES * self.fontMetrics().lineSpacing())
        self.trouble = _Trouble()
        hint = "Your answer, or a note for the Agent. Ctrl+Enter retries."
        self.answer = QPlainTextEdit(placeholderText=hint, tabChangesFocus=True)
        self.answer.setAccessibleName("Answer")
        self.answer.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 22)
        self.answer.textChanged.connect(self._keep_answer)
        self.body.addLayout(column(self.title, self.facts, gap=3))
        self.body.addWidget(self.evidence)
        self.body.addWidget(Divider())
        self.body.addWidget(self.trouble, 1)
        self.body.addWidget(self.answer)
        self.body.setSpacing(10)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._add_buttons()

    def _add_buttons(self) -> None:
        context = self._context
        self.see = Button("See the work", lambda: context.open_job(self._job_id))
        self.accept = Button("Accept as it is", self._ask_to_accept)
        self.check = Button("Check again", lambda: job_actions.check(context, self._job_id))
        self.drop = Button("Drop", lambda: job_actions.drop(context, [self._job_id]))
        self.runs = QSpinBox(minimum=1, maximum=MAX_TTL, prefix="Runs to add: ")
        self.runs.setValue(job_actions.USUAL_EXTENSION)
        self.runs.setAccessibleName("Runs to add")
        self.extend = Button("Extend", self._extend, kind="primary", keys="Ctrl+Return")
        self.retry = Button("Retry", self._retry, kind="primary", keys="Ctrl+Return")
        self.body.addLayout(row(self.check, STRETCH, self.runs, self.extend, self.retry))
        self.body.addWidget(Divider())
        self.body.addLayout(row(self.see, self.accept, self.drop, STRETCH, gap=6))

    def show_job(self, job: Job) -> None:
        view = self._context.link.snapshot.job(job)
        self.title.setText(first_line(job.title, _LONGEST_TITLE))
        runs = counted(job.runs_ended, "Run")
        self.facts.setText(f"#{job.id} · {view.project} · {runs} · {work_so_far(view)}")
        self.check.setVisible(job.workspace is not None)
        self.check.setEnabled(Action.CHECK in view.actions)
        self.accept.setEnabled(Action.ACCEPT in view.actions)
        trouble = job.id, job.changed_at, job.detail, job.findings
        is_shown = self._shown == trouble
        self._detail = self._detail if is_shown else None
        self.evidence.show_job(view, self._detail)
        if is_shown:
            return
        self._shown, self._job_id = trouble, job.id
        can_retry = Action.RETRY in view.actions
        for widget in (self.answer, self.retry):
            widget.setVisible(can_retry)
        for each in (self.runs, self.extend):  # more Runs would not unblock a Job
            each.setVisible(Action.EXTEND in view.actions and not can_retry)
        self.drop.setVisible(Action.DROP in view.actions)
        self.answer.setPlainText(self._unsent.get(job.id, ""))
        self.trouble.clear()
        self._context.link.send(ShowJob(job.id), self._show_trouble)

    def _show_trouble(self, job: JobDetail) -> None:
        if job.id == self._job_id:
            self._detail = job
            self.evidence.show_job(job, job)
            self.trouble.setPlainText(in_full(job))

    def _keep_answer(self) -> None:
        self._unsent[self._job_id] = self.answer.toPlainText()

    def _extend(self) -> None:
        self.runs.interpretText()
        job_actions.extend(self._context, [self._job_id], self.runs.value())

    def _retry(self) -> None:
        def on_retried(job: JobDetail) -> None:
            self._unsent.pop(job.id, None)
            self._context.toast(f"#{job.id} is back in the {'Backlog' if job.manual else 'queue'}.")

        note = self.answer.toPlainText().strip()
        self._context.link.send(RetryJob(self._job_id, note), on_retried)

    def _ask_to_accept(self) -> None:
        context, command = self._context, AcceptJob(self._job_id)
        confirm(
            self,
            f"Accept #{self._job_id} as it is?",
            "The Job becomes done, and its branch is kept for you. Nothing is merged.",
            "Accept",
            lambda: context.link.send(command, lambda job: context.toast(job.detail)),
        )
