"""Finds the user's own conversations."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from owl_desktop.agents.conversations.archive import Archive
from owl_desktop.agents.conversations.registry import ARCHIVES, require_archive
from owl_desktop.agents.files import tool_folder
from owl_desktop.control.conversations import LAST
from owl_desktop.core.accounts import Account
from owl_desktop.core.conversations.records import Conversation
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Project
from owl_desktop.core.text import first_line, printable
from owl_desktop.git.repo import Repo
from owl_desktop.runs.conversations.uncommitted import checkout_at
from owl_desktop.runs.identities import Identities
from owl_desktop.runs.tools import open_repo
from owl_desktop.system import environment
from owl_desktop.system.encoding import path_on_disk
from owl_desktop.system.paths import Paths

_FIELD = "conversation"
_MOST_FILES_OPENED = 2_000
_SHORTEST_ID_CHARS = 4


class Found(NamedTuple):
    conversation: Conversation
    file: Path
    title: str
    cwd: str
    at: float  # when it last changed


@dataclass(frozen=True)
class Finder:
    paths: Paths
    project: Project
    account: Account
    cwd: str | None
    tool_folders: dict[str, str]
    cancelled: Callable[[], bool]

    def checkout(self) -> Repo:
        return checkout_at(open_repo(self.project, self.cancelled), path_on_disk(self.cwd or ""))

    def recent(self, most: int) -> list[Found]:
        """Those that were begun in the checkout, newest first."""
        archive, top = require_archive(self.account.driver, _FIELD), self.checkout().path.resolve()
        files = islice(self._files(archive), _MOST_FILES_OPENED)
        here = (each for each in files if self._is_in(archive.cwd_of(each[2]), top))
        return list(islice(filter(None, (_found(archive, *each) for each in here)), most))

    def named(self, text: str) -> Found:
        archive, name = require_archive(self.account.driver, _FIELD), text.strip().lower()
        if name == LAST:
            if found := self.recent(1):
                return found[0]
            message = f"You have no conversation with {archive.title} in {self.checkout().path}."
            raise OwlError(message, field=_FIELD)
        if len(name) < _SHORTEST_ID_CHARS:
            message = (
                f"Give a conversation's id, at least its first {_SHORTEST_ID_CHARS} characters"
            )
            raise OwlError(f"{message}, or “{LAST}”.", field=_FIELD)
        matches = self._matching(archive, name)
        if len({archive.id_of(file) for _, _, file in matches}) > 1:
            message = f"Several conversations begin with “{name}”. Give more of the id."
            raise OwlError(message, field=_FIELD)
        if not matches:
            raise self._unknown(archive, name)
        if one := _found(archive, *matches[0]):
            return one
        raise OwlError(f"{matches[0][2]} holds no message of yours to carry on.", field=_FIELD)

    def _unknown(self, archive: Archive, name: str) -> OwlError:
        for other in ARCHIVES:
            if self._matching(other, name):
                return OwlError(
                    f"That conversation is with {other.title}, but {self.project.name} uses "
                    f"{archive.title}. Give the Project an Account for {other.title}.",
                    field=_FIELD,
                )
        message = f"{archive.title} has no conversation “{first_line(name, 60)}”."
        return OwlError(f"{message} “owl conversations” lists yours.", field=_FIELD)

    def _matching(self, archive: Archive, name: str) -> list[tuple[float, Path, Path]]:
        return [each for each in self._files(archive) if archive.id_of(each[2]).startswith(name)]

    def _is_in(self, cwd: str, top: Path) -> bool:
        """A checkout of the home folder would hold Owl's own worktrees too."""
        with suppress(OSError, ValueError, RuntimeError):
            folder = Path(cwd).resolve()
            is_owls = folder.is_relative_to(self.paths.worktrees.resolve())
            return bool(cwd) and folder.is_relative_to(top) and not is_owls
        return False

    def _files(self, archive: Archive) -> list[tuple[float, Path, Path]]:
        """When each last changed, its tool's folder and its file. Newest first."""
        return sorted(self._unsorted(archive), reverse=True)

    def _unsorted(self, archive: Archive) -> Iterator[tuple[float, Path, Path]]:
        own = environment.allowed()
        folders = {tool_folder(env, archive.driver) for env in (own, own | self.tool_folders)}
        if archive.driver == self.account.driver:
            identity = Identities(self.paths).without_secret(self.account)
            folders.add(archive.folder_of(identity, self.project.env))
        for folder in folders:
            for file in archive.files(folder):
                with suppress(OSError):
                    yield file.stat().st_mtime, folder, file


def _found(archive: Archive, at: float, folder: Path, file: Path) -> Found | None:
    """`None` if the user never said anything in it."""
    conversation = Conversation(driver=archive.driver, id=archive.id_of(file), folder=str(folder))
    title = first_line(archive.title_of(file), 120)
    cwd = printable(archive.cwd_of(file))
    return Found(conversation, file, title, cwd, at) if title else None
