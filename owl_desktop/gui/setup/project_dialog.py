"""Adding a Project, or changing one."""

from functools import partial

from msgspec import UNSET
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from owl_desktop.control.projects import (
    AddProject,
    EditProject,
    ProjectOptions,
    ProjectView,
    Suggestion,
    TryProject,
)
from owl_desktop.core.limits import MAX_PARALLEL
from owl_desktop.core.projects import Delivery
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.inputs import Counter, LinesEdit, Picker, VariablesEdit
from owl_desktop.gui.setup.repository_form import RepositoryForm
from owl_desktop.gui.setup.trial_dialog import TrialDialog
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.form_dialog import FormDialog

DELIVERIES: dict[str, str] = {Delivery.MERGE: "Merge", Delivery.PULL_REQUEST: "Open pull request"}


class ProjectDialog(FormDialog):
    saved = Signal(object)  # a ProjectView

    def __init__(self, parent: QWidget, context: Context, project: ProjectView | None) -> None:
        super().__init__(parent, context, f"Edit {project.name}" if project else "Add a Project")
        self._project = project
        self.repository = RepositoryForm(context)
        names = {account.name: account.name for account in context.link.snapshot.accounts()}
        self.account = self.repository.add("account", "Account", Picker(names))
        self.extras, self.confinement = Form(), Form()
        self._add_extras()
        self._add_confinement()
        self.show_forms(
            {"Repository": self.repository, "Options": self.extras, "Sandbox": self.confinement},
            height=560,
        )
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
        self.repository.setFocus()

    def _add_extras(self) -> None:
        add = self.extras.add
        self.name = add("name", "Name", QLineEdit(placeholderText="The folder’s name"))
        base = QLineEdit(placeholderText="The repository’s main branch")
        self.base = add("base", "Base branch", base, "Jobs start from it, and are merged into it.")
        self.delivery = add("delivery", "Review offers", Picker(DELIVERIES))
        self.max_parallel = add("max_parallel", "Runs at once", Counter(1, MAX_PARALLEL))
        about = "For its setup, Agents and checks. Stored as plain text."
        self.env = add("env", "Variables", VariablesEdit(), about)

    def _add_confinement(self) -> None:
        add = self.confinement.add
        about = "It blocks the network and local services, and writing outside the worktree."
        self.sandbox = add("sandbox", "", QCheckBox("Keep Agents in their tool’s sandbox"), about)
        self.sandbox.setChecked(True)
        hosts, about = LinesEdit("Such as: api.example.com"), "An Agent may reach these."
        self.allow_hosts = add("allow_hosts", "Hosts", hosts, about)
        folders, about = LinesEdit("Such as: ~/.cache/pip"), "An Agent may also write in these."
        self.allow_write = add("allow_write", "Folders", folders, about)
        commands, about = LinesEdit("Such as: docker compose"), "An Agent may always run these."
        self.allow_commands = add("allow_commands", "Commands", commands, about)

    def _fill(self, project: ProjectView) -> None:
        self.repository.fill(project)
        self.account.choose(project.account)
        self.name.setText(project.name)
        self.base.setText(project.base)
        self.delivery.choose(project.delivery)
        self.max_parallel.setValue(project.max_parallel)
        self.env.set_variables(project.env)
        self.sandbox.setChecked(project.sandbox)
        self.allow_hosts.set_lines(project.allow_hosts)
        self.allow_write.set_lines(project.allow_write)
        self.allow_commands.set_lines(project.allow_commands)

    def _show_defaults(self, found: Suggestion) -> None:
        if self._project is None:
            self.name.setPlaceholderText(found.name)
            self.base.setPlaceholderText(found.base)

    def _options(self) -> ProjectOptions:
        return self.repository.options(
            ProjectOptions(
                name=self.name.text().strip() or UNSET,
                account=self.account.value(),
                base=self.base.text().strip() or UNSET,
                delivery=Delivery(self.delivery.value()),
                max_parallel=self.max_parallel.value(),
                env=self.env.variables(),
                sandbox=self.sandbox.isChecked(),
                allow_hosts=self.allow_hosts.lines(),
                allow_write=self.allow_write.lines(),
                allow_commands=self.allow_commands.lines(),
            )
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
