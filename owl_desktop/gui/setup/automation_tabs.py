"""A Project's routines and its rules."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, Generic

from PySide6.QtWidgets import QStackedLayout

from owl_desktop.control.automation import (
    ListRoutines,
    ListRules,
    RemoveRoutine,
    RemoveRule,
    RoutineView,
    RuleView,
)
from owl_desktop.control.command import Command, Query
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.text import first_line
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.automation_dialogs import TRIGGERS, RoutineDialog, RuleDialog
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.layout import STRETCH, column, holder, row
from owl_desktop.gui.widgets.page import LiveWidget
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column, Item
from owl_desktop.gui.widgets.tables.view import TableView
from owl_desktop.gui.wording import when


class _AutomationTab(LiveWidget, Generic[Item]):
    noun: str
    icon: str
    about: str
    columns: Sequence[Column]
    dialog: type[RoutineDialog | RuleDialog]

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._project = ""
        self._listed_for: object = None
        self.table = TableView(f"The Project’s {self.noun}s", self.columns, self.key, self.describe)
        self.remove = Button(f"Remove {self.noun}", self._remove)
        action(self.table, f"Remove {self.noun}", self._remove, "Del")
        add = f"Add {self.noun}"
        self.empty = EmptyState(self.icon, f"No {self.noun}s", self.about, Button(add, self.add))
        listing = column(self.table, row(Button(add, self.add), self.remove, STRETCH))
        listing.setContentsMargins(0, 4, 0, 4)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(holder(listing))

    @abstractmethod
    def key(self, item: Item) -> Hashable: ...

    @abstractmethod
    def describe(self, item: Item) -> list[Cell]: ...

    @abstractmethod
    def listing(self, project: str) -> Query[tuple[Item, ...]]: ...

    @abstractmethod
    def removal(self, item: Item) -> Command[Any]: ...

    def add(self) -> None:
        self.dialog(self, self.context, self._project).open()

    def show_project(self, name: str) -> None:
        if name != self._project:
            self._project, self._listed_for = name, None
            self._show(())
            if self.isVisible():
                self.refresh(self.context.link.snapshot)

    def refresh(self, snapshot: Snapshot) -> None:
        wanted = (snapshot.world.routines, snapshot.world.rules)
        if self._project and wanted != self._listed_for:
            self._listed_for = wanted
            take = partial(self._take, self._project)
            # It is refused only if the Project has gone meanwhile.
            self.context.link.send(self.listing(self._project), take, lambda _error: take(()))

    def _take(self, project: str, items: Sequence[Item]) -> None:
        if project == self._project:
            self._show(items)

    def _show(self, items: Sequence[Item]) -> None:
        self.table.set_items(items)
        if items and self.table.current() is None:
            self.table.select(self.key(items[0]))
        self._stack.setCurrentIndex(bool(items))

    def _remove(self) -> None:
        if (item := self.table.current()) is not None:
            text = f"{self.describe(item)[0].words}\n\nThe Jobs that it has added stay."
            remove = partial(self.context.link.send, self.removal(item))
            confirm(self, f"Remove this {self.noun}?", text, "Remove", remove)


class RoutinesTab(_AutomationTab[RoutineView]):
    noun, icon, dialog = "routine", "clock", RoutineDialog
    about = "A routine adds a Job on a schedule, such as updating the dependencies every Friday."
    columns = (Column("Routine", 120, stretch=1), Column("Schedule", 280, stretch=1))

    def key(self, item: RoutineView) -> str:
        return item.name

    def describe(self, item: RoutineView) -> list[Cell]:
        times = ", ".join(when(each, self.context.link.snapshot) for each in item.next)
        return [
            Cell(item.name, first_line(item.prompt), bold=True, tip=item.prompt),
            Cell(item.words, f"Next: {times}", tip=f"{item.cron}\n{item.words}\nNext: {times}"),
        ]

    def listing(self, project: str) -> ListRoutines:
        return ListRoutines(project)

    def removal(self, item: RoutineView) -> RemoveRoutine:
        return RemoveRoutine(item.name)


class RulesTab(_AutomationTab[RuleView]):
    noun, icon, dialog = "rule", "step", RuleDialog
    about = "A rule adds a Job when another reaches a state, such as a second look at new work."
    columns = (Column("Rule", stretch=1),)

    def key(self, item: RuleView) -> int:
        return item.id

    def describe(self, item: RuleView) -> list[Cell]:
        queued = f"Queue: {first_line(item.queue_run)}"
        return [Cell(TRIGGERS[item.when], queued, bold=True, tip=item.queue_run)]

    def listing(self, project: str) -> ListRules:
        return ListRules(project)

    def removal(self, item: RuleView) -> RemoveRule:
        return RemoveRule(item.id)
