"""A Job: one piece of work in one Project."""

from enum import StrEnum

from owl_desktop.core.attachments import Attachment
from owl_desktop.core.conversations.records import Handover
from owl_desktop.core.evidence.findings import Findings
from owl_desktop.core.landing.records import Landed, Rehearsed
from owl_desktop.core.opinions.records import Mend, Opinion
from owl_desktop.core.record import Record
from owl_desktop.core.work import Changes, Workspace


class JobState(StrEnum):
    PENDING = "pending"
    ACTIVE = "active"
    BLOCKED = "blocked"
    REVIEW = "review"
    DONE = "done"
    CANCELLED = "cancelled"
    EXHAUSTED = "exhausted"


# For sentences such as “It is queued”.
STATE_WORDS = {
    JobState.PENDING: "queued",
    JobState.ACTIVE: "running",
    JobState.BLOCKED: "blocked",
    JobState.REVIEW: "in review",
    JobState.DONE: "accepted",
    JobState.CANCELLED: "dropped",
    JobState.EXHAUSTED: "out of attempts",
}
FINISHED = frozenset({JobState.DONE, JobState.CANCELLED})
UNFINISHED = frozenset(JobState) - FINISHED
IN_QUEUE = frozenset({JobState.PENDING, JobState.ACTIVE})
AWAITING_DECISION = (JobState.REVIEW, JobState.BLOCKED, JobState.EXHAUSTED)


class JobCause(StrEnum):
    """What put a Job in its state. `Job.detail` says the same to a person."""

    RUN_ENDED = "run_ended"  # the last Run's own cause says how
    INSPECTED = "inspected"
    PARENT_DROPPED = "parent_dropped"
    KEPT = "kept"
    MERGED = "merged"
    PULL_REQUEST = "pr"
    MERGED_BY_HAND = "merged_by_hand"
    REOPENED = "reopened"
    SENT_BACK = "sent_back"  # for a reviewer's findings
    NOT_MENDED = "not_mended"


MERGED_CAUSES = (JobCause.MERGED, JobCause.MERGED_BY_HAND)


class Backoff(StrEnum):
    FIXED = "fixed"
    EXPONENTIAL = "exponential"


class Policy(Record, frozen=True, kw_only=True):
    """How a Job is retried and timed."""

    retries: int = 2
    backoff: Backoff = Backoff.EXPONENTIAL
    retry_delay: float = 120
    timeout: float | None = 4 * 3600


class Origin(Record, frozen=True):
    """The rule or routine that added a Job."""

    kind: str  # "rule" or "routine"
    id: int
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


class RedBase(Record, frozen=True, kw_only=True):
    """How far Owl has got with a Job whose checks failed on its base too."""

    tried: tuple[str, ...] = ()  # the commits of the base that did not help
    mishaps: int = 0  # Inspections in a row that Owl's own errors ended
    ready_at: float = 0  # for the next Inspection


class Job(Record, frozen=True, kw_only=True):
    """Everything that scheduling needs. The prompt, which may be large, stays in the store."""

    id: int
    title: str
    project_id: int
    account_id: int
    rank: int
    state: JobState = JobState.PENDING
    ttl: int = 10  # Runs left
    ttl_granted: int = 10
    manual: bool = False
    policy: Policy = Policy()
    model: str | None = None
    effort: str | None = None
    base: str | None = None
    needs_plan: bool = False  # its next Run only writes a plan
    parent_id: int | None = None  # the Job whose branch it builds on while that is unmerged
    waits_for_parent: bool = False
    key: str | None = None
    origin: Origin | None = None
    failures: int = 0  # failed Runs in a row
    ready_at: float = 0  # the end of its backoff
    resume_at_checks: bool = False  # its next Run reuses the stages that its last one finished
    last_run_number: int = 0
    cause: JobCause | None = None
    detail: str = ""  # why it is in its state
    state_before_drop: JobState | None = None
    workspace: Workspace | None = None
    changes: Changes | None = None
    checks_passed: int = 0  # on the head of `changes`
    findings: Findings | None = None  # of the last commit that was examined
    unfinished: bool = False  # the Agent of its last Run did not finish
    red_base: RedBase | None = None
    rehearsed: Rehearsed | None = None
    landed: Landed | None = None
    reopened_at: str | None = None  # it is not accepted by itself while this is its commit
    questions: tuple[str, ...] | None = None  # the open ones; None until its prompt is read
    wants_review: bool = True  # a second opinion, if its Project has a reviewer
    opinion: Opinion | None = None
    mend: Mend | None = None
    drafts: int = 0  # comments that are not sent yet
    attachments: tuple[Attachment, ...] = ()
    has_conversation: bool = False  # one of its Runs has, and Owl has not deleted it
    handover: Handover | None = None
    expired: bool = False  # finished so long ago that its hidden refs were deleted
    added_at: float = 0
    changed_at: float = 0  # when its state last changed

    @property
    def holds_position(self) -> bool:
        return self.state in IN_QUEUE and not self.manual

    @property
    def awaits_new_base(self) -> bool:
        is_blocked = self.red_base is not None and self.state is JobState.BLOCKED
        return is_blocked and self.cause is not JobCause.PARENT_DROPPED

    @property
    def is_mending(self) -> bool:
        return self.mend is Mend.OPEN

    @property
    def awaits_mending(self) -> bool:
        """Its work is finished, and it is in the queue only for its reviewer's findings."""
        return self.mend is Mend.OPEN and self.state is JobState.PENDING

    @property
    def runs_ended(self) -> int:
        return self.ttl_granted - self.ttl


def queue_order(job: Job) -> tuple[float, int]:
    """Oldest first, unless the user has moved it."""
    return job.rank, job.id
