"""Finished Jobs: find one, add it again, or take back a decision."""

from operator import attrgetter

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFocusEvent, QHideEvent
from PySide6.QtWidgets import QComboBox

from owl_desktop.control.jobs import JobView, ListJobs
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.actions import Action
from owl_desktop.core.jobs import FINISHED, MERGED_CAUSES, JobCause, JobState
from owl_desktop.core.text import counted
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.inquiry import Inquiry
from owl_desktop.gui.job_status import changes_cell, status_cell, title_cell, verdict_cell
from owl_desktop.gui.landing import reopening
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, row
from owl_desktop.gui.widgets.page import Page
from owl_desktop.gui.widgets.search import SearchBox
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView
from owl_desktop.gui.wording import when

_COLUMNS = (
    Column("Job", 160, stretch=1),
    Column("Outcome", 120, stretch=1),
    Column("Verdict", 120, stretch=1),
    Column("Work", 110),
    Column("When", 110),
)
_DONE = (JobState.DONE,)
_OUTCOMES: dict[str, tuple[tuple[JobState, ...], tuple[JobCause, ...]]] = {
    "All outcomes": (tuple(FINISHED), ()),
    "Merged": (_DONE, MERGED_CAUSES),
    "Pushed": (_DONE, (JobCause.PULL_REQUEST,)),
    "Branch kept": (_DONE, (JobCause.KEPT,)),
    "Dropped": ((JobState.CANCELLED,), ()),
}
_FILTER_WIDTH = 140
_BATCH = 200
_TYPING_MS = 150


class HistoryPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "History")
        self._limit = _BATCH
        self._finished_jobs = Inquiry(self, self._show)
        self.search = SearchBox(self, "Search titles, prompts and ids", 280)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        self._typing.timeout.connect(self._search)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.project = self._filter("Project")
        self.outcome = self._filter("Outcome")
        self.outcome.addItems(list(_OUTCOMES))
        self.add_actions(self.project, self.outcome, self.search)
        self.table = TableView[JobView]("History", _COLUMNS, attrgetter("id"), self._describe)
        self.table.opened.connect(self._open)
        self.table.selection_changed.connect(self._fit_buttons)
        self.table.verticalScrollBar().valueChanged.connect(self._load_more_at_the_end)
        self.count = Label(tone=Tone.MUTED, scale=SMALL)
        self._open_button = Button("Open", self._open)
        self.restore = Button("Restore", self._restore, keys="Ctrl+R", tip="Take back a drop")
        self.reopen = Button("Reopen", self._reopen, keys="Ctrl+R", tip="Return it to review")
        self.add_again = Button("Duplicate…", self._add_again, keys="Ctrl+D")
        ways_back = (self.restore, self.reopen)
        buttons = row(self.count, STRETCH, self._open_button, *ways_back, self.add_again)
        self._listing = holder(column(self.table, buttons))
        self.empty = EmptyState("history", "", "")
        self.body.addWidget(self._listing)
        self.body.addWidget(self.empty)
        self.empty.hide()
        self._fit_buttons()

    def refresh(self, snapshot: Snapshot) -> None:
        """History changes only when a Job joins or leaves the unfinished ones."""
        self._list_projects([each.name for each in snapshot.projects()])
        states, causes = _OUTCOMES[self.outcome.currentText()]
        query = ListJobs(
            states=states,
            causes=causes,
            project=self.project.currentData(),
            search=self.search.text().strip(),
            limit=self._limit,
        )
        self._finished_jobs.ask(query, frozenset(snapshot.world.jobs))

    def focusInEvent(self, event: QFocusEvent) -> None:
        (self.search if self._listing.isHidden() else self.table).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._finished_jobs.forget()  # Jobs may come and go unseen

    def _filter(self, name: str) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        box.setFixedWidth(scaled(_FILTER_WIDTH))
        box.activated.connect(self._search)
        return box

    def _list_projects(self, names: list[str]) -> None:
        box, chosen = self.project, self.project.currentData()
        if [box.itemData(each) for each in range(box.count())] != [None, *names]:
            box.clear()
            box.addItem("All Projects")
            for name in names:
                box.addItem(name, name)
            box.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)

    def _show(self, jobs: tuple[JobView, ...]) -> None:
        self.table.set_items(jobs)
        if jobs and not self.table.selected_keys():
            self.table.select(jobs[0].id)
        if not jobs and self._listing.isAncestorOf(self.window().focusWidget()):
            self.search.setFocus()
        self._listing.setVisible(bool(jobs))
        self.empty.setVisible(not jobs)
        if self.search.text().strip():
            self.empty.set("No finished Job matches", "Try fewer words, or an id such as #7.")
        elif self.project.currentIndex() or self.outcome.currentIndex():
            self.empty.set("No finished Job matches", "Try another Project or outcome.")
        else:
            self.empty.set(
                "Nothing has finished yet", "Jobs that you accept or drop are kept here."
            )
        more = "The latest " if len(jobs) >= self._limit else ""
        self.count.setText(more + counted(len(jobs), "Job"))
        self._fit_buttons()

    def _search(self) -> None:
        self._limit = _BATCH
        self.table.scrollToTop()
        self.refresh(self.context.link.snapshot)

    def _load_more_at_the_end(self, scrolled: int) -> None:
        is_at_end = scrolled == self.table.verticalScrollBar().maximum()
        if is_at_end and len(self.table.rows.keys) >= self._limit:
            self._limit += _BATCH
            self.refresh(self.context.link.snapshot)

    def _describe(self, job: JobView) -> list[Cell]:
        snapshot = self.context.link.snapshot
        return [
            title_cell(job, job.project, job.origin),
            status_cell(job, snapshot),
            verdict_cell(job),
            changes_cell(job),
            Cell(sub=when(job.changed_at, snapshot), tip=f"{job.changed_at:%Y-%m-%d %H:%M}"),
        ]

    def _fit_buttons(self) -> None:
        job = self.table.current()
        self._open_button.setEnabled(job is not None)
        self.add_again.setEnabled(job is not None)
        is_dropped = job is not None and job.state is JobState.CANCELLED
        self.restore.setVisible(is_dropped)
        self.restore.setEnabled(job is not None and Action.RESTORE in job.actions)
        self.reopen.setVisible(not is_dropped)
        self.reopen.setEnabled(job is not None and Action.REOPEN in job.actions)

    def _open(self) -> None:
        self.context.open_job(self.table.selected_keys()[0])

    def _restore(self) -> None:
        job_actions.restore(self.context, self.table.selected_keys())

    def _reopen(self) -> None:
        if job := self.table.current():
            reopening.offer_to_reopen(self.context, self.window(), job)

    def _add_again(self) -> None:
        job_actions.add_again(self.context, self.table.selected_keys()[0])
