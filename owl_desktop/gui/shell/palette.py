"""Ctrl+K: finds any Job, Project or action by a few letters of its name."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget
from shiboken6 import isValid

from owl_desktop.control.jobs import JobView, ListJobs
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_status import status_of
from owl_desktop.gui.theme import Tone, scaled
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import GAP, Card, column
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView

_MOST_JOBS = 30
_ROWS = 7
_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Choice(NamedTuple):
    name: str
    about: str
    icon: str
    act: Callable[[], object]


class Palette(QDialog):
    """`choices` are matched here. Jobs are found by the Scheduler, which also has their prompts."""

    def __init__(self, parent: QWidget, context: Context, choices: Sequence[Choice]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Find")
        self._context, self._choices = context, choices
        self._matches = list(choices)
        self._asked: str | None = None  # the search in flight
        self._is_enter_waiting = self._has_asked = False
        name = "Find a Job, a Project or an action"
        self.search = QLineEdit(placeholderText=name)
        self.search.setAccessibleName(name)
        self.search.textChanged.connect(self._filter)
        columns, key = [Column("Result", stretch=1)], attrgetter("name", "about")
        self.table = TableView[Choice]("Results", columns, key, _describe)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.setFixedHeight(self.table.height_for(_ROWS))
        self.table.clicked.connect(self._choose_clicked)
        self.hint = Label(tone=Tone.MUTED, wrap=True)
        whole = column(self.search, self.table, self.hint, gap=8)
        whole.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(whole)
        self.setMinimumWidth(scaled(560))
        self._list(())

    def paintEvent(self, event: QPaintEvent) -> None:
        """The first search waits until now, as it would slow the drawing of a new window."""
        if not self._has_asked:
            self._ask()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self.table.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    @property
    def _wanted(self) -> str:
        return self.search.text().strip()

    def _filter(self) -> None:
        wanted, self._is_enter_waiting = self._wanted.casefold(), False
        found = (
            each
            for each in self._choices
            if all(word in f"{each.name} {each.about}".casefold() for word in wanted.split())
        )
        self._matches = sorted(found, key=lambda each: not each.name.casefold().startswith(wanted))
        self.table.clearSelection()
        self._ask()
        self._list(())

    def _ask(self) -> None:
        if self._asked is None:
            self._asked, self._has_asked = self._wanted, True
            query = ListJobs(search=self._asked, limit=_MOST_JOBS)
            self._context.link.send(query, self._take_jobs, self._fail)

    def _take_jobs(self, jobs: tuple[JobView, ...]) -> None:
        asked, self._asked = self._asked, None
        if asked != self._wanted:
            self._ask()
            return
        self._list(jobs)
        if self._is_enter_waiting and self.isVisible():
            self._choose()

    def _fail(self, error: OwlError) -> None:
        self._asked = None
        self.hint.setText(error.message)

    def _list(self, jobs: Sequence[JobView]) -> None:
        found = [*self._matches, *map(self._of_job, jobs)]
        self.table.set_items(found)
        if found and self.table.current() is None:
            self.table.select(self.table.rows.keys[0])
        is_final = self._asked is None
        keys = "Up and Down choose, Enter opens, and Esc closes."
        self.hint.setText("Nothing matches." if is_final and not found else keys)

    def _of_job(self, job: JobView) -> Choice:
        state = status_of(job, self._context.link.snapshot).badge.text
        about = joined(f"#{job.id}", job.project, state)
        return Choice(job.title, about, "file", partial(self._context.open_job, job.id))

    def _choose_clicked(self, _index: QModelIndex) -> None:
        self._choose()

    def _choose(self) -> None:
        choice = self.table.current()
        self._is_enter_waiting = choice is None  # a quick typist is ahead of the Scheduler
        if choice:
            self.accept()
            choice.act()


def _describe(choice: Choice) -> list[Cell]:
    return [Cell(choice.name, choice.about, icon=choice.icon)]


def of_action(action: QAction, place: str) -> Choice:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    name = action.text().replace("&&", "&")
    return Choice(name, joined(place, keys), "play", partial(_use, action, action.trigger))


def offered_by(screen: QWidget, place: str) -> Iterator[Choice]:
    """What can be done there now. A card's own actions would not say which Job they are for."""
    cards = screen.findChildren(Card)
    parts = [
        each
        for each in (screen, *screen.findChildren(QWidget))
        if each.isVisible() and not any(card is each or card.isAncestorOf(each) for card in cards)
    ]
    found = {
        each.accessibleName(): Choice(
            each.accessibleName(), place, "play", partial(_use, each, each.click)
        )
        for each in parts
        if isinstance(each, Button) and each.isEnabled() and not each.menu()
    }
    for action in (action for each in parts for action in each.actions()):
        if action.isEnabled() and action.text():
            found[action.text()] = of_action(action, place)
    yield from found.values()


def _use(part: QAction | Button, act: Callable[[], object]) -> None:
    """It may have gone while the palette was open."""
    if isValid(part) and part.isVisible():
        act()
