"""Commands for reading a Job's work: its diff and files, comments, and marks.

A `commit` is the `before` or `after` of a `Reading`, so that the answer fits what is on screen.
Without one, it is that side of the Job's whole diff.
"""

from owl_desktop.control.command import Command, Done, Query
from owl_desktop.control.jobs import JobDetail
from owl_desktop.core.record import Record
from owl_desktop.core.review.records import Comment, FileText, Lines, PlacedComment, Reading, Side


class GetReading(Query[Reading], frozen=True, kw_only=True):
    """For a Job at work, it has the changes so far, committed or not."""

    id: int
    since_review: bool | None = None  # None: if a Run has answered the last review
    ignore_space: bool = False


class GetFileText(Query[FileText], frozen=True, kw_only=True):
    id: int
    path: str
    side: Side = Side.NEW
    commit: str | None = None
    first: int = 1
    last: int | None = None  # None for the end of the file


class GetFileBytes(Query[bytes], frozen=True, kw_only=True):
    id: int
    path: str
    side: Side = Side.NEW
    commit: str | None = None


class GetHandEdits(Query[tuple[str, ...]], frozen=True):
    """The files that the user has edited since the checks. `CheckJob` includes them."""

    id: int


class FindTest(Query[Lines | None], frozen=True, kw_only=True):
    """Where a test that the evidence names is defined. A removed one is only on the old side."""

    id: int
    test: str
    side: Side = Side.NEW


class AddComment(Command[Comment], frozen=True, kw_only=True):
    id: int
    path: str
    first: int
    last: int | None = None
    text: str
    side: Side = Side.NEW
    commit: str | None = None


class EditComment(Command[Comment], frozen=True, kw_only=True):
    id: int
    comment: int
    text: str


class DeleteComment(Command[Comment], frozen=True, kw_only=True):
    id: int
    comment: int


class ListComments(Query[tuple[PlacedComment, ...]], frozen=True):
    """Drafts and sent ones, oldest first, with where they lie in the Job's whole diff."""

    id: int


class MarkRead(Command[None], frozen=True, kw_only=True):
    id: int
    path: str
    read: bool = True
    digest: str | None = None  # that of the `ReviewFile` that was shown; by default, today's


class Destination(Record, frozen=True, kw_only=True):
    worktree: str
    path: str | None  # of a file or folder in it, in full
    editor: str | None  # the setting


class GetDestination(Query[Destination], frozen=True, kw_only=True):
    """What `OpenJob` would open, for a front end that starts the program itself."""

    id: int
    path: str | None = None


class OpenJob(Query[Done], frozen=True, kw_only=True):
    """Starts the user's editor on a Job's worktree or a file in it, or a terminal there."""

    id: int
    path: str | None = None
    line: int | None = None
    terminal: bool = False


class ReviewJob(Command[JobDetail], frozen=True):
    """Asks for a second opinion now. It is answered as `CheckJob` is."""

    needs_app = True
    id: int


class DismissFinding(Command[JobDetail], frozen=True):
    id: int
    finding: int
    dismissed: bool = True


class SendFinding(Command[JobDetail], frozen=True):
    """Makes a reviewer's finding a draft comment, which goes to the Agent with the others."""

    id: int
    finding: int
