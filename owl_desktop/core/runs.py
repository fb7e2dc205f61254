"""A Run: one attempt at a Job, and the ways in which it can end."""

from enum import StrEnum

from owl_desktop.core.conversations.records import RunConversation
from owl_desktop.core.evidence.findings import Findings
from owl_desktop.core.kit import Item
from owl_desktop.core.landing.records import Rehearsed
from owl_desktop.core.opinions.records import Critique
from owl_desktop.core.record import Record
from owl_desktop.core.work import Changes, StepResult


class Outcome(StrEnum):
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    INTERRUPTED = "interrupted"


class Cause(StrEnum):
    """Why a Run ended."""

    PASSED = "passed"
    NO_CHANGES = "no_changes"
    PLANNED = "planned"

    AGENT_ERROR = "agent_error"
    TIMEOUT = "timeout"
    STALL = "stall"
    SETUP_FAILED = "setup_failed"
    CHECK_FAILED = "check_failed"
    GIT_FAILED = "git_failed"
    OWL_ERROR = "owl_error"

    ASKED = "asked"
    DENIED = "denied"
    CONFLICT = "conflict"
    BASE_FAILS = "base_fails"
    REPOSITORY_UNFIT = "repository_unfit"  # such as a base branch that is gone
    FILLED_DISK = "filled_disk"  # where DISK_FULL is the doing of something else

    USER_RETURNED = "user_returned"
    POWER_LOST = "power_lost"
    PAUSED = "paused"
    SLEPT = "slept"
    CEILING = "ceiling"
    USAGE_LIMIT = "usage_limit"
    SIGN_IN = "sign_in"
    OUTAGE = "outage"
    AGENT_MISSING = "agent_missing"
    INCOMPATIBLE = "incompatible"  # the tool rejected Owl's options
    SANDBOX_FAILED = "sandbox_failed"  # the one for checks did not start
    DISK_FULL = "disk_full"
    STOPPED = "stopped"
    QUIT = "quit"
    CRASHED = "crashed"
    REMOVED = "removed"

    @property
    def outcome(self) -> Outcome:
        if self in SUCCESSES:
            return Outcome.SUCCEEDED
        return Outcome.FAILED if self in WORTH_RETRYING | NEED_A_PERSON else Outcome.INTERRUPTED


SUCCESSES = frozenset({Cause.PASSED, Cause.NO_CHANGES, Cause.PLANNED})
WORTH_RETRYING = frozenset(
    {
        Cause.AGENT_ERROR,
        Cause.TIMEOUT,
        Cause.STALL,
        Cause.SETUP_FAILED,
        Cause.CHECK_FAILED,
        Cause.GIT_FAILED,
        Cause.OWL_ERROR,
    }
)
NEED_A_PERSON = frozenset(
    {
        Cause.ASKED,
        Cause.DENIED,
        Cause.CONFLICT,
        Cause.BASE_FAILS,
        Cause.REPOSITORY_UNFIT,
        Cause.FILLED_DISK,
    }
)


class Phase(StrEnum):
    PREPARING = "preparing"
    SETUP = "setup"
    AGENT = "agent"
    CHECKPOINT = "checkpoint"
    CHECKS = "checks"


class Launch(StrEnum):
    """What let a Run start. Only a Run that idleness started gives way to input."""

    IDLE = "idle"
    SHIFT = "shift"
    USER = "user"


class StageResult(Record, frozen=True):
    """What one stage of a Run found. A later Run reuses it while `inputs` is the same."""

    stage: str
    inputs: str  # a digest of what the result depends on
    value: str  # of the stage's own type, as JSON


class Ending(Record, frozen=True):
    cause: Cause
    detail: str = ""  # for a person; its first line can stand alone
    summary: str = ""  # the Agent's last message
    handoff: str = ""  # .owl/handoff.md
    question: str = ""  # .owl/blocked.md
    checks: tuple[StepResult, ...] = ()
    changes: Changes | None = None  # None if the Run never had a branch to measure
    resume_at_checks: bool = False  # interrupted after the Agent had finished
    resets_at: float | None = None  # for a usage limit
    worked_seconds: float = 0  # neither frozen nor asleep
    stages: tuple[StageResult, ...] = ()  # the finished ones, if the next Run resumes this one
    limited_model: str | None = None  # for a usage limit on one model, as `Fault.model`
    findings: Findings | None = None  # if the commit was examined
    questions: tuple[str, ...] = ()  # of an Agent that read the Job before the night
    rehearsed: tuple[tuple[int, Rehearsed], ...] = ()  # each with its Job's id
    is_abridged: bool = False  # the whole of it is with the Job's logs, while those last
    critique: Critique | None = None  # of a review
    mending: bool = False  # the Run was for a reviewer's findings


class ProcessMark(Record, frozen=True):
    """Enough to find a Run's processes again after a crash, and no others."""

    pid: int
    started_at: float
    marker: str  # a value in their environment


class Freeze(Record, frozen=True):
    cause: Cause  # how the Run will end if the grace runs out
    since: float
    ports: tuple[int, ...] = ()  # it listens on these, so the user's programs cannot


class Execution(Record, frozen=True, kw_only=True):
    """Work that holds a slot, and that Owl freezes, stops and recovers. It spends no TTL."""

    id: int
    job_id: int | None = None
    project_id: int
    account_id: int | None = None  # None for work with no Agent
    launch: Launch
    started_at: float
    ahead_of: int | None = None  # the older Job that Focus put this one ahead of
    phase: Phase = Phase.PREPARING
    stages: tuple[StageResult, ...] = ()  # those finished so far, while it is open
    freeze: Freeze | None = None
    frozen_seconds: float = 0  # in the freezes that are over
    stopping: Cause | None = None  # it has been told to end, and why
    processes: ProcessMark | None = None
    usd: float = 0
    five_hour_percent: float = 0  # how far the Account's windows rose meanwhile
    weekly_percent: float = 0
    ended_at: float | None = None
    ending: Ending | None = None

    @property
    def is_urgent(self) -> bool:
        """The user is waiting for it to merge something, so no cap or pause holds it back."""
        return False

    def worked_seconds(self, now: float) -> float:
        if self.ending:
            return self.ending.worked_seconds
        until = self.freeze.since if self.freeze else now
        return max(0, until - self.started_at - self.frozen_seconds)


class Run(Execution, frozen=True, kw_only=True):
    """An Execution that is an attempt at a Job. Its end takes one off the Job's TTL."""

    job_id: int
    account_id: int
    number: int  # from 1, within its Job
    given: tuple[Item, ...] = ()  # to its Agent
    conversation: RunConversation | None = None


def with_result(stages: tuple[StageResult, ...], result: StageResult) -> tuple[StageResult, ...]:
    """Adds a stage's result in place of any earlier one."""
    return (*(each for each in stages if each.stage != result.stage), result)


def has_timed_out(worked_seconds: float, limit_seconds: float | None) -> bool:
    """Work that takes exactly as long as its limit is still in time."""
    return limit_seconds is not None and worked_seconds > limit_seconds
