"""Commands on Jobs, and Jobs as front ends see them."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import UNSET, UnsetType

from owl_desktop.control.command import Command, Query
from owl_desktop.control.conversations import HandoverOptions, HandoverView, RunConversationView
from owl_desktop.control.opinions import OpinionView
from owl_desktop.core import errors
from owl_desktop.core.actions import Action
from owl_desktop.core.evidence.findings import Finding
from owl_desktop.core.evidence.verdict import Evidence, Verdict
from owl_desktop.core.jobs import Backoff, JobCause, JobState
from owl_desktop.core.kit import Item
from owl_desktop.core.labels import Label, beyond_the_evidence
from owl_desktop.core.omissions import explain, push_advice
from owl_desktop.core.projects import Delivery, MergeStyle
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Cause, Launch, Outcome, Phase
from owl_desktop.core.task_list import Task
from owl_desktop.core.work import FileDiff, LeftOut, StepResult, SubmoduleWork

# The code of the error that refuses a start which `StartJob.end_frozen` would allow.
FROZEN_RUN_HOLDS_SLOT = errors.FROZEN_RUN_HOLDS_SLOT


class ReasonView(Record, frozen=True):
    code: ReasonCode
    text: str
    until: datetime | None
    remedy: Remedy | None = None


class RunView(Record, frozen=True, kw_only=True):
    id: int
    number: int
    outcome: Outcome | None
    cause: Cause | None
    frozen: bool
    phase: Phase | None  # while it is open
    launch: Launch
    ahead_of: int | None  # the older Job that Focus put this one ahead of
    started_at: datetime
    ended_at: datetime | None
    worked_seconds: float
    detail: str
    summary: str
    handoff: str
    question: str
    checks: tuple[StepResult, ...]
    usd: float
    five_hour_percent: float
    log: str  # the file with the Agent's output; it may not exist yet, or any more
    briefing: str  # the file with what the Agent was told
    ports: tuple[int, ...] = ()  # those that it listens on, while it is frozen
    remedy: Remedy | None = None  # frees those ports
    given: tuple[Item, ...] = ()  # to its Agent, or left out
    undone: bool = False  # it was to mend a reviewer's findings, and the Job does not have its work
    conversation: RunConversationView | None = None


class InspectionView(Record, frozen=True, kw_only=True):
    id: int
    kind: str  # "check", "new_base", "rehearsal", "landing" or "review"
    launch: Launch
    waiting: bool  # for a slot
    reason: ReasonView | None  # why it waits
    frozen: bool
    phase: Phase | None  # while it holds a slot
    outcome: Outcome | None
    cause: Cause | None
    detail: str
    started_at: datetime
    ended_at: datetime | None
    worked_seconds: float
    logs: str  # the folder with the whole output of its commands
    account: str | None = None  # of its Agent, if it has one
    usd: float = 0
    five_hour_percent: float = 0
    command: str | None = None  # the setup command or check that it is running


class ChangesView(Record, frozen=True, kw_only=True):
    commit: str
    commits: int
    files: int
    added: int
    removed: int


class AttachmentView(Record, frozen=True, kw_only=True):
    name: str
    path: str  # of Owl's copy, which goes some time after the Job is finished
    size_bytes: int
    image: bool


class EventView(Record, frozen=True):
    at: datetime
    state: JobState
    text: str


class JobView(Record, frozen=True, kw_only=True):
    id: int
    title: str
    project: str
    account: str
    driver: str
    state: JobState
    position: int | None
    ttl: int
    ttl_granted: int
    manual: bool
    branch: str | None
    worktree: str | None
    reason: ReasonView | None
    detail: str  # why it is in its state; its first line can stand alone
    run: RunView | None  # the open one
    focus: bool
    labels: tuple[str, ...]
    changes: ChangesView | None
    checks_passed: int
    base: str
    after: int | None
    key: str | None
    origin: str | None  # such as "routine weekly-deps"
    plan: bool
    model: str | None
    effort: str | None
    failures: int
    retries: int
    backoff: Backoff
    retry_delay_seconds: float
    timeout_seconds: float | None
    added_at: datetime
    changed_at: datetime
    cause: JobCause | None = None  # the code for `detail`
    coded_labels: tuple[Label, ...] = ()  # `labels`, each with its code and level
    delivery: Delivery = Delivery.MERGE  # the one that its Project offers first
    merge_style: MergeStyle = MergeStyle.MERGE  # its Project's
    actions: tuple[Action, ...] = ()  # what the Job allows now
    verdict: Verdict | None = None  # None before there is work
    evidence: tuple[Evidence, ...] = ()  # the worst first
    inspection: InspectionView | None = None  # the open one
    # The Jobs to name, this one first, to take its merge off. Only git knows if that still works.
    unmerge_with: tuple[int, ...] = ()
    drafts: int = 0  # comments that are not sent yet
    review: bool = True  # it gets a second opinion, if its Project has a reviewer
    opinion: OpinionView | None = None
    handover: HandoverView | None = None
    talking: bool = False  # the user has its conversation open in a terminal

    @property
    def has_changes(self) -> bool:
        return self.changes is not None and self.changes.files > 0

    @property
    def other_labels(self) -> list[str]:
        """For people: the labels that the evidence does not cover."""
        codes = (each.code for each in self.evidence)
        return [label.text for label in beyond_the_evidence(self.coded_labels, codes)]


class JobDetail(JobView, frozen=True, kw_only=True):
    prompt: str
    runs: tuple[RunView, ...]
    notes: tuple[str, ...]
    history: tuple[EventView, ...]
    existed: bool = False  # only in the reply to adding a Job whose key was there already
    url: str | None = None  # only in the reply to accepting with a pull request, or reading one
    new_notes: tuple[str, ...] = ()  # only in the reply to reopening from a pull request
    not_started: str = ""  # only in the reply to retrying with `now`: why it waits in the queue
    left_out: tuple[LeftOut, ...] = ()  # what its last Run left in the worktree and in no commit
    history_only: tuple[str, ...] = ()  # paths that its commits hold and its diff lacks
    set_aside: tuple[str, ...] = ()  # refs that hold what the branch could not take
    submodules: tuple[SubmoduleWork, ...] = ()
    kept: str | None = None  # the folder with the files that no commit holds
    worktree_remark: str = ""  # what became of those files when it was accepted or dropped
    unfetched: str = ""  # why its base could not be fetched for the last Run
    findings: tuple[Finding, ...] = ()  # `evidence`, with its lists of tests, files and checks
    checks: tuple[StepResult, ...] = ()  # on its present commit, by a Run or an Inspection
    inspections: tuple[InspectionView, ...] = ()  # oldest first
    attachments: tuple[AttachmentView, ...] = ()
    warning: str = ""  # only in the reply to adding or editing: why /NAME will call nothing

    @property
    def omissions(self) -> list[tuple[str, list[str]]]:
        """For people: what the diff does not show, as headings with their lines."""
        left_out = [f"{each.path}: {explain(each)}" for each in self.left_out]
        sections: list[tuple[str, Sequence[str]]] = [
            ("Left out of the commit", left_out),
            (
                "Only in its history, which a merge takes along",
                self.history_only,
            ),
            ("Set aside under hidden refs", self.set_aside),
            *(
                (f"Changed in {sub.path}", [*sub.files, push_advice(sub)])
                for sub in self.submodules
            ),
            ("The worktree", self.worktree_remark.splitlines()),
            (f"{self.base} could not be fetched, so it may be behind", self.unfetched.splitlines()),
        ]
        return [(heading, list(lines)) for heading, lines in sections if lines]


class JobOptions(Record, frozen=True, kw_only=True):
    """What is left unset takes its default when adding, and stays as it is when editing."""

    title: str | UnsetType = UNSET
    ttl: int | UnsetType = UNSET
    retries: int | UnsetType = UNSET
    backoff: Backoff | UnsetType = UNSET
    retry_delay: float | UnsetType = UNSET
    timeout: float | UnsetType = UNSET
    model: str | UnsetType | None = UNSET
    effort: str | UnsetType | None = UNSET
    base: str | UnsetType | None = UNSET
    plan: bool | UnsetType = UNSET
    review: bool | UnsetType = UNSET
    manual: bool | UnsetType = UNSET
    after: int | UnsetType | None = UNSET
    key: str | UnsetType | None = UNSET


class AddJob(Command[JobDetail], frozen=True, kw_only=True):
    """With no `project`, it is the one that holds the folder `cwd`."""

    prompt: str
    project: str | None = None
    cwd: str | None = None
    options: JobOptions = JobOptions()
    attach: tuple[str, ...] = ()  # absolute paths
    handover: HandoverOptions | None = None


class EditJob(Command[JobDetail], frozen=True, kw_only=True):
    id: int
    prompt: str | None = None
    project: str | None = None
    options: JobOptions = JobOptions()
    attach: tuple[str, ...] = ()
    detach: tuple[str, ...] = ()  # by name


class ImportedTask(Record, frozen=True, kw_only=True):
    title: str
    prompt: str
    key: str
    new: bool
    id: int | None  # None for a new one in a dry run


class ImportView(Record, frozen=True, kw_only=True):
    project: str
    dry_run: bool
    jobs: tuple[ImportedTask, ...]


class ImportJobs(Command[ImportView], frozen=True, kw_only=True):
    tasks: tuple[Task, ...]
    project: str | None = None
    cwd: str | None = None
    manual: bool = False
    dry_run: bool = False


class ShowJob(Query[JobDetail], frozen=True):
    id: int


class ListQueue(Query[tuple[JobView, ...]], frozen=True):
    """The Jobs that hold a position, in its order."""


class ListJobs(Query[tuple[JobView, ...]], frozen=True, kw_only=True):
    """Oldest first; with a `limit`, that many of the most recently changed, newest first."""

    states: tuple[JobState, ...] = ()
    project: str | None = None
    search: str = ""  # in titles, prompts and ids
    limit: int | None = None
    causes: tuple[JobCause, ...] = ()  # these tell merged Jobs from kept ones


class GetDiff(Query[tuple[FileDiff, ...]], frozen=True):
    id: int
    since_review: bool = False
    ignore_space: bool = False
    uncommitted: bool = False  # up to the files in the worktree


class ReorderJob(Command[JobDetail], frozen=True):
    id: int
    position: int


class MoveJobs(Command[None], frozen=True):
    """Puts Jobs, in their present order, before another Job or at the end.

    It names Jobs rather than positions, so that it stays right while the queue changes.
    """

    ids: tuple[int, ...]
    before: int | None


class ExtendJob(Command[JobDetail], frozen=True):
    """An exhausted Job also gets its draft comments."""

    id: int
    ttl: int = 10
    note: str = ""
    attach: tuple[str, ...] = ()


class RetryJob(Command[JobDetail], frozen=True):
    """Sends the note and the draft comments. With `now`, it also starts the Run if it can."""

    id: int
    note: str = ""
    now: bool = False
    attach: tuple[str, ...] = ()

    @property
    def needs_app(self) -> bool:  # type: ignore[override]
        return self.now


class AcceptJob(Command[JobDetail], frozen=True):
    """The reply's `detail` says what was done."""

    id: int
    delivery: Delivery = Delivery.KEEP
    style: MergeStyle = MergeStyle.MERGE
    check: bool = True  # a merged result that has not been checked


class DropJob(Command[JobDetail], frozen=True):
    id: int


class FreeJob(Command[JobDetail], frozen=True):
    """Removes the worktree of an accepted Job, with what is too large to keep."""

    id: int


class RestoreJob(Command[JobDetail], frozen=True):
    id: int


class ReopenJob(Command[JobDetail], frozen=True):
    """Returns an accepted Job to review. The reply's `detail` says what was done."""

    id: int
    unmerge: bool = False
    from_pr: bool = False  # also queues its pull request's comments and failed checks as notes


class ReopenJobs(Command[tuple[JobDetail, ...]], frozen=True):
    """With `unmerge`, it also takes their merges off, in one move of each base."""

    ids: tuple[int, ...]
    unmerge: bool = False
    from_pr: bool = False


class StartJob(Command[JobDetail], frozen=True):
    """Answered once the Run has begun: it is the last of the reply's `runs`."""

    needs_app = True
    id: int
    end_frozen: bool = False


class StopJob(Command[JobDetail], frozen=True):
    """Answered once the Run or the Inspection has ended."""

    needs_app = True
    id: int


class CheckJob(Command[JobDetail], frozen=True):
    """Answered at once. The reply's `inspection` has begun, or waits for a slot."""

    needs_app = True
    id: int


class AwaitInspection(Query[JobDetail], frozen=True):
    """Answered once that Inspection has ended."""

    job_id: int
    inspection_id: int


class AwaitRun(Query[JobDetail], frozen=True):
    """Answered once that Run has ended."""

    job_id: int
    run_id: int
