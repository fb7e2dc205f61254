"""What the Scheduler gives a Run or an Inspection, and what they tell it."""

from typing import Protocol

from owl_desktop.core.accounts import Account, Billing, Reading
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.projects import Project
from owl_desktop.core.record import Record
from owl_desktop.core.runs import Cause, Ending, Phase, ProcessMark, Run, StageResult
from owl_desktop.core.work import Changes, Workspace


class Parent(Record, frozen=True):
    """The work of the Job that another builds on, for as long as it is unmerged."""

    workspace: Workspace
    changes: Changes | None


class RunOrder(Record, frozen=True, kw_only=True):
    run: Run
    job: Job
    project: Project
    account: Account
    prompt: str
    notes: tuple[str, ...] = ()  # from the user, oldest first
    earlier: tuple[Ending, ...] = ()  # how the Job's earlier Runs ended, oldest first
    inspected: tuple[Ending, ...] = ()  # its Inspections since a Run last got through the checks
    parent: Parent | None = None
    budget_usd: float | None = None  # what is left of the Account's money for today
    stall_seconds: float = 900
    check_timeout_seconds: float = 1800
    min_free_bytes: int = 0


class InspectionOrder(Record, frozen=True, kw_only=True):
    inspection: Inspection
    project: Project
    job: Job | None = None
    parent: Parent | None = None
    check_timeout_seconds: float = 1800
    min_free_bytes: int = 0


class WorkspaceChanged(Record, frozen=True):
    workspace: Workspace


class ProcessesStarted(Record, frozen=True):
    mark: ProcessMark


class PhaseBegan(Record, frozen=True):
    phase: Phase


class StageFinished(Record, frozen=True):
    result: StageResult


class UsageSeen(Record, frozen=True):
    readings: tuple[Reading, ...] = ()
    usd: float | None = None  # the Run's cost so far
    billing: Billing | None = None


class PortsHeld(Record, frozen=True):
    """What a Run listens on, after a freeze. After the thaw, none."""

    ports: tuple[int, ...]


class RunEnded(Record, frozen=True):
    """Always the last event, sent once, when no process of the Run is left."""

    ending: Ending


RunEvent = (
    WorkspaceChanged
    | ProcessesStarted
    | PhaseBegan
    | StageFinished
    | UsageSeen
    | PortsHeld
    | RunEnded
)


class Reporter(Protocol):
    """A Run's line to the Scheduler, used from the Run's own thread."""

    def tell(self, event: RunEvent) -> None:
        """Returns at once."""

    def record(self, event: RunEvent) -> None:
        """Returns once the event is committed; raises `OwlError` if it could not be."""


class RunHandle(Protocol):
    """A Run in flight. Any thread may call these, any number of times; only `join` waits."""

    def freeze(self) -> None: ...

    def thaw(self) -> None: ...

    def end(self, cause: Cause, detail: str) -> None:
        """Ends its processes and saves its work. The first cause given is the one reported."""

    def join(self) -> None: ...
