"""Says that the user has edited the worktree, and offers to check and include the edits."""

from functools import partial

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.review import GetHandEdits
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import name_paths
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Banner


class HandEdits(Banner):
    def __init__(self, context: Context) -> None:
        include = Button("Check and include", tip="Commit them, and run the checks (Ctrl+Shift+R)")
        super().__init__("", Tone.WARNING, "edit", include)
        self._context = context
        self._job: JobDetail | None = None
        include.clicked.connect(self._include)
        self.hide()

    def set_job(self, job: JobDetail | None) -> None:
        self._job = job if job and job.worktree and Action.CHECK in job.actions else None
        if self._job is None:
            self.hide()
        self.look()

    def look(self) -> None:
        if job := self._job:
            show = partial(self._show, job)
            self._context.link.send(GetHandEdits(job.id), show, show)

    def _show(self, job: JobDetail, paths: tuple[str, ...] | OwlError) -> None:
        """An error is left to the diff, which meets it too."""
        if job is self._job and not isinstance(paths, OwlError):
            self.label.setText(f"Your edits are not in this diff yet: {name_paths(paths)}")
            self.setVisible(bool(paths))

    def _include(self) -> None:
        if self._job:
            job_actions.check(self._context, self._job.id)
