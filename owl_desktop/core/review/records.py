"""What the user leaves on a Job's work, and what the reading screen is given."""

from enum import StrEnum

from owl_desktop.core.record import Record
from owl_desktop.core.work import FileDiff

WORKTREE = "worktree"  # stands for a commit, and means the files of a Job at work


class Side(StrEnum):
    OLD = "old"
    NEW = "new"


class Review(Record, frozen=True, kw_only=True):
    """The work as it was when the user sent it back."""

    id: int
    job_id: int
    fork: str
    head: str  # empty, like `fork`, if no Run had left a commit
    run_number: int  # of the Job's last Run at that time
    at: float


class Comment(Record, frozen=True, kw_only=True):
    id: int
    job_id: int
    path: str
    side: Side
    first: int  # lines count from 1
    last: int
    code: str  # those lines as they were
    commit: str  # the version of the file that they are counted in
    text: str
    review_id: int | None = None  # None while it is a draft

    @property
    def is_draft(self) -> bool:
        return self.review_id is None


class Lines(Record, frozen=True):
    path: str
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.path}:{self.first}" + (f"-{self.last}" if self.last > self.first else "")


class PlacedComment(Record, frozen=True, kw_only=True):
    comment: Comment
    now: Lines | None  # on its side of the diff that was asked for; None if the file is gone
    changed: bool  # its lines were edited or removed, so `now` is what took their place


class FileKind(StrEnum):
    CODE = "code"
    LOCK = "lock"
    GENERATED = "generated"


class ReviewFile(Record, frozen=True, kw_only=True):
    diff: FileDiff
    kind: FileKind
    digest: str  # of the Job's whole change to the file
    read: bool = False
    conflicted: bool = False  # in a second look: the old side shows the conflict with the base


class Reading(Record, frozen=True, kw_only=True):
    before: str  # names the old side, for commands that take a `commit`
    after: str  # the new side: a commit, or WORKTREE
    files: tuple[ReviewFile, ...] = ()
    comments: tuple[PlacedComment, ...] = ()  # drafts and sent ones, oldest first
    last_review: Review | None = None
    since_review: bool = False  # whether `files` has only what changed since then
    hand_edits: tuple[str, ...] = ()  # the files that the user has edited since the checks


class View(Record, frozen=True, kw_only=True):
    """Which diff of a Job is wanted."""

    since: Review | None = None
    ignore_space: bool = False
    uncommitted: bool = False


class FileText(Record, frozen=True, kw_only=True):
    first: int
    lines: tuple[str, ...]  # without their ends
    total: int  # lines in the file
