"""What a Job remembers of its rehearsal and of its landing."""

from typing import NamedTuple

from owl_desktop.core.evidence.findings import Finding
from owl_desktop.core.record import Record


class Entrant(NamedTuple):
    job_id: int
    head: str


class KeptClash(NamedTuple):
    """A clash with a Job that has been accepted since."""

    rival: Entrant
    finding: Finding


class Rehearsed(Record, frozen=True, kw_only=True):
    """How a Job fared when it was merged onto its base, after the Jobs before it."""

    head: str
    base_tip: str
    settings: str  # a digest of how the Project checks
    lineup: str  # a digest of all that the whole rehearsal rested on
    after: tuple[Entrant, ...] = ()  # the Jobs that were merged before it
    finding: Finding | None = None  # None if the base had its work already
    checked_tree: str | None = None  # the result up to this Job, if the checks ran on that
    kept_clashes: tuple[KeptClash, ...] = ()
    rivals_tried: tuple[int, ...] = ()  # those of earlier kept clashes whose work it had


class Landed(Record, frozen=True, kw_only=True):
    """Stored before the base moves, so that after a crash git can say whether it did."""

    head: str  # the Job's reviewed commit
    onto: str  # the base's commit beneath this Job's work
    commit: str  # and with it
    before: str  # the base's tip before the whole landing
    after: str
    jobs: tuple[int, ...]  # all that landed in that one step, in their order


class Mishaps(Record, frozen=True):
    """The rehearsals of one lineup that ended with no result."""

    lineup: str = ""
    count: int = 0
    ready_at: float = 0
