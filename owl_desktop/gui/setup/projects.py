"""The Projects page: the list on the left, and the selected Project on the right."""

from owl_desktop.control.projects import ProjectView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.text import joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.account_dialog import AccountDialog
from owl_desktop.gui.setup.project_dialog import ProjectDialog
from owl_desktop.gui.setup.project_pane import ProjectPane
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.split_page import SplitPage
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView


class ProjectsPage(SplitPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Projects")
        self.projects: TableView[ProjectView] = TableView(
            "Projects", [Column("Project", stretch=1)], lambda project: project.name, _describe
        )
        self.pane = ProjectPane(context)
        self.empty = EmptyState(
            "folder",
            "No Projects yet",
            "A Project is a git repository that Owl may work in, with the checks that its work "
            "must pass. Add one here, or drop its folder on this window.",
            Button("Add Project", self.add_folder, kind="primary"),
        )
        self.add = Button("Add Project", self.add_folder, keys="Ctrl+Shift+N")
        self.header.addWidget(self.add)
        self.subtitle.setText("Drop a folder on the window to add it.")
        self.lay_out(self.projects, self.pane, self.empty)
        self.projects.selection_changed.connect(self._show_selected)
        self.projects.opened.connect(self._edit)
        self.pane.edit_requested.connect(self._edit)
        self.refresh(context.link.snapshot)  # so that a page that is built ahead has its facts

    def add_folder(self, path: str = "") -> None:
        if not self.context.link.snapshot.accounts():
            self._add_account_first(path)
            return
        dialog = self._open_form(None)
        if path:
            dialog.repository.folder.line.setText(path)
            dialog.repository.look()

    def refresh(self, snapshot: Snapshot) -> None:
        self.show_items(snapshot.projects())
        self._show_selected()

    def _add_account_first(self, path: str) -> None:
        dialog = AccountDialog(self, self.context, lambda _account: self.add_folder(path))
        dialog.heading.setText("A Project needs an Account, so add one first")
        dialog.open()

    def _open_form(self, project: ProjectView | None) -> ProjectDialog:
        dialog = ProjectDialog(self, self.context, project)
        dialog.saved.connect(self._select)
        dialog.open()
        return dialog

    def _select(self, project: ProjectView) -> None:
        self.projects.select(project.name)

    def _edit(self) -> None:
        if project := self.projects.current():
            self._open_form(project)

    def _show_selected(self) -> None:
        if project := self.projects.current():
            self.pane.show_project(project)


def _describe(project: ProjectView) -> list[Cell]:
    icon, tone = ("warning", Tone.DANGER) if project.problem else ("folder", Tone.MUTED)
    facts = joined(project.problem and "Cannot work", project.account, project.base)
    badges = (Badge("Focus", Tone.ACCENT),) if project.focus else ()
    return [Cell(project.name, facts, badges, bold=True, icon=icon, icon_tone=tone)]
