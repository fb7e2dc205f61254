"""A worktree of Owl's own. Each step can be repeated after a kill at any point."""

import os
import re
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from owl_desktop.git import filter_keys
from owl_desktop.git.config_files import config_text
from owl_desktop.git.repo import HEADS, Repo, UnfitError, git_folder, linked_path
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git, GitError
from owl_desktop.git.status import Status, read_status
from owl_desktop.system.folders import delete_folder

# Git has no command that reports these folders. The refs are files only in some repositories.
_OPERATION_FOLDERS = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "sequencer": "cherry-pick",
}
_OPERATION_REFS = {
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
CONFLICT_MARKER = "^(<{7}|>{7}) "
_DAMAGED_INDEX = re.compile("index file (corrupt|smaller than expected)")
_LFS = re.compile("git-lfs|filter lfs")
_LFS_ADVICE = (
    "Git LFS could not provide this repository's files. "
    "Install git-lfs and run “git lfs fetch”, then retry the Job.\n"
)
_AUTOSTASHES = ("rebase-merge/autostash", "rebase-apply/autostash")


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
        keys_first = filter_keys.may_need_keys(self.repo)
        options += ["--no-checkout"] if keys_first else []
        check_out(
            self.repo.git, "worktree", "add", "--quiet", *options, "--", str(self.path), start
        )
        self._equip()
        if keys_first:
            check_out(self.git, "reset", "--quiet", "--hard")
        self.settle()
        self._incomplete.unlink()

    def _equip(self) -> None:
        """Gives the worktree what the user's checkout has and git does not pass on."""
        if filter_keys.may_need_keys(self.repo):
            filter_keys.copy_keys(self.repo, self.admin)
        # With this extension, a shared core.worktree would send git to the user's checkout.
        if b"worktreeconfig" in (self.repo.common / "config").read_bytes().lower():
            file = self.admin / "config.worktree"
            own = config_text([("core.bare", "false"), ("core.worktree", self.path.as_posix())])
            held = file.read_bytes() if file.exists() else b""
            if own not in held:
                file.write_bytes(held + b"\n" + own)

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
        head = self.admin / "HEAD"
        if head.exists() and not head.stat().st_size:  # as a power cut leaves it
            head.unlink()
        for lock in (*self.admin.glob("*.lock"), *self.admin.glob("reftable/*.lock")):
            lock.unlink(missing_ok=True)
        if git_folder(self.path) != self.admin or not self._leads_to_common():
            self._register(branch)
        self._equip()
        if not (self.admin / "index").exists():
            self._rebuild_index()

    def _leads_to_common(self) -> bool:
        """Git takes its settings from wherever that link leads, and an Agent can write it."""
        link = self.admin / "commondir"
        return link.is_file() and linked_path(link) == self.repo.common.resolve()

    def _rebuild_index(self) -> None:
        (self.admin / "index").unlink(missing_ok=True)
        self.git("reset", "--quiet", seconds=LONG_DEADLINE_SECONDS)

    @property
    def _way_to_common(self) -> str:
        return "../.."

    def _register(self, branch: str) -> None:
        self.admin.mkdir(parents=True, exist_ok=True)
        (self.admin / "commondir").unlink(missing_ok=True)
        (self.admin / "commondir").write_bytes(os.fsencode(f"{self._way_to_common}\n"))
        (self.admin / "gitdir").write_bytes(os.fsencode(f"{(self.path / '.git').as_posix()}\n"))
        is_new = not (self.admin / "HEAD").exists()
        in_reftable = self.repo.config.get("extensions.refstorage") == "reftable"
        if is_new:
            head = ".invalid" if in_reftable else branch  # a reftable's HEAD file is only a mark
            (self.admin / "HEAD").write_bytes(os.fsencode(f"ref: {HEADS}{head}\n"))
        (self.path / ".git").unlink(missing_ok=True)
        (self.path / ".git").write_bytes(os.fsencode(f"gitdir: {self.admin.as_posix()}\n"))
        if is_new and in_reftable:
            (self.admin / "reftable").mkdir(exist_ok=True)
            self.git("symbolic-ref", "HEAD", HEADS + branch)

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
        verbs = [_OPERATION_REFS[name] for name in self._marks(*_OPERATION_REFS)]
        verbs += [verb for name, verb in _OPERATION_FOLDERS.items() if (self.admin / name).is_dir()]
        return "rebase" if "rebase" in verbs else next(iter(verbs), None)

    def has_conflict_markers(self, paths: Collection[str]) -> bool:
        search = ("--literal-pathspecs", "grep", "--quiet", "-E", CONFLICT_MARKER, "--", *paths)
        return bool(paths) and self.git.attempt(*search).status == 0

    def _marks(self, *names: str) -> dict[str, str]:
        """The commit of each of these refs that exists."""
        query = ("cat-file", "--batch-check=%(objectname)")
        answers = self.git(*query, stdin="\n".join(names) + "\n").split("\n")
        return {name: id for name, id in zip(names, answers, strict=True) if " " not in id}

    def forget_finished_pick(self) -> None:
        """Codex's sandbox keeps git from deleting this mark when a rebase has finished."""
        if not (self.admin / "MERGE_MSG").exists():  # a pick that is under way has its message
            self.git("update-ref", "--no-deref", "-d", "CHERRY_PICK_HEAD")

    def pending_commits(self) -> list[str]:
        """Those that an unfinished operation holds: what it merges, and what it has stashed."""
        files = [self.admin / name for name in _AUTOSTASHES]
        stashed = [file.read_text().strip() for file in files if file.is_file()]
        return [*self._marks(*_OPERATION_REFS, "MERGE_AUTOSTASH").values(), *filter(None, stashed)]

    def attach(self, branch: str) -> None:
        """Forgets what was unfinished and returns to the branch, leaving every file as it is."""
        for name in _OPERATION_FOLDERS:
            delete_folder(self.admin / name)
        if self._marks("MERGE_AUTOSTASH"):  # else it joins the user's stash
            self.git("update-ref", "--no-deref", "-d", "MERGE_AUTOSTASH")
        self.git("symbolic-ref", "HEAD", HEADS + branch)

    def reset(self, branch: str, commit: str) -> None:
        """Puts the branch and every tracked or staged file back as they were at `commit`."""
        self.attach(branch)
        self.git("reset", "--quiet", "--hard", commit, seconds=LONG_DEADLINE_SECONDS)
        self.settle()

    @property
    def git_last_used_at(self) -> float:
        """When a git command last moved HEAD here, or began or ended an operation."""
        names = ("HEAD", "logs/HEAD", "reftable", *_OPERATION_FOLDERS, *_OPERATION_REFS)
        return max(path.stat().st_mtime for name in names if (path := self.admin / name).exists())

    def exclude(self, paths: Iterable[str]) -> None:
        """Has Owl's git ignore these, besides what the user's does."""
        self._excludes.write_bytes(self.excludes(paths))

    def excludes(self, paths: Iterable[str]) -> bytes:
        """An excludes file. It replaces the user's global one, so it starts with that."""
        home = self.repo.git.env.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        usual = self.repo.path_setting("core.excludesfile", self.path) or Path(home, "git/ignore")
        inherited = usual.read_bytes() if usual.is_file() else b""
        return inherited + os.fsencode("".join(f"\n/{literal(path)}" for path in paths) + "\n")


def check_out(git: Git, *command: str) -> None:
    answer = git.attempt(*command, seconds=LONG_DEADLINE_SECONDS)
    if answer.status:
        error = git.failure("worktree add", answer)
        raise UnfitError(_LFS_ADVICE + error.message) if _LFS.search(answer.error) else error


def literal(path: str) -> str:
    """The pattern, in git's glob syntax, that matches this path."""
    return re.sub(r"([\\*?\[ ])", r"\\\1", path).replace("\n", "?")


def private_folder(worktree: Path) -> Path:
    """Holds Owl's notes on a worktree: beside it, out of the reach of a sandboxed Agent."""
    return worktree.with_name(f"{worktree.name}.owl")
