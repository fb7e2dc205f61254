"""The Review page: the night's work on the left, and the selected Job on the right."""

from functools import partial
from operator import attrgetter

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent

from owl_desktop.control.app import REPORT_WORDS, GetReport, Report
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import AWAITING_DECISION, Job, JobState
from owl_desktop.core.landing.lapsing import rehearsal_finding
from owl_desktop.core.text import joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.inquiry import Inquiry
from owl_desktop.gui.job_status import VERDICTS
from owl_desktop.gui.review import wording
from owl_desktop.gui.review.away import AwayCard
from owl_desktop.gui.review.landing_bar import LandingBar
from owl_desktop.gui.review.pane import JobPane
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.split_page import SplitPage
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView


class ReviewPage(SplitPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Review")
        self._report = Inquiry(self, self._show_report, self._fail_report)
        self.jobs: TableView[Job] = TableView(
            "Jobs in review", [Column("Job", stretch=1)], attrgetter("id"), self._describe
        )
        self.landing = LandingBar(context)
        self.header.addWidget(self.landing.rehearse)
        self.away = AwayCard(context)
        self.pane = JobPane(context)
        self.empty = EmptyState(
            "review",
            "Nothing to review",
            "Finished work waits here for your decision, with Owl’s evidence on it. "
            "Queue a Job, and Owl will start on it when you step away.",
            Button("New Job", context.new_job, kind="primary"),
        )
        self.lay_out(self.jobs, self.pane, self.empty, self.landing, self.away)
        self.jobs.selection_changed.connect(self._show_selected)
        self.jobs.opened.connect(self._read_selected)
        self.pane.bar.restored.connect(self.select)
        for text, step, keys in (("Next Job", 1, "Alt+Down"), ("Previous Job", -1, "Alt+Up")):
            mover = action(self, text, partial(self._step, step), keys)
            mover.setShortcutContext(Qt.ShortcutContext.WindowShortcut)

    def select(self, job_id: int) -> None:
        self.refresh(self.context.link.snapshot)
        if job_id in self.jobs.rows.keys:
            self.jobs.select(job_id)

    def refresh(self, snapshot: Snapshot) -> None:
        self.show_items(snapshot.in_state(JobState.REVIEW))
        self._ask_for_report(snapshot)

    def showEvent(self, event: QShowEvent) -> None:
        self._report.forget()
        super().showEvent(event)

    def _describe(self, record: Job) -> list[Cell]:
        snapshot = self.context.link.snapshot
        job = snapshot.job(record)
        facts = joined(f"#{job.id}", job.project, wording.size_of_changes(job), job.verdict)
        news = wording.news(job, rehearsal_finding(record, snapshot.world))
        cell = Cell(job.title, joined(facts, *news, *job.other_labels), bold=True)
        if job.verdict:
            badge, icon = VERDICTS[job.verdict]
            cell = cell._replace(icon=icon, icon_tone=badge.tone)
        return [cell]

    def _show_selected(self) -> None:
        job = self.jobs.current()
        self.pane.show_job(job.id if job else None)

    def _read_selected(self) -> None:
        self.pane.take_focus()

    def _step(self, rows: int) -> None:
        keys, job = self.jobs.rows.keys, self.jobs.current()
        if job and 0 <= (place := keys.index(job.id) + rows) < len(keys):
            self.jobs.select(keys[place])

    def _ask_for_report(self, snapshot: Snapshot) -> None:
        undecided = [(job.id, job.state) for job in snapshot.in_state(*AWAITING_DECISION)]
        open_runs = [run.id for run in snapshot.world.runs]
        self._report.ask(GetReport(list_jobs=False), (undecided, open_runs))

    def _show_report(self, report: Report) -> None:
        counts = (f"{n}\N{NO-BREAK SPACE}{REPORT_WORDS[each]}" for each, n in report.counts.items())
        self.subtitle.setText(f"While you were away: {', '.join(counts) or 'no Job finished'}")
        self.away.show_report(report)

    def _fail_report(self, error: OwlError) -> None:
        self.subtitle.setText(error.message)
