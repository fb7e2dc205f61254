"""A checkout that is brought to one commit after another, and that the repository does not list."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from owl_desktop.git import submodules
from owl_desktop.git.repo import git_folder
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, GitError
from owl_desktop.git.worktree import Worktree, check_out
from owl_desktop.system.folders import delete_folder

UNBORN_BRANCH = "owl-checks"
# `git worktree add` copies these, which make a checkout sparse.
_INHERITED = ("info/sparse-checkout", "config.worktree")


class ReusedCheckout(Worktree):
    """Its git folder is beside it, so deleting both leaves no trace in the repository."""

    @cached_property
    def admin(self) -> Path:
        return self.private / "git"

    @property
    def _way_to_common(self) -> str:
        return self.repo.common.as_posix()

    def start_from(self, commit: str, *, keeping: Iterable[str]) -> bool:
        """Leaves only the commit's files, and what the patterns match. Says whether it kept any."""
        with suppress(GitError, OSError):
            self.return_to(commit)
            self._clean("-x", *(f"--exclude={pattern}" for pattern in keeping))
            return True
        self.remove()  # whatever ran in it has left it beyond git's mending
        self.return_to(commit)
        return False

    def return_to(self, commit: str) -> None:
        """Makes the tracked files the commit's, whatever was done to them or to the git folder."""
        self._renew_admin()
        self.git("update-ref", "--no-deref", "HEAD", commit)
        check_out(self.git.using({"core.splitIndex": "false"}), "reset", "--quiet", "--hard")
        self.settle()
        shutil.copy2(self.admin / "index", self.private / "index")
        submodules.check_out(self)

    def delete_untracked(self) -> None:
        """Ignored files stay."""
        self._clean()

    def _clean(self, *options: str) -> None:
        clean = ("clean", "--quiet", "-ffd", *options)
        self.git(*clean, seconds=LONG_DEADLINE_SECONDS)
        if submodules.declared(self.git):
            everywhere = ("submodule", "--quiet", "foreach", "--recursive", "git")
            self.git(*everywhere, *clean, seconds=LONG_DEADLINE_SECONDS)

    def _renew_admin(self) -> None:
        """The index is the one that Owl last wrote, so only the files that differ are written."""
        self.path.mkdir(parents=True, exist_ok=True)
        (self.admin / "info").mkdir(parents=True, exist_ok=True)
        for entry in [*self.admin.iterdir(), self.path / ".git"]:
            if entry.name != "modules":
                _delete(entry)
        for lock in self.admin.glob("modules/**/index.lock"):
            lock.unlink()
        (self.admin / "info").mkdir()
        users = git_folder(self.repo.path) or self.repo.common
        for name in _INHERITED:
            if (users / name).is_file():
                shutil.copyfile(users / name, self.admin / name)
        if (self.private / "index").exists():
            shutil.copy2(self.private / "index", self.admin / "index")
        self._register(UNBORN_BRANCH)
        self._equip()


def _delete(path: Path) -> None:
    if path.is_dir():
        delete_folder(path)
    elif os.path.lexists(path):
        path.unlink()
