"""What every page is given: the line to the Scheduler, and ways to ask things of the window."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from owl_desktop.core.evidence.findings import Code
from owl_desktop.gui.background import Background
from owl_desktop.gui.drafts import Drafts
from owl_desktop.gui.widgets.repeat_guard import RepeatGuard
from owl_desktop.service.link import Link
from owl_desktop.system.paths import Paths

_REPLIES = "replies"


class PageName(StrEnum):
    QUEUE = "Queue"
    REVIEW = "Review"
    NEEDS_YOU = "Needs you"
    HISTORY = "History"
    ACCOUNTS = "Accounts"
    PROJECTS = "Projects"
    SIMULATOR = "Simulator"
    SETTINGS = "Settings"


class Context(QObject):
    """A command that is sent without `on_error` has its refusal shown in a toast."""

    job_requested = Signal(int, object, object)
    page_requested = Signal(object)
    help_requested = Signal(int)
    reply_typed = Signal()
    new_job_requested = Signal(str, str)
    edit_requested = Signal(int)
    setting_requested = Signal(str)
    new_project_requested = Signal()
    import_requested = Signal(object)
    good_night_requested = Signal()
    toast_requested = Signal(str, object)
    decision_begun = Signal()  # so that Ctrl+Z cannot undo the one before while this one goes on

    def __init__(self, link: Link, paths: Paths) -> None:
        super().__init__()
        self.link = link
        self.paths = paths
        self.background = Background()
        self.drafts = Drafts(paths.data / "typed.json")
        self.drafts.load(self._take_up_replies)
        self.is_side_by_side = False  # the diff's layout, which outlasts the pages
        self.retries = RepeatGuard(self)  # shared, since each Job's card has its own button
        self.ticks: dict[int, bool] = {}  # by Job, those on Review that the user has changed
        self.unsent_replies: dict[int, str] = {}  # by the id of the stuck Job
        self.unsent_files: dict[int, tuple[str, ...]] = {}  # attached to those

    def open_job(self, job_id: int, order: Sequence[int] = (), focus: Code | None = None) -> None:
        """Opens the Reading screen at the evidence `focus`. A decision moves on along `order`."""
        self.job_requested.emit(job_id, tuple(order), focus)

    def help_job(self, job_id: int) -> None:
        """Shows why the Job is stuck, with the keyboard in the box for the reply."""
        self.help_requested.emit(job_id)

    def keep_reply(self, job_id: int, text: str) -> None:
        self.unsent_replies[job_id] = text
        unsent = {str(job): text for job, text in self.unsent_replies.items() if text}
        self.drafts.keep(_REPLIES, unsent)
        self.reply_typed.emit()

    def _take_up_replies(self) -> None:
        for job, text in self.drafts.forms.get(_REPLIES, {}).items():
            if job.isdecimal():
                self.unsent_replies.setdefault(int(job), text)
        self.reply_typed.emit()

    def go_to(self, page: PageName) -> None:
        self.page_requested.emit(page)

    def new_job(self, prompt: str = "", project: str = "") -> None:
        self.new_job_requested.emit(prompt, project)

    def edit_job(self, job_id: int) -> None:
        self.edit_requested.emit(job_id)

    def open_setting(self, key: str) -> None:
        self.setting_requested.emit(key)

    def new_project(self) -> None:
        self.new_project_requested.emit()

    def import_jobs(self, path: Path | None = None) -> None:
        """With no `path`, asks for a file."""
        self.import_requested.emit(path)

    def good_night(self) -> None:
        self.good_night_requested.emit()

    def toast(self, text: str, undo: Callable[[], object] | None = None) -> None:
        self.toast_requested.emit(text, undo)
