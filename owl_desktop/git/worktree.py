"""A worktree of Owl's own. Each step can be repeated after a kill at any point."""

import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from owl_desktop.git.repo import HEADS, Repo, UnfitError, git_folder, linked_path
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git, GitError
from owl_desktop.git.status import Status, read_status
from owl_desktop.system.folders import delete_folder

_OPERATIONS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick",
}
_DAMAGED_INDEX = re.compile("index file (corrupt|smaller than expected)")
_LFS = re.compile("git-lfs|filter lfs")
_LFS_ADVICE = (
    "Git LFS could not provide this repository's files. "
    "Install git-lfs and run “git lfs fetch”, then retry the Job.\n"
)
_PENDING = ("MERGE_HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash")


class Worktree:
    def __init__(self, repo: Repo, path: Path) -> None:
        self.repo = repo
        self.path = path
        self.private = private_folder(path)
        self._incomplete = self.private / "incomplete"
        self._excludes = self.private / "excludes"

    @property
    def git(self) -> Git:
        git = self.repo.git.at(self.path)
        if self._excludes.exists():
            return git.using({"core.excludesFile": str(self._excludes)})
        return git

    @property
    def committer(self) -> Git:
        return self.git.using(self.repo.missing_identity)

    @cached_property
    def admin(self) -> Path:
        """Its own folder within the repository's git folder."""
        return self._registration() or self._unused_registration()

    @property
    def exists(self) -> bool:
        return self.path.is_dir() and any(self.path.iterdir()) and not self._incomplete.exists()

    def create(self, start: str, *, detached: bool = False) -> None:
        """Checks out a branch, or else a commit, in place of whatever remains of an earlier one."""
        self.remove()
        self.private.mkdir(parents=True)
        self._incomplete.touch()
        options = ["--detach"] if detached else []
        add = ("worktree", "add", "--quiet", *options, "--", str(self.path), start)
        answer = self.repo.git.attempt(*add, seconds=LONG_DEADLINE_SECONDS)
        if answer.status:
            error = self.repo.git.failure("worktree add", answer)
            raise UnfitError(_LFS_ADVICE + error.message) if _LFS.search(answer.error) else error
        self.settle()
        self._incomplete.unlink()

    def settle(self) -> None:
        """Has git trust the files that it has just checked out.

        One that was committed against today's line-end or LFS attributes looks changed whenever
        git reads it, which git does if the file is no older, in whole seconds, than the index.
        """
        if not (self.path / ".gitattributes").exists():
            return
        look = ("diff-files", "-z", "--name-only", "--ignore-submodules")
        if paths := self.git(*look, seconds=LONG_DEADLINE_SECONDS):
            again = ("checkout-index", "--force", "--index", "-z", "--stdin")
            self.git(*again, stdin=paths, seconds=LONG_DEADLINE_SECONDS)
            time.sleep(1.1)
            (self.admin / "index").touch()

    def remove(self) -> None:
        doomed = self.private / "removed"
        delete_folder(doomed)
        if self.path.exists():  # moved aside first, so that half of it is never taken for work
            self.private.mkdir(exist_ok=True)
            self.path.rename(doomed)
        self.unregister()
        delete_folder(self.private)

    def unregister(self) -> None:
        """Unlike `git worktree prune`, this leaves the user's absent worktrees registered."""
        if registration := self._registration():
            delete_folder(registration)
        self.__dict__.pop("admin", None)

    @property
    def is_registered(self) -> bool:
        return (self.admin / "HEAD").exists()

    def repair(self, branch: str) -> None:
        """Mends the ties to the repository, and clears the locks that killed processes left."""
        self.private.mkdir(parents=True, exist_ok=True)
        link = self.path / ".git"
        if link.is_dir():  # `git init` was run over it; the files are what matters
            delete_folder(link)
        head = self.admin / "HEAD"
        if head.exists() and not head.stat().st_size:  # as a power cut leaves it
            head.unlink()
        if git_folder(self.path) != self.admin:
            self._register(branch)
        for lock in self.admin.glob("*.lock"):
            lock.unlink(missing_ok=True)
        if not (self.admin / "index").exists():
            self._rebuild_index()

    def _rebuild_index(self) -> None:
        (self.admin / "index").unlink(missing_ok=True)
        self.git("reset", "--quiet", seconds=LONG_DEADLINE_SECONDS)

    def _register(self, branch: str) -> None:
        self.admin.mkdir(parents=True, exist_ok=True)
        (self.admin / "commondir").write_bytes(b"../..\n")
        (self.admin / "gitdir").write_bytes(os.fsencode(f"{(self.path / '.git').as_posix()}\n"))
        if not (self.admin / "HEAD").exists():
            (self.admin / "HEAD").write_bytes(os.fsencode(f"ref: {HEADS}{branch}\n"))
        (self.path / ".git").unlink(missing_ok=True)
        (self.path / ".git").write_bytes(os.fsencode(f"gitdir: {self.admin.as_posix()}\n"))

    def _registration(self) -> Path | None:
        link = self.path.resolve() / ".git"
        registrations = self.repo.common / "worktrees"
        # Git names a registration after the folder, adding a number if that name is taken.
        for name in os.listdir(registrations) if registrations.is_dir() else ():  # noqa: PTH208
            if name.startswith(self.path.name):
                with suppress(OSError):
                    if linked_path(registrations / name / "gitdir") == link:
                        return registrations / name
        return None

    def _unused_registration(self) -> Path:
        name = self.path.name
        while (self.repo.common / "worktrees" / name).exists():
            name += "1"
        return self.repo.common / "worktrees" / name

    def written_by_commits(self) -> tuple[Path, ...]:
        """The git folders that a sandbox must open. Settings and hooks are not among them."""
        shared = ("objects", "refs", "logs", "reftable", "lfs")
        folders = [self.repo.common / name for name in shared]
        return self.admin, *(folder for folder in folders if folder.is_dir())

    def status(self) -> Status:
        try:
            return read_status(self.git)
        except GitError as error:
            if not _DAMAGED_INDEX.search(error.output):
                raise
        self._rebuild_index()
        return read_status(self.git)

    @property
    def operation(self) -> str | None:
        """The rebase, merge or the like that is unfinished."""
        return next(
            (verb for name, verb in _OPERATIONS.items() if (self.admin / name).exists()), None
        )

    def forget_last_pick(self) -> None:
        """Codex's sandbox keeps git from deleting this mark when a rebase has finished."""
        if self.operation == "cherry-pick":
            (self.admin / "CHERRY_PICK_HEAD").unlink(missing_ok=True)

    def pending_commits(self) -> list[str]:
        """Those that an unfinished operation holds: what it merges, and what it has stashed."""
        files = [self.admin / name for name in _PENDING]
        return [commit for file in files if file.is_file() for commit in file.read_text().split()]

    def attach(self, branch: str) -> None:
        """Forgets what was unfinished and returns to the branch, leaving every file as it is."""
        for name in _OPERATIONS:
            if (self.admin / name).is_dir():
                delete_folder(self.admin / name)
        (self.admin / "MERGE_AUTOSTASH").unlink(missing_ok=True)  # else it joins the user's stash
        self.git("symbolic-ref", "HEAD", HEADS + branch)

    def reset(self, branch: str, commit: str) -> None:
        """Puts the branch and every file back as they were at `commit`, but for ignored ones."""
        self.attach(branch)
        self.git("reset", "--quiet", "--hard", commit, seconds=LONG_DEADLINE_SECONDS)
        self.git("clean", "--quiet", "-ffd", seconds=LONG_DEADLINE_SECONDS)
        self.settle()

    def exclude(self, paths: Iterable[str]) -> None:
        """Has Owl's git ignore these, besides what the user's does."""
        self._excludes.write_bytes(self.excludes(paths))

    def excludes(self, paths: Iterable[str]) -> bytes:
        """An excludes file. It replaces the user's global one, so it starts with that."""
        home = self.repo.git.env.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        usual = self.repo.path_setting("core.excludesfile", self.path) or Path(home, "git/ignore")
        inherited = usual.read_bytes() if usual.is_file() else b""
        return inherited + os.fsencode("".join(f"\n/{literal(path)}" for path in paths) + "\n")


def literal(path: str) -> str:
    """The pattern, in git's glob syntax, that matches this path."""
    return re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?")


def private_folder(worktree: Path) -> Path:
    """Holds Owl's notes on a worktree: beside it, out of the reach of a sandboxed Agent."""
    return worktree.with_name(f"{worktree.name}.owl")
