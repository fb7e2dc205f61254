"""What Owl is doing, what it will do next, and why it is not doing more."""

from collections.abc import Sequence

from msgspec.structs import replace
from PySide6.QtGui import QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.headline import Activity
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.remedy import Remedy, RemedyCode
from owl_desktop.core.text import as_sentence, counted, first_line, name_ports
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.evening.sleep_banner import SleepBanner
from owl_desktop.gui.queue.ordering import QueueTable
from owl_desktop.gui.queue.prompt_pane import PromptPane
from owl_desktop.gui.queue.table import JobTable
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.simulator.tonight import TonightStrip
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.disclosure import Disclosure
from owl_desktop.gui.widgets.feedback import Banner, EmptyState
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import column, holder, restyle
from owl_desktop.gui.widgets.page import Page
from owl_desktop.gui.widgets.search import SearchBox
from owl_desktop.gui.working import ShiftMenu, end_of_shifts, pause_verb, toggle_pause

_LOOKS = {
    Activity.WAITING: (Tone.ACCENT, "moon"),
    Activity.WORKING: (Tone.GOOD, "play"),
    Activity.FROZEN: (Tone.ACCENT, "frozen"),
    Activity.PAUSED: (Tone.WARNING, "pause"),
}
_ACCOUNT_REMEDIES = {
    ReasonCode.SIGN_IN: "Sign in to",
    ReasonCode.AGENT_MISSING: "Fix Account",
    ReasonCode.INCOMPATIBLE: "Fix Account",
    ReasonCode.NEEDS_CEILING: "Set a ceiling for",
}
_IN_THE_HEADER = (RemedyCode.RESUME, RemedyCode.START_SHIFT)  # as Resume and “Work for…”
_DROP_HERE = "Drop it here, and it starts only when you say so"
_JOBS_COMPARED = 200
_GAP = 8
_LONGEST_NAME = 20
_HEIGHT_FOR_EVERYTHING = 740


class QueuePage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Queue")
        self._add_header()
        self.remedy = RemedyButton(context)
        self.state = Banner("", Tone.ACCENT, "moon", self.remedy)
        self.free_ports = RemedyButton(context)
        self.ports = Banner("", Tone.WARNING, "warning", self.free_ports)
        self.problems = Banner()
        tonight = TonightStrip(context)
        self._tonight = holder(column(tonight))
        self.filter.textChanged.connect(tonight.wait_for_typing)
        self.filter_note = Label(tone=Tone.MUTED, scale=SMALL)
        self.shared_reason = Label(tone=Tone.MUTED, wrap=True)
        self.backlog_heading = Disclosure("Backlog", keys="Ctrl+L")
        self.backlog_heading.toggled.connect(self._on_backlog_toggled)
        self.backlog = JobTable(context, "Backlog", manual=True)
        self.backlog.horizontalHeader().hide()
        self._backlog_area = QFrame()
        self._backlog_area.setObjectName("dropTarget")
        self._backlog_area.setLayout(column(self.backlog_heading, self.backlog, gap=_GAP))
        self.table = QueueTable(context, self._backlog_area)
        self.empty = self._empty_state()
        self.prompt = PromptPane(self)
        for widget in (
            self.state,
            self.ports,
            self.problems,
            self._tonight,
            self.filter_note,
            self.shared_reason,
        ):
            self.body.addWidget(widget)
        self.body.insertWidget(self.body.indexOf(self._tonight), SleepBanner(context))
        lists = column(self.table, self.empty, self._backlog_area, gap=_GAP)
        for widget, share in ((self.table, 3), (self.empty, 3), (self._backlog_area, 2)):
            lists.setStretchFactor(widget, share)
        lists.addStretch()
        lists.addWidget(self.prompt)
        self.body.addLayout(lists, 1)
        self.table.drag_changed.connect(self._refresh_lists)
        self.table.lead_to(self.backlog)
        self.table.selection_changed.connect(lambda: _yield_selection(self.backlog, self.table))
        self.backlog.selection_changed.connect(lambda: _yield_selection(self.table, self.backlog))
        for table in (self.table, self.backlog):
            table.selection_changed.connect(self._show_prompt)

    def _add_header(self) -> None:
        context = self.context
        self.filter = SearchBox(self, "Filter", 150)
        self.filter.textChanged.connect(self._refresh_lists)
        self.pause = Button("Pause", lambda: toggle_pause(context.link))
        self.work_for = Button("Work for…")
        self.work_for.setMenu(ShiftMenu(context.link, self))
        self.add_actions(
            self.filter,
            Button("Import…", context.import_jobs, tip="Add Jobs from a list in a file (Ctrl+I)"),
            self.pause,
            self.work_for,
            Button("New Job", context.new_job, kind="primary", tip="New Job (Ctrl+N)"),
        )

    def _empty_state(self) -> EmptyState:
        self._write = Button("Write a Job", self.context.new_job)
        self._add_project = Button("Add a Project", lambda: self.context.go_to(PageName.PROJECTS))
        return EmptyState("queue", "", "", self._write, self._add_project)

    def refresh(self, snapshot: Snapshot) -> None:
        self._show_state(snapshot)
        self._show_ports(snapshot)
        self._show_shared_reason(snapshot)
        self._show_lists(snapshot)

    def _show_lists(self, snapshot: Snapshot) -> None:
        words = self.filter.text().casefold().split()
        self._show_queue(snapshot, words)
        self._show_backlog(snapshot, words)
        self._show_prompt()
        self._fit_tonight()

    def _show_state(self, snapshot: Snapshot) -> None:
        activity, sentence = snapshot.headline
        self.state.set(sentence, *_LOOKS[activity])
        self.remedy.set_remedy(_remedy(snapshot))
        self.problems.set("\n".join(snapshot.problems), Tone.DANGER, "warning")
        self.problems.setVisible(bool(snapshot.problems))
        verb = pause_verb(self.context.link)
        self.pause.set_label(verb, f"{verb} all work (Ctrl+P)")
        until = end_of_shifts(snapshot)
        about = "A Shift lets Owl work while you use the machine"
        self.work_for.set_label(f"Shift until {until}" if until else "Work for…", about)

    def _show_ports(self, snapshot: Snapshot) -> None:
        """The button stops the first of these Runs, and then the next."""
        runs = [run for run in snapshot.world.runs if run.freeze and run.freeze.ports]
        held = [(run.job_id, snapshot.run(run)) for run in runs]
        lines = [f"#{job_id} is frozen and holds {name_ports(run.ports)}." for job_id, run in held]
        text = " ".join([*lines, "Stopping a Run frees its ports and keeps its work."])
        self.ports.set(text, Tone.WARNING, "warning")
        self.free_ports.set_remedy(held[0][1].remedy if held else None)
        self.ports.setVisible(bool(held))

    def _refresh_lists(self) -> None:
        self._show_lists(self.context.link.snapshot)

    def _show_shared_reason(self, snapshot: Snapshot) -> None:
        """A Job further down that has another reason still gives it in its row."""
        first = snapshot.world.queue[:_JOBS_COMPARED]
        waiting = [job for job in first if job.state is JobState.PENDING]
        reasons = [snapshot.plan.reason(job) for job in waiting]
        is_shared = len(waiting) > 1 and len({each and each.text for each in reasons}) == 1
        reason = reasons[0] if is_shared else None
        shared = reason.text if reason else ""
        is_about_pause = reason and reason.code is ReasonCode.PAUSED
        is_in_banner = is_about_pause or snapshot.headline.activity is Activity.WAITING
        self.shared_reason.say(
            f"Every waiting Job: {as_sentence(shared)}" if shared and not is_in_banner else ""
        )
        self.table.said_above = shared
        has_only_badges = bool(shared) and len(waiting) == len(first)
        if has_only_badges != self.table.has_only_badges:
            self.table.has_only_badges = has_only_badges
            self.table.fit_columns()

    def _show_prompt(self) -> None:
        """With none selected, the first Job's, so that a click moves nothing on the page."""
        first = next(iter(self.table.rows.items), None)
        self.prompt.show_job(_current(self.table) or _current(self.backlog) or first)

    def _show_queue(self, snapshot: Snapshot, words: list[str]) -> None:
        queue = snapshot.world.queue
        jobs = _matching(queue, words, snapshot)
        self.table.can_reorder = not words
        self.table.set_items(jobs)
        self.table.hug_rows()
        self.table.setVisible(bool(jobs))
        note = f"{len(jobs):,} of {counted(len(queue), 'Job')}. Clear the filter to reorder."
        self.filter_note.say(note if words and jobs else "")
        self.empty.setVisible(not jobs)
        if self.hasFocus():
            self._focus_table()
        if not jobs:
            self._word_empty_state(has_projects=bool(snapshot.projects()), is_filtered=bool(queue))

    def _word_empty_state(self, *, has_projects: bool, is_filtered: bool) -> None:
        self._write.setVisible(has_projects and not is_filtered)
        self._add_project.setVisible(not has_projects)
        if is_filtered:
            self.empty.set("No queued Job matches", "Try part of a title, a Project or an id.")
        elif has_projects:
            text = "Say what you want done, or drop a list of tasks on this window."
            self.empty.set("The queue is empty", text)
        else:
            text = "A Project is a git repository for Owl to work in. Drop its folder here."
            self.empty.set("Start with a Project", text)

    def _show_backlog(self, snapshot: Snapshot, words: list[str]) -> None:
        jobs, total = _matching(snapshot.backlog, words, snapshot), len(snapshot.backlog)
        count = f"{len(jobs):,} of " * bool(words) + counted(total, "manual Job")
        start = "starts" if total == 1 else "start"
        summary = f"{count}, which {start} only when you say so"
        is_dragging = self.table.is_dragging
        self.backlog_heading.summary.setText(_DROP_HERE if is_dragging else summary)
        self._backlog_area.setVisible(bool(total) or is_dragging)
        restyle(self._backlog_area, "reached", self.table.is_over_backlog)
        self.backlog.set_items(jobs)
        self.backlog.setVisible(self.backlog_heading.is_open and bool(jobs))
        self.backlog.hug_rows()
        rows_height = 0 if self.backlog.isHidden() else self.backlog.maximumHeight() + _GAP
        self._backlog_area.setMaximumHeight(self.backlog_heading.sizeHint().height() + rows_height)

    def _fit_tonight(self) -> None:
        """The forecast gives way to the Jobs."""
        self.prompt.show_lines(2 if self.height() < _HEIGHT_FOR_EVERYTHING else 4)
        is_crowded = not self.backlog.isHidden() and self.height() < _HEIGHT_FOR_EVERYTHING
        self._tonight.setVisible(bool(self.table.rows.keys) and not is_crowded)

    def _on_backlog_toggled(self, is_open: bool) -> None:
        self._refresh_lists()
        (self.backlog if is_open else self).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_tonight()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._focus_table()

    def _focus_table(self) -> None:
        if self.table.isVisible():
            self.table.setFocus()


def _remedy(snapshot: Snapshot) -> Remedy | None:
    """What the user must mend comes first, by name, since the headline may be about another."""
    for account in snapshot.accounts():
        reason = account.reason
        if reason and reason.remedy and (verb := _ACCOUNT_REMEDIES.get(reason.code)):
            return _renamed(reason.remedy, verb, account.name)
    for project in snapshot.projects():
        if project.remedy:
            return _renamed(project.remedy, "Fix Project", project.name)
    remedy = snapshot.remedy
    return None if remedy and remedy.code in _IN_THE_HEADER else remedy


def _renamed(remedy: Remedy, verb: str, name: str) -> Remedy:
    return replace(remedy, label=f"{verb} {first_line(name, _LONGEST_NAME)}")


def _matching(jobs: Sequence[Job], words: list[str], snapshot: Snapshot) -> Sequence[Job]:
    for word in words:
        projects = snapshot.world.projects.values()
        named = {project.id for project in projects if word in project.name.casefold()}
        could_be_id = word == "#" or word.removeprefix("#").isdecimal()
        jobs = [
            job
            for job in jobs
            if job.project_id in named
            or word in job.title.casefold()
            or (could_be_id and word in f"#{job.id}")
        ]
    return jobs


def _current(table: JobTable) -> Job | None:
    """The selected Job that the keyboard is on."""
    row = table.currentIndex().row()
    is_selected = row >= 0 and table.selectionModel().isSelected(table.currentIndex())
    return table.rows.items[row] if is_selected else None


def _yield_selection(table: JobTable, other: JobTable) -> None:
    if other.selected_keys():
        table.clearSelection()
