"""One Job in any state: its title, summary, tabs and actions."""

from functools import partial
from typing import TypeVar, cast

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail, JobView, ShowJob
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.jobs import JobState
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_status import remedy_beside_actions
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.review import wording
from owl_desktop.gui.review.action_bar import ActionBar
from owl_desktop.gui.review.changes_tab import ChangesTab
from owl_desktop.gui.review.summary import SummaryCard
from owl_desktop.gui.review.tab import JobTab
from owl_desktop.gui.review.text_tabs import ChecksTab, HandoffTab, LeftOutTab, PromptTab, RunsTab
from owl_desktop.gui.review.transcript_tab import TranscriptTab
from owl_desktop.gui.theme import HEADING, SMALL, Tone
from owl_desktop.gui.widgets.labels import ElidedLabel
from owl_desktop.gui.widgets.layout import MARGIN, Divider, column, row
from owl_desktop.gui.widgets.page import LiveWidget
from owl_desktop.gui.widgets.tabs import Tabs

_TABS = (ChangesTab, ChecksTab, TranscriptTab, HandoffTab, RunsTab, PromptTab, LeftOutTab)
_Tab = TypeVar("_Tab", bound=JobTab)
_SUMMARY_SHARE = 0.17  # of the height; an answer without changes gets twice that
_EVIDENCE_SHARE = 0.17


class JobPane(LiveWidget):
    def __init__(self, context: Context, *before_title: QWidget) -> None:
        super().__init__(context)
        self.job_id: int | None = None
        self.detail: JobDetail | None = None
        self._fetched_for: object = None
        self.title = ElidedLabel(scale=HEADING, bold=True)
        self.facts = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.remedy = RemedyButton(context)
        self.summary = SummaryCard(self.remedy)
        self._built: dict[type[JobTab], JobTab] = {}
        self.tabs = Tabs("The Job’s work", {kind.title: partial(self.tab, kind) for kind in _TABS})
        self.bar = ActionBar(context)
        names = column(self.title, self.facts, gap=6)
        header = row(*before_title, names, *self.bar.header_buttons, gap=4)
        header.setStretchFactor(names, 1)
        content = column(header, self.summary, self.tabs, gap=10)
        content.setStretchFactor(self.tabs, 1)
        content.setContentsMargins(MARGIN, 20, MARGIN, 8)
        whole = column(content, Divider(), self.bar, gap=0)
        whole.setStretchFactor(content, 1)
        self.setLayout(whole)

    def show_job(self, job_id: int | None) -> None:
        if job_id != self.job_id:
            self.job_id, self._fetched_for = job_id, None
            self._set_detail(None)
        if self.isVisible():
            self.refresh(self.context.link.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        if self.job_id is None:
            return
        world = snapshot.world
        open_work = (*world.executions, *world.waiting_work)
        runs = [(run.id, run.phase, run.freeze) for run in open_work if run.job_id == self.job_id]
        # A snapshot lacks finished Jobs, and the fate of a worktree is settled after the decision.
        has_worktree = self.detail is None or self.detail.worktree is not None
        record = world.jobs.get(self.job_id) or (snapshot if has_worktree else None)
        wanted = (self.job_id, record, runs)
        if wanted != self._fetched_for:
            self._fetched_for = wanted
            self.context.link.send(ShowJob(self.job_id), self._take_detail, self._take_error)
        self._show_heading(snapshot)

    def tab(self, kind: type[_Tab]) -> _Tab:
        if kind not in self._built:
            self._built[kind] = tab = kind(self.context)
            tab.set_job(self.detail)
        return cast(_Tab, self._built[kind])

    def take_focus(self) -> None:
        self.tabs.enter(self.tabs.currentIndex())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_summary()

    def _take_detail(self, detail: JobDetail) -> None:
        if detail.id != self.job_id:
            return
        if self.detail is None:
            self.tabs.setCurrentIndex(_TABS.index(_most_telling_tab(detail)))
        self._set_detail(detail)
        self._show_heading(self.context.link.snapshot)

    def _take_error(self, error: OwlError) -> None:
        self.bar.show_error(error)

    def _set_detail(self, detail: JobDetail | None) -> None:
        self.detail = detail
        for tab in self._built.values():
            tab.set_job(detail)
        self._limit_summary()

    def _show_heading(self, snapshot: Snapshot) -> None:
        """The snapshot is fresher than the detail, but holds only unfinished Jobs."""
        record = snapshot.world.jobs.get(self.job_id or 0)
        job: JobView | None = snapshot.job(record) if record else self.detail
        self.bar.show_job(job)
        self.remedy.set_remedy(remedy_beside_actions(job) if job else None)
        self.summary.setVisible(job is not None)
        self.title.setText(job.title if job else "")
        self.facts.setText(
            wording.job_facts(job, self.detail.runs if self.detail else ()) if job else ""
        )
        if job:
            self.summary.show_job(job, self.detail, snapshot)

    def _limit_summary(self) -> None:
        is_answer = self.detail is not None and wording.has_evidence(self.detail, Code.NO_CHANGES)
        self.summary.text.limit_height(round(self.height() * _SUMMARY_SHARE * (1 + is_answer)))
        self.summary.evidence.text.limit_height(round(self.height() * _EVIDENCE_SHARE))


def _most_telling_tab(job: JobDetail) -> type[JobTab]:
    if not job.runs:
        return PromptTab
    has_failure = any(not check.passed for check in job.checks)
    if has_failure and job.state is not JobState.REVIEW:
        return ChecksTab
    if job.worktree_remark or (job.left_out and not job.has_changes):
        return LeftOutTab
    if job.state is JobState.EXHAUSTED:
        return RunsTab
    return ChangesTab if job.has_changes and job.run is None else TranscriptTab
