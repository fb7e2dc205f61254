"""Adding a Project, or changing one."""

from functools import partial

from msgspec import UNSET
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from owl_desktop.control.projects import (
    AddProject,
    EditProject,
    ProjectOptions,
    ProjectView,
    Suggestion,
    TryProject,
)
from owl_desktop.core.projects import PROJECT_OPTIONS, ProjectSection
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.inputs import Picker
from owl_desktop.gui.setup.option_form import OptionForm, changes_in, section_forms
from owl_desktop.gui.setup.repository_form import RepositoryForm
from owl_desktop.gui.setup.server_list import ServerList
from owl_desktop.gui.setup.trial_dialog import TrialDialog
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.form_dialog import FormDialog


class ProjectDialog(FormDialog):
    saved = Signal(object)  # a ProjectView

    def __init__(self, parent: QWidget, context: Context, project: ProjectView | None) -> None:
        super().__init__(parent, context, f"Edit {project.name}" if project else "Add a Project")
        self._project = project
        self.repository = RepositoryForm(context)
        self.repository.add_option("account")
        self.extras = OptionForm(context, PROJECT_OPTIONS)
        self._add_names()
        own = {ProjectSection.REPOSITORY: self.repository, ProjectSection.OPTIONS: self.extras}
        self._sections = section_forms(context, PROJECT_OPTIONS, own)
        self.show_forms(self._sections, height=560)
        about = "Fill the empty boxes from the repository’s lock and build files"
        self.suggest = Button("Suggest", self.repository.look, tip=about)
        about = "Run the setup and the checks in a fresh worktree"
        self.try_it = Button("Try it", self._try_soon, keys="Ctrl+T", tip=about)
        self.footer.insertWidget(0, self.suggest)
        self.footer.insertWidget(1, self.try_it)
        self.add_submit("Save" if project else "Add Project", self._save_soon)
        self.repository.recognised.connect(self._show_defaults)
        if project:
            self._fill(project)
        self._offer_servers()
        self.repository.recognised.connect(self._offer_servers)
        for picker in self.repository.findChildren(Picker):
            picker.currentIndexChanged.connect(self._offer_servers)
        self.repository.setFocus()

    def _offer_servers(self) -> None:
        for servers in self.findChildren(ServerList):
            servers.look(self.repository.value("account"), self.repository.folder.path())

    def _add_names(self) -> None:
        add = self.extras.add
        self.name = add("name", "Name", QLineEdit(placeholderText="The folder’s name"))
        base = QLineEdit(placeholderText="The repository’s main branch")
        self.base = add("base", "Base branch", base, "Jobs start from it, and are merged into it.")

    def _fill(self, project: ProjectView) -> None:
        self.repository.show_folder(project.path)
        self.name.setText(project.name)
        self.base.setText(project.base)
        for form in self._sections.values():
            form.fill(project)

    def _show_defaults(self, found: Suggestion) -> None:
        if self._project is None:
            self.name.setPlaceholderText(found.name)
            self.base.setPlaceholderText(found.base)

    def _options(self) -> ProjectOptions:
        return ProjectOptions(
            name=self.name.text().strip() or UNSET,
            path=self.repository.folder.path(),
            base=self.base.text().strip() or UNSET,
            **changes_in(self._sections.values()),
        )

    def _try_soon(self) -> None:
        self.turn_to(self.repository)
        self.repository.look(partial(self.attempt, self._try))

    def _try(self) -> None:
        name = self._project.name if self._project else None
        TrialDialog(self, self.context, TryProject(name, self._options())).open()

    def _save_soon(self) -> None:
        self.turn_to(self.repository)
        self.repository.look(partial(self.attempt, self._save))

    def _save(self) -> None:
        project, options = self._project, self._options()
        command = EditProject(project.name, options) if project else AddProject(options)
        self.send(command, self.saved.emit)
