"""One Project: how its Jobs run, what adds them, and what can be done with it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.control.command import Command, Done
from owl_desktop.control.projects import (
    ClearFocus,
    GetDiskUse,
    ProjectView,
    RemoveProject,
    SetFocus,
    TryProject,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.work import DiskUse
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.setup.automation_tabs import RoutinesTab, RulesTab
from owl_desktop.gui.setup.project_facts import project_facts
from owl_desktop.gui.setup.trial_dialog import TrialDialog
from owl_desktop.gui.theme import HEADING, SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import MARGIN, STRETCH, Divider, column, holder, row, scrolling
from owl_desktop.gui.widgets.tabs import Tabs


class ProjectPane(QWidget):
    edit_requested = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._project: ProjectView | None = None
        self._is_measuring = False
        self.title = ElidedLabel(scale=HEADING, bold=True)
        self.facts = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.disk = Label(tone=Tone.MUTED, scale=SMALL, wrap=True)
        self.remedy = RemedyButton(context)
        self.problem = Banner("", Tone.DANGER, "alert", self.remedy)
        self.overview = scrolling(QWidget())
        self.overview.setAccessibleName("How its Jobs run")
        self.overview.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.automation: dict[type[RoutinesTab | RulesTab], RoutinesTab | RulesTab] = {}
        routines, rules = (partial(self._build_tab, kind) for kind in (RoutinesTab, RulesTab))
        tabs = {"Routines": routines, "Rules": rules}
        self.tabs = Tabs("The Project", {"Overview": self.overview, **tabs})
        content = column(
            column(self.title, self.facts, self.disk, gap=6), self.problem, self.tabs, gap=10
        )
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

    def _build_tab(self, kind: type[RoutinesTab | RulesTab]) -> QWidget:
        self.automation[kind] = tab = kind(self._context)
        tab.show_project(self._name)
        return tab

    def show_project(self, project: ProjectView) -> None:
        if project == self._project:
            return
        is_another, self._project = project.name != self._name, project
        if is_another and self.isVisible():
            self._measure_disk()
        self.title.setText(project.name)
        self.facts.setText(project.path)
        self.problem.set(project.problem or "", Tone.DANGER, "alert")
        self.problem.setVisible(project.problem is not None)
        self.remedy.set_remedy(project.remedy)
        self.overview.setWidget(facts := project_facts(project))
        facts.setAutoFillBackground(False)
        for tab in self.automation.values():
            tab.show_project(project.name)
        if project.focus:
            self.focus.set_label("Clear Focus", "Put its Jobs back in their usual order")
        else:
            self.focus.set_label("Focus", "Start its Jobs ahead of older ones")

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._measure_disk()

    def _measure_disk(self) -> None:
        """One measurement at a time, since it visits every file."""
        name = self._name

        def show(use: DiskUse | OwlError) -> None:
            self._is_measuring = False
            if name != self._name:
                self._measure_disk()
            else:
                self.disk.setText(use.message if isinstance(use, OwlError) else use.describe())

        self.disk.setText("Measuring the disk that Owl uses…")
        if name and not self._is_measuring:
            self._is_measuring = True
            self._context.link.send(GetDiskUse(name), show, show)

    @property
    def _name(self) -> str:
        return self._project.name if self._project else ""

    def _send(self, command: Command[Done]) -> None:
        self._context.link.send(command, lambda done: self._context.toast(done.message))

    def _toggle_focus(self) -> None:
        has_focus = self._project is not None and self._project.focus
        self._send(ClearFocus(self._name) if has_focus else SetFocus(self._name))

    def _try(self) -> None:
        TrialDialog(self, self._context, TryProject(self._name)).open()

    def _new_job(self) -> None:
        self._context.new_job(project=self._name)

    def _remove(self) -> None:
        name = self._name
        text = "Its routines and rules go too. The repository and its finished Jobs stay."
        confirm(self, f"Remove {name}?", text, "Remove", partial(self._send, RemoveProject(name)))
