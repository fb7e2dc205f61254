"""Keeps a Job's form supplied from its Project: choices, completions and the warning."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

from owl_desktop.control.command import Query
from owl_desktop.control.kit import ListKit
from owl_desktop.control.writing import Choices, FindUnseen, ListChoices, Unseen
from owl_desktop.core.kit import Item
from owl_desktop.core.prompt_paths import paths_in
from owl_desktop.core.text import first_line
from owl_desktop.gui.adding.dialog import JobDialog
from owl_desktop.gui.context import Context

_Reply = TypeVar("_Reply")
_TYPING_PAUSE_MS = 400
_MOST_JOBS_OFFERED = 100


class Assistance(QObject):
    def __init__(self, context: Context, dialog: JobDialog, job_id: int | None) -> None:
        super().__init__(dialog)
        self._link, self._dialog, self._job_id = context.link, dialog, job_id
        self._asked: dict[type, object] = {}  # the last query of each kind, with its facts
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.refresh)
        dialog.edited.connect(self._pause.start)
        dialog.project.currentIndexChanged.connect(self.refresh)
        dialog.activated.connect(self._look_again)
        context.link.changed.connect(self._follow_changes)
        self.refresh()

    def _follow_changes(self) -> None:
        if not self._pause.isActive():
            self._pause.start()

    def _look_again(self) -> None:
        """The user may have been away to commit the file."""
        self._asked.clear()
        self.refresh()

    def refresh(self) -> None:
        dialog, snapshot = self._dialog, self._link.snapshot
        texts = dialog.texts()
        project = next((p for p in snapshot.projects() if p.name == texts["project"]), None)
        if project is None:
            return
        dialog.prompt.project = project
        account = next(each for each in snapshot.accounts() if each.name == project.account)
        for field, blank in (
            ("model", account.model),
            ("effort", account.effort),
            ("base", project.base),
        ):
            dialog.pickers[field].line.setPlaceholderText(blank or "The tool's own")
        self._offer_jobs(project.name)
        base = texts["base"].strip() or None
        self._ask(ListChoices(project.name, base), project, self._show_choices, Choices())
        self._ask(ListKit(project.name), project, self._show_commands, ())
        comes_along = dialog.changes and dialog.changes.isChecked()
        paths = () if comes_along else tuple(paths_in(texts["prompt"], dialog.attached.files()))
        self._ask(FindUnseen(project.name, paths, base), project, dialog.show_unseen, Unseen())

    def _ask(
        self, query: Query[_Reply], facts: object, show: Callable[[_Reply], object], blank: _Reply
    ) -> None:
        """A refusal shows `blank`: sending the form says what is wrong."""
        question = query, facts

        def take(reply: _Reply) -> None:
            if isValid(self) and self._asked.get(type(query)) == question:
                show(reply)

        if self._asked.get(type(query)) != question:
            self._asked[type(query)] = question
            self._link.send(query, take, lambda _error: take(blank))

    def _show_choices(self, choices: Choices) -> None:
        pickers = self._dialog.pickers
        self._dialog.prompt.offer_files(choices.files)
        pickers["model"].offer(choices.models)
        pickers["effort"].offer(choices.efforts)
        pickers["base"].offer(choices.branches)

    def _show_commands(self, kit: tuple[Item, ...]) -> None:
        commands = {each.name: each.about for each in kit if each.can_be_called}
        self._dialog.prompt.offer_commands(commands)

    def _offer_jobs(self, project: str) -> None:
        world = self._link.snapshot.world
        ids = {each.id for each in world.projects.values() if each.name == project}
        others = (
            job for job in world.jobs.values() if job.project_id in ids and job.id != self._job_id
        )
        newest = sorted(others, key=lambda job: -job.id)[:_MOST_JOBS_OFFERED]
        self._dialog.pickers["after"].offer(
            f"#{job.id} {first_line(job.title, 60)}" for job in newest
        )
