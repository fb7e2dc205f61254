"""Blocked and exhausted Jobs, in two tables, since they want different answers."""

from collections.abc import Hashable, Sequence
from functools import partial
from operator import attrgetter

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail, ShowJob
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.sentences import first_sentence
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.job_status import title_cell, verdict_badges, work_so_far
from owl_desktop.gui.needs_you.answer import AnswerCard
from owl_desktop.gui.needs_you.endings import in_brief, question_of, trouble_key
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import Divider, column, holder, row
from owl_desktop.gui.widgets.page import Page
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.tables.cells import CELL_PADDING, Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView

_QUESTION = Tone.ACCENT  # it is no failure


class NeedsYouPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Needs you")
        self.blocked = _Section(
            context, "Blocked", "These wait for your answer or help.", "What stops it"
        )
        self.exhausted = _Section(
            context, "Out of attempts", "The work so far is kept.", "How its Runs ended"
        )
        self.card = AnswerCard(context)
        sections = column(gap=18)
        for section in (self.blocked, self.exhausted):
            sections.addWidget(section, 1)
        sections.addStretch()
        answer = column(self.card)
        answer.addStretch()
        sides = row(sections, answer, gap=20)
        sides.setStretch(0, 6)
        sides.setStretch(1, 5)
        self._listing = holder(sides)
        self.empty = EmptyState(
            "passed",
            "Nothing needs you",
            "A Job comes here when its Agent has a question, its checks keep failing, "
            "or it runs out of attempts.",
            Button("Go to the queue", lambda: context.go_to(PageName.QUEUE)),
        )
        self.body.addWidget(self._listing)
        self.body.addWidget(self.empty)
        blocked, exhausted = self.blocked.table, self.exhausted.table
        blocked.selection_changed.connect(lambda: self._follow(blocked, exhausted))
        exhausted.selection_changed.connect(lambda: self._follow(exhausted, blocked))
        blocked.lead_to(exhausted)
        send = self.card.reply.send.click
        for table in (blocked, exhausted):
            action(table, "Send", send, "Ctrl+Return", "Ctrl+Enter", repeats=False)

    def help_with(self, job_id: int) -> None:
        self.refresh(self.context.link.snapshot)
        for section in (self.blocked, self.exhausted):
            if job_id in section.table.rows.keys:
                section.table.select(job_id)
                self.card.reply.setFocus()

    def refresh(self, snapshot: Snapshot) -> None:
        self.blocked.show_jobs(snapshot.in_state(JobState.BLOCKED))
        self.exhausted.show_jobs(snapshot.in_state(JobState.EXHAUSTED))
        table = self._table_in_use()
        self._listing.setVisible(table is not None)
        self.empty.setVisible(table is None)
        if table is not None:
            if not table.selected_keys():
                table.select(table.rows.keys[0])
            self.card.show_job(table.selected()[0])

    def _table_in_use(self) -> TableView[Job] | None:
        tables = [each.table for each in (self.blocked, self.exhausted) if each.table.rows.keys]
        return max(tables, key=lambda table: bool(table.selected_keys()), default=None)

    def _follow(self, table: TableView[Job], other: TableView[Job]) -> None:
        if job := table.current():
            other.clearSelection()
            self.card.show_job(job)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if table := self._table_in_use():
            table.setFocus()


class _Section(QWidget):
    def __init__(self, context: Context, name: str, about: str, trouble: str) -> None:
        super().__init__()
        self._context = context
        self._briefs: dict[Hashable, Badge | None] = {}
        columns = (Column("Job", 160, stretch=1), Column(trouble, 160, stretch=1))
        self.table = TableView[Job](name, columns, attrgetter("id"), self._describe)
        self.table.horizontalHeader().hide()
        self.table.opened.connect(lambda job: context.open_job(job.id))
        action(self.table, "Drop", self._drop, "Del", "Ctrl+Backspace", repeats=False)
        self.count = Label(tone=Tone.MUTED, bold=True)
        heading = row(
            Label(name, bold=True), self.count, ElidedLabel(about, Tone.MUTED, scale=SMALL)
        )
        heading.setStretch(2, 1)
        heading.setContentsMargins(CELL_PADDING, 4, 0, 9)
        self._heading = column(heading, Divider(), gap=0)
        lines = column(self._heading, gap=0)
        lines.addWidget(self.table, 1)
        self.setLayout(lines)

    def show_jobs(self, jobs: Sequence[Job]) -> None:
        present = {trouble_key(job) for job in jobs}
        self._briefs = {key: brief for key, brief in self._briefs.items() if key in present}
        self.count.setText(f"{len(jobs):,}")
        self.table.set_items(jobs)
        self.table.hug_rows()
        self.setMaximumHeight(self._heading.sizeHint().height() + self.table.maximumHeight())
        self.setVisible(bool(jobs))

    def _describe(self, job: Job) -> list[Cell]:
        view, brief = self._context.link.snapshot.job(job), self._brief(job)
        more = first_sentence(job.detail) if job.state is JobState.BLOCKED else work_so_far(view)
        title = title_cell(view, view.project)
        if brief and brief.tone is not _QUESTION:
            title = title._replace(badges=verdict_badges(view))
        return [title, Cell(badges=(brief,) if brief else (), sub=more)]

    def _brief(self, job: Job) -> Badge | None:
        """It needs the Job's Runs, so they are asked for when its row is first seen."""
        key = trouble_key(job)

        def remember(detail: JobDetail) -> None:
            tone = _QUESTION if question_of(detail) else Tone.WARNING
            self._briefs[key] = Badge(in_brief(detail), tone)
            self.table.set_items(self.table.rows.items)

        if key not in self._briefs:
            self._briefs[key] = None
            ask = partial(self._context.link.send, ShowJob(job.id), remember)
            QTimer.singleShot(0, self, ask)  # after the painting, which the Scheduler would slow
        return self._briefs[key]

    def _drop(self) -> None:
        if ids := self.table.selected_keys():
            job_actions.drop(self._context, ids)
