"""What a reviewer said of a Job's work."""

from enum import StrEnum

from owl_desktop.core.record import Record
from owl_desktop.core.review.records import Side


class Severity(StrEnum):
    SERIOUS = "serious"
    MINOR = "minor"


class Point(Record, frozen=True, kw_only=True):
    """One finding of a reviewer's. Its text is a model's, and is only ever shown as plain text."""

    id: int = 0  # within its Job, and never used again
    severity: Severity
    path: str
    line: int
    text: str
    commit: str  # the one that the reviewer read
    side: Side = Side.NEW  # `OLD` for a file that the work deleted or emptied
    dismissed: bool = False
    comment_id: int | None = None  # of the comment that the user made of it

    @property
    def objects(self) -> bool:
        return self.severity is Severity.SERIOUS and not self.dismissed


class Critique(Record, frozen=True, kw_only=True):
    """The valid part of one answer."""

    points: tuple[Point, ...] = ()
    left_out: int = 0  # those that were invalid, or too many
    is_whole: bool = True  # so whatever it does not mention, it has no objection to
    is_edited: bool = False  # the user has changed the work meanwhile


class OpinionStatus(StrEnum):
    WAITING = "waiting"
    GIVEN = "given"
    NONE = "none"  # the answer was missing or invalid, which is no approval


class Opinion(Record, frozen=True, kw_only=True):
    commit: str  # the last that a reviewer set out to read
    status: OpinionStatus
    reviewer: str  # the Account's name at the time
    model: str | None = None
    detail: str = ""  # why none is given, or why the one given may be incomplete
    points: tuple[Point, ...] = ()  # with those of earlier commits that still stand
    sent_back: tuple[Point, ...] = ()  # those that the Job went back to its Agent with
    left_out: int = 0
    last_id: int = 0
    interruptions: int = 0
    ready_at: float = 0  # for the next try

    @property
    def objections(self) -> list[Point]:
        return [each for each in self.points if each.objects]


class Mend(StrEnum):
    """The one Run that a reviewer's objections can earn a Job."""

    OPEN = "open"  # it is queued, or at work
    PASSED = "passed"
    UNDONE = "undone"
    WITHDRAWN = "withdrawn"  # before it started
