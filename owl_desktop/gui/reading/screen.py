"""One Job in any state, with the whole window to itself."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtWidgets import QApplication

from owl_desktop.control.jobs import JobDetail, JobView, ShowJob
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.verdict import WEAKENED_TESTS
from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.review.records import Side
from owl_desktop.core.text import joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.needs_you.endings import question_of
from owl_desktop.gui.reading.action_bar import ActionBar
from owl_desktop.gui.reading.evidence import Lead, Place, leads_of
from owl_desktop.gui.reading.hand_edits import HandEdits
from owl_desktop.gui.reading.side import SidePanel
from owl_desktop.gui.reading.stuck import StuckPanel
from owl_desktop.gui.reading.tabs.base import JobTab
from owl_desktop.gui.reading.tabs.changes import ChangesTab
from owl_desktop.gui.reading.tabs.texts import ChecksTab, HandoffTab, LeftOutTab, PromptTab, RunsTab
from owl_desktop.gui.reading.tabs.transcript import TranscriptTab
from owl_desktop.gui.theme import HEADING, SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.keys import KeysDialog
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import STRETCH, Divider, column, holder, row
from owl_desktop.gui.widgets.page import LiveWidget
from owl_desktop.gui.widgets.tabs import Tabs

_TABS = (ChangesTab, ChecksTab, TranscriptTab, RunsTab, PromptTab, HandoffTab, LeftOutTab)
_Tab = TypeVar("_Tab", bound=JobTab)


class ReadingScreen(LiveWidget):
    closed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.job_id: int | None = None
        self.detail: JobDetail | None = None
        self._order: Sequence[int] = ()
        self._focus: Code | None = None
        self._fetched_for: object = None
        self._built: dict[type[JobTab], JobTab] = {}
        self.changes = self.tab(ChangesTab)
        self.title = ElidedLabel(scale=HEADING, bold=True)
        self.facts = Label(tone=Tone.MUTED, scale=SMALL)
        self.bar = ActionBar(context, self.changes.view.place_in_new_file)
        listings = column(self.changes.opinions.listing, self.changes.comments.listing, gap=0)
        self.side = SidePanel(context, self.changes.view, holder(listings))
        self.stuck = StuckPanel(context)
        self.edits = HandEdits(context)
        self.tabs = Tabs("The Job’s work", {kind.title: partial(self.tab, kind) for kind in _TABS})
        self.setAccessibleName("Job detail")
        self._lay_out()
        self._connect()
        self._add_keys()

    def _lay_out(self) -> None:
        back = Button("Back", kind="quiet", icon="chevron-left", icon_only=True, tip="Back (Esc)")
        back.clicked.connect(self.closed)
        header = row(back, self.title, self.facts, STRETCH, self.bar, gap=10)
        header.setContentsMargins(10, 12, 16, 12)
        self._find = Button("Find text", self._open_find, kind="tool", keys="Ctrl+F")
        keys = Button("?", self.list_keys, kind="tool", tip="List the keys (?)")
        self.tabs.setCornerWidget(holder(row(self.changes.tools, self._find, keys, gap=0)))
        main = column(self.bar.error, self.bar.busy, self.edits, self.stuck, self.tabs, gap=8)
        main.setStretchFactor(self.tabs, 1)
        main.setContentsMargins(16, 8, 8, 6)
        body = row(self.side, main, gap=0)
        whole = column(header, Divider(), body, gap=0)
        whole.setStretchFactor(body, 1)
        self.setLayout(whole)

    def _connect(self) -> None:
        self.bar.decided.connect(self._move_on)
        self.bar.restored.connect(self._return_to)
        self.bar.sending.connect(self.changes.comments.finish_editing)
        self.stuck.reply.sent.connect(self._move_on)
        self.side.evidence.followed.connect(self._follow)
        self.side.files.activated.connect(lambda index: self.changes.go_to_file(index.row()))
        self.changes.wants_showing.connect(partial(self._enter, ChangesTab))
        self.changes.comments.counted.connect(self.bar.count_comments)
        self.changes.filled.connect(self._give_diff_the_keyboard)
        self.tabs.currentChanged.connect(self._fit_tools)

    def _add_keys(self) -> None:
        action(self, "Next Job", partial(self._step, 1), "Alt+Down")
        action(self, "Previous Job", partial(self._step, -1), "Alt+Up")
        action(self, "Find text", self._open_find, "/")
        action(self, "Go to the evidence", self._go_to_evidence, "E")
        action(self, "Go to the files", self.side.files.setFocus, "F")
        action(self, "Back", self.closed.emit, "Esc")
        for each in self.actions():
            each.setShortcutContext(Qt.ShortcutContext.WindowShortcut)

    def show_job(self, job_id: int, order: Sequence[int] = (), focus: Code | None = None) -> None:
        """A decision leads to the next undecided Job of `order`, and after the last it closes.

        With no `order`, the Job stays on show. `focus` is the evidence to open on.
        """
        self._order, self._focus = tuple(order), focus
        if job_id != self.job_id:
            self.job_id = job_id
            self.setFocus()  # or it would pass from what is hidden to any button
            self._set_detail(None)
        self._fetched_for = None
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
        record = world.jobs.get(self.job_id)
        job = snapshot.job(record) if record else None
        state = record or (snapshot if has_worktree else None)
        wanted = (self.job_id, state, runs, job and job.evidence)
        self.changes.source.follow_edits(snapshot.review_edits)
        if wanted != self._fetched_for:
            self._fetched_for = wanted
            self._fetch()
        self._show_heading(job or self.detail)  # the snapshot is the fresher of the two

    def tab(self, kind: type[_Tab]) -> _Tab:
        if kind not in self._built:
            self._built[kind] = tab = kind(self.context)
            tab.setParent(self)  # or it would outlive a screen that never showed it
            tab.hide()
            tab.set_job(self.detail)
        return cast(_Tab, self._built[kind])

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.WindowActivate:  # the user may be back from their editor
            self.edits.look()
        elif event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._fetched_for = None
            self.changes.source.set_watched(event.type() is QEvent.Type.Show)
            self.changes.comments.finish_editing()
        return super().event(event)

    def _fetch(self) -> None:
        if self.job_id is not None:
            self.context.link.send(ShowJob(self.job_id), self._take_detail, self._take_error)

    def _take_detail(self, detail: JobDetail) -> None:
        if detail.id != self.job_id or not self.isVisible():  # it is fetched again when shown
            return
        before = self.detail
        self._set_detail(detail)
        self._show_heading(detail)
        if before is None or (detail.state is JobState.ACTIVE and before.state is JobState.PENDING):
            self._enter(_most_telling_tab(detail))
            if question_of(detail):
                self.stuck.reply.setFocus()
        elif self.window().focusWidget() is self:  # the same Job was opened again
            self._enter(_TABS[self.tabs.currentIndex()])
        focus, self._focus = self._focus, None
        if finding := next((each for each in detail.findings if each.code is focus), None):
            here = (lead for lead in leads_of(finding) if lead.place is not Place.JOB)
            self._follow(next(here, Lead(Place.OUTPUT, "", finding)))

    def _take_error(self, error: OwlError) -> None:
        self.bar.show_error(error)

    def _set_detail(self, detail: JobDetail | None) -> None:
        self.detail = detail
        for tab in self._built.values():
            tab.set_job(detail)
        self.stuck.set_job(detail)
        self.edits.set_job(detail)
        has_handoff = detail is not None and any(run.handoff.strip() for run in detail.runs)
        has_left_out = detail is not None and bool(detail.omissions or detail.kept)
        self.tabs.setTabVisible(_TABS.index(HandoffTab), has_handoff)
        self.tabs.setTabVisible(_TABS.index(LeftOutTab), has_left_out)

    def _show_heading(self, job: JobView | None) -> None:
        self.bar.show_job(job)
        self.side.show_job(job, self.detail, self.context.link.snapshot)
        self.title.setText(job.title if job else "")
        order, place = self._order, ""
        if job and job.id in order and len(order) > 1:
            place = f"{order.index(job.id) + 1} of {len(order)}"
        self.facts.setText(joined(f"#{job.id}", job.project, place) if job else "")

    def _enter(self, kind: type[JobTab]) -> None:
        """It leaves the keyboard to a dialog."""
        if self.isVisible() and QApplication.activeModalWidget() is None:
            self.tabs.enter(_TABS.index(kind))
        else:
            self.tabs.setCurrentIndex(_TABS.index(kind))

    def _give_diff_the_keyboard(self) -> None:
        if self.window().focusWidget() in (self, self.tabs, self.tabs.tabBar()):
            self.changes.view.setFocus()

    def _fit_tools(self, number: int) -> None:
        self.changes.tools.setVisible(_TABS[number] is ChangesTab)
        self._find.setVisible(self.tab(_TABS[number]).find_bar is not None)

    def _open_find(self) -> None:
        if bar := self.tab(_TABS[self.tabs.currentIndex()]).find_bar:
            bar.open()

    def _go_to_evidence(self) -> None:
        if lines := self.side.evidence.lines:
            lines[0].setFocus()

    def list_keys(self) -> None:
        writing = self.stuck.actions() if self.stuck.isVisible() else []
        tabs = [each for n, each in enumerate(self.tabs.actions()) if self.tabs.isTabVisible(n)]
        groups = {
            "This Job": [*self.bar.actions(), *writing],
            "The diff": [*self.changes.view.actions(), *self.changes.actions()],
            "Getting around": [*self.actions(), *tabs],
        }
        hint = "Hold Shift with Up or Down to select several lines. Ctrl+K finds any action."
        KeysDialog(self, groups, f"{hint} Ctrl+Z undoes a merge or a drop.").open()

    def _follow(self, lead: Lead) -> None:
        match lead.place:
            case Place.JOB:
                self.show_job(int(lead.name), self._order)
            case Place.TEST:
                side = Side.OLD if lead.finding.code is Code.TESTS_DROPPED else Side.NEW
                is_edited = lead.finding.code in WEAKENED_TESTS
                otherwise = self._show_changed_tests if is_edited else self._show_output
                self.changes.go_to_test(lead.name, side, partial(otherwise, lead))
            case Place.CHANGED_TESTS:
                self._show_changed_tests(lead)
            case Place.FILE if lead.finding.code is Code.REVIEWER_OBJECTS:
                place = self.changes.opinions.place_of_objection(lead.name)
                self.changes.go_to_path(place.path, place.first, place.old)
            case Place.FILE:
                self.changes.go_to_path(lead.name)
            case Place.LEFT_OUT:
                self._enter(LeftOutTab)
            case Place.OUTPUT:
                self._show_output(lead)

    def _show_changed_tests(self, lead: Lead) -> None:
        self.changes.go_to_changed_tests(partial(self._show_output, lead))

    def _show_output(self, lead: Lead) -> None:
        self.tab(ChecksTab).show_evidence(lead.finding.code)
        self._enter(ChecksTab)

    def _step(self, jobs: int) -> None:
        order = self._order
        place = order.index(self.job_id) + jobs if self.job_id in order else 0
        if 0 <= place < len(order):
            self.show_job(order[place], order)

    def _move_on(self, decided: int) -> None:
        order, jobs = self._order, self.context.link.snapshot.world.jobs
        if decided != self.job_id or not order or not self.isVisible():
            return
        place = order.index(decided) if decided in order else 0
        for each in (*order[place:], *order[:place]):
            if each != decided and each in jobs and jobs[each].state in AWAITING_DECISION:
                self.show_job(each, order)
                self.bar.hold_decisions()
                return
        self.closed.emit()

    def _return_to(self, job_id: int) -> None:
        if self.isVisible():
            self.show_job(job_id, self._order)


def _most_telling_tab(job: JobDetail) -> type[JobTab]:
    if not job.runs:
        return PromptTab
    if job.run:
        return TranscriptTab
    has_failure = any(not check.passed for check in job.checks)
    if has_failure and job.state is not JobState.REVIEW:
        return ChecksTab
    if job.worktree_remark or (job.left_out and not job.has_changes):
        return LeftOutTab
    return ChangesTab if job.has_changes and job.state is not JobState.EXHAUSTED else TranscriptTab
