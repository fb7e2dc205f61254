"""What the Scheduler gives a Run or an Inspection, and what they tell it."""

from typing import Protocol

from owl_desktop.core.accounts import Account, Billing, Reading
from owl_desktop.core.conversations.records import RunConversation
from owl_desktop.core.evidence.findings import Finding
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import Job
from owl_desktop.core.kit import Item
from owl_desktop.core.projects import MergeStyle, Project
from owl_desktop.core.record import Record
from owl_desktop.core.review.records import Comment, Side
from owl_desktop.core.runs import Cause, Ending, Phase, ProcessMark, Run, StageResult
from owl_desktop.core.work import Changes, StepResult, Workspace


class Parent(Record, frozen=True):
    """The work of the Job that another builds on, for as long as it is unmerged."""

    workspace: Workspace
    changes: Changes | None
    job_id: int = 0
    landed: str | None = None  # as in `Work`


class Work(Record, frozen=True, kw_only=True):
    """A Job's branch, as its last Run left it."""

    job_id: int
    title: str
    project: Project
    workspace: Workspace
    changes: Changes | None
    parent: Parent | None = None
    summary: str = ""
    checks: tuple[StepResult, ...] = ()
    findings: tuple[Finding, ...] = ()
    discard: bool = False  # the user has confirmed that what is too large to keep may go
    landed: str | None = None  # the commit with which Owl merged it, or set out to
    has_passed: bool = False  # its own checks showed no new failure
    dropped_parent: int | None = None  # the Job that it builds on, if that was dropped


class FileOrder(Record, frozen=True):
    """One version of a file of a Job's work."""

    path: str
    side: Side
    commit: str | None = None  # by default, that side of the Job's whole diff


class Stack(Record, frozen=True, kw_only=True):
    """Jobs to merge onto one base, in their order."""

    project: Project
    base: str
    style: MergeStyle
    groups: tuple[tuple[Work, ...], ...]  # a rehearsal checks the result after each
    accepted_rivals: tuple[Work, ...] = ()  # the accepted Jobs that one of these clashed with

    @property
    def works(self) -> list[Work]:
        return [work for group in self.groups for work in group]


class RunOrder(Record, frozen=True, kw_only=True):
    run: Run
    job: Job
    project: Project
    account: Account
    prompt: str
    notes: tuple[str, ...] = ()  # from the user, oldest first
    host_notes: tuple[str, ...] = ()  # from its pull request, where anyone may write
    comments: tuple[Comment, ...] = ()  # those that no Run has answered yet
    earlier: tuple[Ending, ...] = ()  # how the Job's earlier Runs ended, oldest first
    earlier_runs: tuple[Run, ...] = ()  # the same Runs, with their conversations
    inspected: tuple[Ending, ...] = ()  # its Inspections since a Run last got through the checks
    parent: Parent | None = None
    clash: Finding | None = None  # what its last rehearsal found
    rivals: tuple[Work, ...] = ()  # the Jobs that it clashed with
    budget_usd: float | None = None  # what is left of the Account's money for today
    stall_seconds: float = 900
    check_timeout_seconds: float = 1800
    min_free_bytes: int = 0


class InspectionOrder(Record, frozen=True, kw_only=True):
    inspection: Inspection
    project: Project
    job: Job | None = None
    account: Account | None = None  # this and the next four are for one with an Agent
    prompt: str = ""  # the Job's
    notes: tuple[str, ...] = ()
    budget_usd: float | None = None
    stall_seconds: float = 900
    comments: tuple[Comment, ...] = ()  # for a review: those that the user has sent
    evidence: tuple[Finding, ...] = ()
    stack: Stack | None = None
    parent: Parent | None = None
    check_timeout_seconds: float = 1800
    min_free_bytes: int = 0


class WorkspaceChanged(Record, frozen=True):
    workspace: Workspace


class ProcessesStarted(Record, frozen=True):
    mark: ProcessMark


class PhaseBegan(Record, frozen=True):
    phase: Phase


class CommandBegan(Record, frozen=True):
    """A setup command or a check of an Inspection."""

    command: str


class StageFinished(Record, frozen=True):
    result: StageResult


class ConversationBegan(Record, frozen=True):
    conversation: RunConversation | None  # None for one that could not be loaded, and is deleted


class UsageSeen(Record, frozen=True):
    readings: tuple[Reading, ...] = ()
    usd: float | None = None  # the Run's cost so far
    billing: Billing | None = None


class KitGiven(Record, frozen=True):
    items: tuple[Item, ...]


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
    | CommandBegan
    | StageFinished
    | ConversationBegan
    | UsageSeen
    | KitGiven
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
