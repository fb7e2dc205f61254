"""Commands that rehearse and land Jobs together."""

from owl_desktop.control.command import Command, Query
from owl_desktop.control.jobs import InspectionView, JobView
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy


class LandedJob(Record, frozen=True, kw_only=True):
    id: int
    title: str
    project: str
    base: str
    text: str  # what was done
    warning: str = ""  # what the user would not expect, such as an unchecked result
    drafts: int = 0  # comments that were not sent


class LeftJob(Record, frozen=True, kw_only=True):
    id: int
    title: str
    code: str | None  # that of the evidence, or of the error
    text: str
    remedy: Remedy | None = None


class BaseMove(Record, frozen=True, kw_only=True):
    project: str
    base: str
    style: MergeStyle
    jobs: tuple[int, ...]  # in their order
    before: str
    after: str | None  # None in a dry run
    needs_check: bool  # the result had not been checked before this command


class Landing(Record, frozen=True, kw_only=True):
    dry_run: bool = False
    landed: tuple[LandedJob, ...] = ()  # in a dry run, those that would
    refused: tuple[LeftJob, ...] = ()  # they were chosen, and could not land
    left: tuple[LeftJob, ...] = ()  # the other Jobs in review, which are not ready
    moves: tuple[BaseMove, ...] = ()


class LandJobs(Command[Landing], frozen=True, kw_only=True):
    """Jobs that are named land all or none, for each base. With none named, every ready one may."""

    ids: tuple[int, ...] = ()
    project: str | None = None
    style: MergeStyle | None = None  # by default, each Project's own
    check: bool = True
    dry_run: bool = False
    among: tuple[int, ...] | None = None  # with none named, only the ready ones of these


class StopLanding(Query[None], frozen=True):
    """Ends the checks that a merge is waiting for, which then changes nothing."""


class RehearseNow(Command[tuple[InspectionView, ...]], frozen=True):
    """Answered at once, with an Inspection for each base that has Jobs in review."""

    needs_app = True
    project: str | None = None


class Rehearsals(Record, frozen=True):
    inspections: tuple[InspectionView, ...]
    jobs: tuple[JobView, ...]


class AwaitRehearsals(Query[Rehearsals], frozen=True):
    """Answered once these Inspections have ended. With `stop`, it ends them."""

    ids: tuple[int, ...]
    stop: bool = False
