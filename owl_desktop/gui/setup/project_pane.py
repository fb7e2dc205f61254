"""One Project: how its Jobs run, what adds them, and what can be done with it."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from owl_desktop.control.command import Command, Done
from owl_desktop.control.projects import (
    ClearFocus,
    ProjectView,
    RemoveProject,
    SetFocus,
    TryProject,
)
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context
from owl_desktop.gui.review.reading import Passage, Reading, Style
from owl_desktop.gui.review.tab import Tabs
from owl_desktop.gui.review.wording import joined
from owl_desktop.gui.setup.automation_tabs import RoutinesTab, RulesTab
from owl_desktop.gui.setup.project_dialog import DELIVERIES
from owl_desktop.gui.setup.trial_dialog import TrialDialog
from owl_desktop.gui.theme import HEADING, SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import ElidedLabel
from owl_desktop.gui.widgets.layout import MARGIN, STRETCH, Divider, column, holder, row


class ProjectPane(QWidget):
    edit_requested = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.title = ElidedLabel(scale=HEADING, bold=True)
        self.facts = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.problem = Banner()
        self.overview = Reading("How its Jobs run")
        self.routines, self.rules = RoutinesTab(context), RulesTab(context)
        padded = column(self.overview)
        padded.setContentsMargins(0, 16, 0, 0)
        tabs = {"Overview": holder(padded), "Routines": self.routines, "Rules": self.rules}
        self.tabs = Tabs("The Project", tabs)
        content = column(column(self.title, self.facts, gap=6), self.problem, self.tabs, gap=10)
        content.setContentsMargins(MARGIN, 20, MARGIN, 8)
        whole = column(content, Divider(), self._make_buttons(), gap=0)
        whole.setStretchFactor(content, 1)
        self.setLayout(whole)

    def _make_buttons(self) -> QWidget:
        self.remove = Button("Remove", self._remove, keys="Ctrl+Del")
        self.focus = Button("Focus", self._toggle_focus, keys="Ctrl+F")
        about = "Run the setup and the checks in a fresh worktree"
        self.try_it = Button("Try it", self._try, keys="Ctrl+T", tip=about)
        self.edit = Button("Edit", self.edit_requested.emit, keys="Ctrl+E")
        self.new_job = Button("New Job", self._new_job, kind="primary")
        line = row(STRETCH, self.remove, self.focus, self.try_it, self.edit, self.new_job, gap=6)
        line.setContentsMargins(MARGIN // 2, 14, MARGIN, 14)
        return holder(line)

    def show_project(self, project: ProjectView) -> None:
        self._project = project
        self.title.setText(project.name)
        self.facts.setText(project.path)
        self.problem.set(project.problem or "", Tone.DANGER, "alert")
        self.problem.setVisible(project.problem is not None)
        self.overview.show_passages(_overview(project))
        self.routines.show_project(project.name)
        self.rules.show_project(project.name)
        if project.focus:
            self.focus.set_label("Clear Focus", "Put its Jobs back in their usual order")
        else:
            self.focus.set_label("Focus", "Start its Jobs ahead of older ones")

    def _send(self, command: Command[Done]) -> None:
        self._context.link.send(command, lambda done: self._context.toast(done.message))

    def _toggle_focus(self) -> None:
        project = self._project
        self._send(ClearFocus(project.name) if project.focus else SetFocus(project.name))

    def _try(self) -> None:
        TrialDialog(self, self._context, TryProject(self._project.name)).open()

    def _new_job(self) -> None:
        self._context.new_job(project=self._project.name)

    def _remove(self) -> None:
        name = self._project.name
        text = "Its routines and rules go too. The repository and its finished Jobs stay."
        confirm(self, f"Remove {name}?", text, "Remove", partial(self._send, RemoveProject(name)))


def _overview(project: ProjectView) -> Iterator[Passage]:
    yield Passage(Style.HEADING, "Jobs")
    yield _note(
        joined(
            f"Account {project.account}",
            f"based on {project.base}",
            f"{counted(project.max_parallel, 'Run')} at once",
            f"review offers “{DELIVERIES.get(project.delivery, 'Merge')}”",
        )
    )
    if project.focus:
        yield Passage(Style.NOTE, "In Focus: they start ahead of older Jobs.", Tone.ACCENT)
    yield from _section("Setup", project.setup, _note("None: a new worktree is used as it is."))
    unchecked = Passage(Style.NOTE, "None, so nothing tests an Agent’s work.", Tone.WARNING)
    yield from _section("Checks", project.checks, unchecked)
    yield from _section("Copied files", project.copy, _note("None."))
    if project.env:
        yield from _section("Variables", list(project.env), _note(""))
    yield Passage(Style.HEADING, "Sandbox")
    if project.sandbox:
        yield _note("On, where the Account’s tool has one.")
    else:
        yield Passage(Style.NOTE, "Off.", Tone.WARNING)
    allowed = {
        "reach": project.allow_hosts,
        "write in": project.allow_write,
        "run": project.allow_commands,
    }
    yield from (
        _note(f"Agents may {verb}: {', '.join(names)}") for verb, names in allowed.items() if names
    )


def _section(title: str, lines: Sequence[str], otherwise: Passage) -> list[Passage]:
    body = Passage(Style.OUTPUT, "\n".join(lines)) if lines else otherwise
    return [Passage(Style.HEADING, title), body]


def _note(text: str) -> Passage:
    return Passage(Style.NOTE, text, Tone.MUTED)
