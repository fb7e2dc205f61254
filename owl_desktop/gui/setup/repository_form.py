"""A repository and its commands, which are suggested from its lock and build files."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal

from owl_desktop.control.projects import Suggestion, SuggestProject
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import PROJECT_OPTIONS, ProjectSection
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.inputs import FolderEdit
from owl_desktop.gui.setup.option_form import OptionForm

_LOOK_AFTER_MS = 500
_SUGGESTED = ("folder", "setup", "checks", "copy")
_ABOUT_FOLDER = "Owl works in worktrees of its own, and leaves this checkout alone."


class RepositoryForm(OptionForm):
    """A suggestion never replaces what the user typed, and is never used before it is on show."""

    recognised = Signal(object)  # a Suggestion

    def __init__(self, context: Context) -> None:
        super().__init__(context, PROJECT_OPTIONS)
        self._known_path = self._asked_path = ""
        self._reports_errors = False
        self._suggested: dict[str, object] = {}
        self._then: Callable[[], object] | None = None
        self.folder = self.add("path", "Folder", FolderEdit("Folder"), _ABOUT_FOLDER)
        self.add_section(ProjectSection.REPOSITORY, but="account")
        self._pause = QTimer(self, singleShot=True, interval=_LOOK_AFTER_MS)
        self._pause.timeout.connect(self._ask)
        self.folder.line.textEdited.connect(self._look_soon)
        self.folder.browsed.connect(self.look)
        self.setFocusProxy(self.folder)

    def show_folder(self, path: str) -> None:
        """For a folder that is known to be a repository."""
        self.folder.line.setText(path)
        self._known_path = path

    def look(self, then: Callable[[], object] | None = None) -> None:
        """Calls `then` if the folder is a repository, unless there are new suggestions to read."""
        self._pause.stop()
        self.clear_errors()
        path = self.folder.path()
        if not path:
            self.show_error(OwlError("Say which folder holds the repository.", field="path"))
        elif then and path == self._known_path:
            then()
        else:
            self._then, self._reports_errors = then, True
            self._ask()

    def _look_soon(self) -> None:
        self._then, self._reports_errors = None, False  # half a path is no mistake
        self.clear_errors()
        self._pause.start()

    def _ask(self) -> None:
        if self.folder.path() and not self._asked_path:
            self._asked_path = self.folder.path()
            self.set_hint("path", "Reading the repository…")
            question = SuggestProject(self._asked_path, self._typed_start())
            self._context.link.send(question, self._answer, self._answer)

    def _typed_start(self) -> str | None:
        """The folder to start in, unless it is empty or is only Owl's last suggestion."""
        typed = self.value("folder")
        return typed if typed and typed != self._suggested.get("folder") else None

    def _answer(self, answer: Suggestion | OwlError) -> None:
        path, self._asked_path = self._asked_path, ""
        self.set_hint("path", _ABOUT_FOLDER)
        if path != self.folder.path():
            self._ask()
        elif isinstance(answer, Suggestion):
            self._take(path, answer)
        elif self._reports_errors:
            field = "folder" if answer.field == "folder" else "path"
            self.show_error(OwlError(answer.message, field=field))

    def _take(self, path: str, found: Suggestion) -> None:
        self._known_path, then, self._then = path, self._then, None
        has_news = self._suggest(found)
        self.set_hint("path", _verdict(found))
        self.recognised.emit(found)
        if then and not has_news:
            then()

    def _suggest(self, found: Suggestion) -> bool:
        has_news = False
        for field in _SUGGESTED:
            value, typed = getattr(found, field), self.value(field)
            if typed in ((), "", self._suggested.get(field)) and typed != value:
                self.set_value(field, value)
                self._suggested[field] = value
                has_news = has_news or bool(value)
        return has_news


def _verdict(found: Suggestion) -> str:
    start = f"Found {found.name}, based on {found.base}."
    if found.setup or found.checks:
        return f"{start} Its files suggest the commands below: please read them."
    return f"{start} Its files suggest no commands."
