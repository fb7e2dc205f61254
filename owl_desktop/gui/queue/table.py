"""A table of pending and active Jobs, with everything that can be done to them."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from owl_desktop.control.jobs import JobView
from owl_desktop.control.projects import ClearFocus, SetFocus
from owl_desktop.core.actions import Action, allowed_actions
from owl_desktop.core.jobs import Job
from owl_desktop.core.text import counted, ordinal
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_status import remedy_beside_actions, status_cell, title_cell
from owl_desktop.gui.remedies import carry_out, is_offered
from owl_desktop.gui.theme import Tone, scaled
from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import literal
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView

_COLUMNS = (
    Column("", 26),
    Column("Order", 60),
    Column("Job", 260, stretch=3),
    Column("Project", 124),
    Column("Status", 210, stretch=1),
    Column("Runs left", 92),
    Column("", 30),
)
_JOB_COLUMN, _PROJECT_COLUMN, _STATUS_COLUMN, _RUNS_COLUMN, _MENU_COLUMN = range(2, 7)
_ROOM_FOR_ALL = 1300  # with less, Project and Runs go under the title, which gets their room
_ROOM_FOR_A_BADGE = 150


class JobTable(TableView[Job]):
    def __init__(self, context: Context, name: str, *, manual: bool) -> None:
        self.said_above = ""  # the reason that the page gives once, for all Jobs
        self.has_only_badges = False
        super().__init__(name, _COLUMNS, attrgetter("id"), self._describe, multiple=True)
        self._context = context
        self._manual = manual
        self.opened.connect(lambda job: context.open_job(job.id))
        self.menu = QMenu(self)
        self._add_actions()
        self.menu.setMinimumWidth(self.menu.sizeHint().width() + 24)  # between names and keys
        self.menu.aboutToShow.connect(self._fit_actions)
        self.selection_changed.connect(self._fit_actions)
        self._fit_actions()

    def set_items(self, items: Sequence[Job]) -> None:
        super().set_items(items)
        self._fit_actions()

    def _describe(self, job: Job) -> list[Cell]:
        snapshot = self._context.link.snapshot
        view = snapshot.job(job)
        facts = [view.origin, "plans first" if view.plan else None]
        facts.append("sent back by its reviewer" if job.is_mending else None)
        if self.isColumnHidden(_PROJECT_COLUMN):
            project = f"{view.project} (Focus)" if view.focus else view.project
            facts[:0] = project, f"{counted(view.ttl, 'Run')} left"
        status = status_cell(view, snapshot)
        if status.sub == self.said_above:
            status = status._replace(sub="", tip=status.sub)
        return [
            self._grip(view),
            Cell(sub=ordinal(view.position) if view.position else ""),
            title_cell(view, *facts),
            Cell(view.project, badges=(Badge("Focus", Tone.ACCENT),) if view.focus else ()),
            status,
            Cell(sub=f"{view.ttl} of {view.ttl_granted}"),
            Cell(icon="more", tip="Actions (Shift+F10)"),
        ]

    def _grip(self, job: JobView) -> Cell:
        return Cell()

    def fit_columns(self) -> None:
        is_narrow = self.width() < scaled(_ROOM_FOR_ALL)
        if is_narrow != self.isColumnHidden(_PROJECT_COLUMN):
            for each in (_PROJECT_COLUMN, _RUNS_COLUMN):
                self.setColumnHidden(each, is_narrow)
            self.set_items(self.rows.items)
        super().fit_columns()
        if self.has_only_badges:
            spare = self.columnWidth(_STATUS_COLUMN) - scaled(_ROOM_FOR_A_BADGE)
            self.setColumnWidth(_STATUS_COLUMN, scaled(_ROOM_FOR_A_BADGE))
            self.setColumnWidth(_JOB_COLUMN, self.columnWidth(_JOB_COLUMN) + spare)

    def _offer(self, text: str, on_trigger: Callable[[], object], *keys: str) -> QAction:
        offered = action(self, text, on_trigger, *keys)
        self.menu.addAction(offered)
        return offered

    def _add_actions(self) -> None:
        context, ids = self._context, self.selected_keys
        self._open = self._offer("Open", lambda: context.open_job(ids()[0]), "Return")
        self._edit = self._offer("Edit…", lambda: context.edit_job(ids()[0]), "Ctrl+E", "F2")
        self.menu.addSeparator()
        self._remedy = self._offer("", self._carry_out_remedy)
        self._start = self._offer(
            "Start now", lambda: job_actions.start(context, self, ids()[0]), "Ctrl+G"
        )
        self._stop = self._offer("Stop", self._stop_active, "Ctrl+.")
        extend = f"Extend by {job_actions.USUAL_EXTENSION} Runs"
        self._extend = self._offer(
            extend, lambda: job_actions.extend(context, ids()), "Ctrl+Shift+E"
        )
        self._focus = self._offer("Focus", self._toggle_focus, "Ctrl+Shift+F")
        self.menu.addSeparator()
        self._add_moves()
        move = "Move to the queue" if self._manual else "Move to the Backlog"
        self._set_manual = self._offer(move, self._move_over, "Ctrl+B")
        self.menu.addSeparator()
        self._drop = self._offer("Drop", self._drop_selected, "Del", "Ctrl+Backspace")
        self._drop.setAutoRepeat(False)

    def _add_moves(self) -> None:
        """For a table whose order matters."""

    def _fit_actions(self) -> None:
        jobs = self.selected()
        for each in self.actions():
            each.setEnabled(bool(jobs))
        job = self._context.link.snapshot.job(jobs[0]) if len(jobs) == 1 else None
        for each in (self._open, self._focus):
            each.setEnabled(job is not None)
        for each, needed in ((self._edit, Action.EDIT), (self._start, Action.START)):
            each.setEnabled(job is not None and needed in job.actions)
        for each, needed in (
            (self._stop, Action.STOP),
            (self._extend, Action.EXTEND),
            (self._set_manual, Action.EDIT),
            (self._drop, Action.DROP),
        ):
            each.setEnabled(any(self._allowing(needed)))
        remedy = remedy_beside_actions(job) if job else None
        self._remedy.setText(literal(remedy.label) if remedy else "")
        self._remedy.setVisible(is_offered(remedy))
        if job:
            verb = "Clear the Focus on" if job.focus else "Focus on"
            self._focus.setText(literal(f"{verb} {job.project}"))

    def _allowing(self, needed: Action) -> Iterator[int]:
        """The ids of the selected Jobs that allow an action."""
        world = self._context.link.snapshot.world
        return (job.id for job in self.selected() if needed in allowed_actions(job, world))

    def _stop_active(self) -> None:
        job_actions.stop(self._context, [*self._allowing(Action.STOP)])

    def _drop_selected(self) -> None:
        context, ids = self._context, self.selected_keys()
        job_actions.ask_if_at_work(context, self, ids, lambda: job_actions.drop(context, ids))

    def _move_over(self) -> None:
        job_actions.set_manual(self._context, [*self._allowing(Action.EDIT)], not self._manual)

    def _carry_out_remedy(self) -> None:
        if remedy := remedy_beside_actions(self._context.link.snapshot.job(self.selected()[0])):
            carry_out(self._context, self, remedy)

    def _toggle_focus(self) -> None:
        context = self._context
        job = context.link.snapshot.job(self.selected()[0])
        command = ClearFocus(job.project) if job.focus else SetFocus(job.project)
        context.link.send(command, lambda done: context.toast(done.message))

    def _show_menu(self, point: QPoint) -> None:
        if self.selected_keys():
            self.menu.popup(self.viewport().mapToGlobal(point))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() is QContextMenuEvent.Reason.Mouse:
            self._show_menu(event.pos())
        else:
            title = self.currentIndex().siblingAtColumn(_JOB_COLUMN)
            self._show_menu(self.visualRect(title).center())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.column() == _MENU_COLUMN and event.button() is Qt.MouseButton.LeftButton:
            corner = self.visualRect(index).bottomRight()
            self._show_menu(corner - QPoint(self.menu.minimumWidth(), 12))
