"""Adds a Job for each task in a file, after showing what they would be."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QStackedWidget, QWidget
from shiboken6 import isValid

from owl_desktop.control.jobs import ImportedTask, ImportJobs, ImportView
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_IMPORT_BYTES
from owl_desktop.core.task_list import Task, TaskList, read_task_list
from owl_desktop.core.text import counted
from owl_desktop.gui.adding.pickers import project_chooser
from owl_desktop.gui.context import Context
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.drops import PathDrops
from owl_desktop.gui.widgets.feedback import EmptyState
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import holder, row
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.widgets.tables.model import Column
from owl_desktop.gui.widgets.tables.view import TableView

_COLUMNS = (Column("Task", 200, stretch=1), Column("Becomes", 150))
_FORMATS = (
    "A list or a plan in Markdown, Org, YAML or text, or a tracker's export as CSV or JSON. "
    "Tasks that are finished, or were added before, are left out."
)
_MOST_REMARKS = 3
_PREVIEW_HEIGHT = 260


class ImportDialog(Dialog):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent, "Import Jobs", width=680)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context = context
        self._tasks: tuple[Task, ...] = ()
        self._attempt = 0  # an answer to an earlier one is stale
        self.remedy = RemedyButton(context)
        self.footer.insertWidget(0, self.remedy)
        self._add_form()
        self._add_preview()
        self.submit = self.add_primary("Add Jobs", self._submit)
        PathDrops(self, self.read)
        self.file.setFocus()
        self._begin_again()

    def _add_form(self) -> None:
        self.form = Form()
        self.file = QLineEdit(placeholderText="The path of a file, such as ~/code/api/TODO.md")
        self.file.setAccessibleName("File")
        self.file.setAcceptDrops(False)
        self.file.textEdited.connect(self._forget_tasks)
        self.file.editingFinished.connect(self._read_typed)
        line = holder(row(self.file, Button("Choose…", self._choose, keys="Ctrl+O")))
        line.setFocusProxy(self.file)
        self.form.add("file", "File", line)
        self.project = project_chooser(self._context.link.snapshot)
        self.project.currentIndexChanged.connect(self._preview)
        self.manual = QCheckBox("Keep in the Backlog until I start them")
        choices = row(self.project, self.manual, gap=24)
        choices.setStretch(0, 1)
        self.form.add("project", "Project", holder(choices))
        self.body.addWidget(self.form)

    def _add_preview(self) -> None:
        self.empty = EmptyState("file", "Choose a file, or drop one here", _FORMATS)
        self.table = TableView[ImportedTask]("Tasks", _COLUMNS, lambda t: t.key, _describe, lines=1)
        self.left_out = Label(tone=Tone.MUTED, scale=SMALL, wrap=True)
        self._views = QStackedWidget()
        self._views.setMinimumHeight(_PREVIEW_HEIGHT)
        for widget in (self.empty, self.table):
            self._views.addWidget(widget)
        self.body.addWidget(self._views, 1)
        self.body.addWidget(self.left_out)
        self.left_out.hide()

    def read(self, path: Path) -> None:
        self.file.setText(str(path))
        self._forget_tasks()
        self._choose_project_holding(path)
        self.busy.start("Reading…")
        on_done, on_error = self._if_current(self._take_tasks), self._if_current(self._refuse_file)
        self._context.background.run(partial(_read_file, path), on_done, on_error)

    def _choose_project_holding(self, path: Path) -> None:
        for project in self._context.link.snapshot.projects():
            if path.is_relative_to(project.path):
                self.project.setCurrentIndex(max(self.project.findData(project.name), 0))

    def _read_typed(self) -> None:
        if self.file.isModified() and self.file.text().strip():
            typed = os.path.expanduser(self.file.text().strip())  # noqa: PTH111 (Path's can raise)
            self.read(Path(typed))

    def _choose(self) -> None:
        chooser = QFileDialog(self, "Import Jobs from")
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setFileMode(QFileDialog.FileMode.ExistingFile)
        chooser.fileSelected.connect(lambda name: self.read(Path(name)))
        chooser.open()

    def _forget_tasks(self) -> None:
        self._tasks = ()
        self.left_out.say("")
        self._begin_again()

    def _begin_again(self) -> None:
        self._attempt += 1
        self.busy.stop()
        self.form.clear_errors()
        self.remedy.set_remedy(None)
        self._show_tasks(())

    def _if_current(self, callback: Callable[[Any], object]) -> Callable[[Any], object]:
        attempt = self._attempt
        return lambda answer: isValid(self) and attempt == self._attempt and callback(answer)

    def _take_tasks(self, found: TaskList) -> None:
        self._tasks = found.tasks
        self.left_out.say("\n".join(found.remarks(_MOST_REMARKS)))
        self._preview()

    def _command(self, *, dry_run: bool) -> ImportJobs:
        project, manual = self.project.currentData(), self.manual.isChecked()
        return ImportJobs(tasks=self._tasks, project=project, manual=manual, dry_run=dry_run)

    def _preview(self) -> None:
        if self._tasks:
            self._begin_again()
            self.busy.start("Reading…")
            on_reply = self._if_current(lambda view: self._show_tasks(view.jobs))
            command = self._command(dry_run=True)
            self._context.link.send(command, on_reply, self._if_current(self._refuse))

    def _show_tasks(self, tasks: tuple[ImportedTask, ...]) -> None:
        self.busy.stop()
        self.table.set_items(tasks)
        self._views.setCurrentWidget(self.table if tasks else self.empty)
        new = sum(task.new for task in tasks)
        nothing = "Nothing new to add" if tasks else "Add Jobs"
        self.submit.set_label(f"Add {counted(new, 'Job')}" if new else nothing)
        self.submit.setEnabled(bool(new))

    def _submit(self) -> None:
        context, place = self._context, "Backlog" if self.manual.isChecked() else "queue"

        def on_added(view: ImportView) -> None:
            added = counted(sum(task.new for task in view.jobs), "Job")
            context.toast(f"Added {added} for {view.project} to the {place}.")
            if isValid(self):
                self.accept()

        def on_refusal(error: OwlError) -> None:
            (self._refuse if isValid(self) else context.link.refused.emit)(error)

        self.submit.setEnabled(False)
        self.busy.start("Adding…")
        context.link.send(self._command(dry_run=False), on_added, on_refusal)

    def _refuse_file(self, error: OwlError) -> None:
        self._refuse(OwlError(error.message, field="file"))

    def _refuse(self, error: OwlError) -> None:
        self._show_tasks(tuple(self.table.rows.items))
        self.form.show_error(error)
        self.remedy.set_remedy(error.remedy)


def _read_file(path: Path) -> TaskList:
    if not path.is_file():  # reading a pipe or a device might never end
        raise OwlError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    with path.open("rb") as file:
        return read_task_list(file.read(MAX_IMPORT_BYTES + 1), path.name)


def _describe(task: ImportedTask) -> list[Cell]:
    badge = Badge("A new Job", Tone.GOOD) if task.new else Badge(f"Already #{task.id}")
    return [Cell(task.title, tip=task.prompt), Cell(badges=(badge,))]
