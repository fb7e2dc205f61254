"""A repository: where it is, its settings and its refs."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.git.runner import Git

HEADS = "refs/heads/"
OWL_IDENTITY = {"user.name": "Owl", "user.email": "owl@localhost"}


class UnfitError(OwlError):
    """The repository lacks something that only a person can put right."""


class Ref(NamedTuple):
    commit: str
    upstream: str = ""  # for a branch, the ref that tracks its upstream


def git_folder(checkout: Path) -> Path | None:
    """The git folder of a checkout or of a bare repository, found without starting git."""
    folder = checkout / ".git"
    if folder.is_file():
        folder = linked_path(folder, "gitdir: ")
    elif not folder.exists() and (checkout / "objects").is_dir():
        folder = checkout
    return folder if (folder / "HEAD").is_file() else None


def common_folder(checkout: Path) -> Path:
    """The folder that all the worktrees of a repository share."""
    own = git_folder(checkout)
    if own is None:
        state = "is no longer a git repository" if checkout.is_dir() else "is gone"
        raise UnfitError(f"{checkout} {state}. Put it back, or give the Project its new path.")
    return linked_path(own / "commondir") if (own / "commondir").is_file() else own.resolve()


def linked_path(file: Path, prefix: str = "") -> Path:
    """The path held by one of the files with which git ties a worktree to its repository."""
    target = os.fsdecode(file.read_bytes()).removeprefix(prefix).rstrip("\r\n")
    return (file.parent / target).resolve()


def file_mark(folder: Path, name: str) -> object:
    try:
        stat = (folder / name).stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


def refs_fingerprint(
    common: Path, refs: Iterable[str], mark: Callable[[Path, str], object] = file_mark
) -> tuple[object, ...]:
    """Changes whenever one of `refs` moves, or a fetch may have, and costs no process."""
    names = ("packed-refs", "reftable/tables.list", "FETCH_HEAD", *refs)
    return tuple(mark(common, name) for name in names)


class Repo:
    """Meant for one piece of work, since it reads the settings only once."""

    def __init__(self, git: Git) -> None:
        self.git = git
        self.path = git.folder
        self.common = common_folder(git.folder)

    def through(self, git: Git) -> "Repo":
        """The same repository, with the settings already read, and another way to run git."""
        twin = copy(self)
        twin.git = git
        return twin

    @cached_property
    def config(self) -> dict[str, str]:
        """The user's settings. Git gives section and variable names in lower case."""
        entries = self.git.as_configured()("config", "--list", "-z").split("\0")
        return {key: value for key, _, value in (entry.partition("\n") for entry in entries)}

    @property
    def missing_identity(self) -> dict[str, str]:
        """The settings without which a commit would fail."""
        return {key: name for key, name in OWL_IDENTITY.items() if not self.config.get(key)}

    @property
    def remotes(self) -> list[str]:
        urls = [key for key in self.config if key.startswith("remote.") and key.endswith(".url")]
        return [key.removeprefix("remote.").removesuffix(".url") for key in urls]

    def is_set(self, key: str) -> bool:
        """For a setting that is true or false, in any of git's spellings."""
        query = ("config", "--type=bool", "--get", key)
        return key in self.config and self.git.as_configured().attempt(*query).out.strip() == "true"

    def path_setting(self, key: str, relative_to: Path) -> Path | None:
        value = self.config.get(key)
        return relative_to / Path(value).expanduser() if value else None

    def refs(self, *patterns: str) -> dict[str, Ref]:
        """The refs that match, by full name. A pattern also matches what lies beneath it."""
        form = "--format=%(refname) %(objectname) %(upstream)"
        rows = [line.split(" ") for line in self.git("for-each-ref", form, *patterns).split("\n")]
        return {row[0]: Ref(*row[1:]) for row in rows if row[0]}

    def commit_at(self, revision: str) -> str | None:
        answer = self.git.attempt("rev-parse", "--quiet", "--verify", f"{revision}^{{commit}}")
        return None if answer.status else answer.out.strip()

    def set_refs(
        self,
        commits: Mapping[str, str | None],
        *,
        expecting: Mapping[str, str | None] | None = None,
        reason: str = "owl",
    ) -> None:
        """Moves them all or none. `None` deletes a ref; in `expecting`, the ref must not exist."""
        old = {name: f" {commit or ''}" for name, commit in (expecting or {}).items()}
        lines = [
            (f"update {name} {commit}" if commit else f"delete {name}") + f"{old.get(name, '')}\n"
            for name, commit in commits.items()
        ]
        git = self.git.using({"core.logAllRefUpdates": "true"})  # a bare one keeps no reflog
        git("update-ref", "--no-deref", "-m", reason, "--stdin", stdin="".join(lines))

    def reflog(self, ref: str) -> list[str]:
        """Why a ref was moved each time, newest first."""
        walk = ("log", "--walk-reflogs", "--no-show-signature", "--format=%gs", ref, "--")
        return self.git.attempt(*walk).out.splitlines()

    def once_held(self, ref: str, commits: set[str]) -> bool:
        """Whether a ref, as far back as its reflog goes, had any of these and no longer does."""
        walk = ("log", "--walk-reflogs", "--no-show-signature", "--format=%H", ref, "--")
        earlier = self.git.attempt(*walk).out
        lost = self.git("rev-list", "--ignore-missing", "--stdin", stdin=f"{earlier}^{ref}\n")
        return not commits.isdisjoint(lost.split())

    def clear_ref_locks(self, *names: str) -> None:
        """For refs, or folders of them, that only Owl moves: a lock there is a dead process's."""
        for name in names:
            for lock in (self.common / f"{name}.lock", *(self.common / name).glob("*.lock")):
                with suppress(FileNotFoundError, NotADirectoryError):
                    lock.unlink()

    def contains(self, commit: str, ancestor: str) -> bool:
        if commit == ancestor:
            return True
        return self.git.attempt("merge-base", "--is-ancestor", ancestor, commit).status == 0

    def merge_base(self, commit: str, *others: str) -> str | None:
        """The newest commit that `commit` shares with any of the others."""
        return self.git.attempt("merge-base", commit, *others).out.strip() or None

    def commit_tree(self, tree: str, parents: Iterable[str], message: str) -> str:
        options = [part for parent in dict.fromkeys(parents) for part in ("-p", parent)]
        git = self.git.using(self.missing_identity)
        return git("commit-tree", "--no-gpg-sign", *options, tree, stdin=message + "\n")

    def checkouts_of(self, branch: str) -> list[Path]:
        """The worktrees that are on a branch, or will be when their rebase or bisection ends."""
        found = []
        for record in self.git("worktree", "list", "--porcelain", "-z").split("\0\0"):
            fields = record.split("\0")
            path = Path(fields[0].removeprefix("worktree "))
            if path.resolve() == self.common == git_folder(self.path):
                path = self.path  # git names the git folder if that is kept apart from its checkout
            if f"branch {HEADS}{branch}" in fields or (
                "detached" in fields and _returns_to(path, branch)
            ):
                found.append(path.resolve())
        return found


def _returns_to(checkout: Path, branch: str) -> bool:
    own = git_folder(checkout)
    names = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")
    files = [own / name for name in names if own and (own / name).is_file()]
    return any(os.fsdecode(file.read_bytes()).strip() in (branch, HEADS + branch) for file in files)
