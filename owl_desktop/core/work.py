"""Where a Job's work lives in git, and the evidence that Owl has about it."""

from enum import StrEnum
from pathlib import PurePath

from owl_desktop.core.conversations.records import Uncommitted
from owl_desktop.core.record import Record
from owl_desktop.core.units import format_size


class Workspace(Record, frozen=True, kw_only=True):
    """Recorded before anything in it is created: Owl removes only what it recorded."""

    branch: str
    path: str  # the worktree
    refs: str  # the prefix of this Job's hidden refs, unique even among several Owls
    base: str  # the branch that the work is meant for
    folder: str = ""  # where its last Agent started, and a sandbox may have left files
    copied: tuple[str, ...] = ()  # untracked files brought over, which are never committed
    set_up_for: str | None = None  # identifies the base and commands whose setup succeeded
    freed: bool = False  # the worktree is gone
    freed_at: float = 0
    stays: bool = False  # of a finished Job: it is too large to keep, and awaits the user's word
    remark: str = ""  # for a person: what became of the worktree's files
    unfetched: str = ""  # why the base's upstream could not be fetched for the last Run
    kept_in: str | None = None  # set when `path` moves away from it
    handed_over: Uncommitted | None = None  # the user's changes, with which the branch began

    @property
    def kept(self) -> str:
        """The folder for the files that no commit holds. It outlives the worktree."""
        name = self.refs.rpartition("/")[2]
        return self.kept_in or str(PurePath(self.path).parent.parent / "kept" / name)


class FileChange(Record, frozen=True, kw_only=True):
    path: str
    status: str  # added, modified, deleted, renamed
    old_path: str | None = None
    added: int = 0
    removed: int = 0
    binary: bool = False


class Omission(StrEnum):
    """Why no commit holds a file."""

    IGNORED = "ignored"
    EDITED_COPY = "edited_copy"  # a copied file, or one that setup made
    HIDDEN_EDIT = "hidden_edit"  # marked assume-unchanged or skip-worktree
    REPOSITORY = "repository"  # the git folder of a repository made in the worktree
    SECRET = "secret"
    OUTSIDE_LINK = "outside_link"
    TOO_LARGE = "too_large"
    FILLED_DISK = "filled_disk"


class LeftOut(Record, frozen=True, kw_only=True):
    """A file, or a folder of them, that is in the worktree and in no commit."""

    path: str  # a folder's ends in a slash
    why: Omission
    size: int  # in bytes
    files: int = 1


class SubmoduleWork(Record, frozen=True, kw_only=True):
    """Commits that a Job made in a submodule. No host has them until the user pushes them."""

    path: str
    commit: str
    files: tuple[str, ...]


class Changes(Record, frozen=True, kw_only=True):
    """The Job's own work: from where it forked, to the commit at which its last Run ended."""

    fork: str
    head: str
    commits: int = 0
    files: tuple[FileChange, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    history_only: tuple[str, ...] = ()  # paths that its commits write, and `files` lacks
    set_aside: tuple[str, ...] = ()  # the refs that hold what the branch could not take
    submodules: tuple[SubmoduleWork, ...] = ()
    only_handed_over: bool = False  # all of it is the user's own uncommitted changes


class FileDiff(Record, frozen=True):
    change: FileChange
    patch: str  # unified hunks
    header: str = ""  # the lines that git puts before them


class StepResult(Record, frozen=True, kw_only=True):
    """How one setup command or check went."""

    command: str
    passed: bool
    output: str  # cut to its start and end when long
    seconds: float = 0
    base_passed: bool | None = None  # a failed check is also run on the base
    base_output: str = ""
    timed_out: bool = False
    log: str | None = None  # the file with all of its output, for as long as logs are kept
    tests: int | None = None  # only for a check in a trial: how many tests its runners reported


class Standing(Record, frozen=True, kw_only=True):
    """How finished work relates to its repository now."""

    merged: bool = False  # by a merge, a rebase or a squash
    base_moved: bool = False
    branch_moved: bool = False  # it no longer points at the commit that was checked
    branch_missing: bool = False
    landed: bool = False  # the base has the commit with which Owl merged it


class DiskUse(Record, frozen=True, kw_only=True):
    """What Owl's own files for a Project take, in bytes."""

    worktrees: int = 0
    checkouts: int = 0  # those in which checks run
    kept: int = 0
    logs: int = 0

    def describe(self) -> str:
        parts = {
            "worktrees": self.worktrees,
            "checkouts for checks": self.checkouts,
            "kept files": self.kept,
            "logs": self.logs,
        }
        named = [f"{format_size(size)} of {name}" for name, size in parts.items() if size]
        return f"Owl uses {', '.join(named) or 'no disk'} for this Project."
