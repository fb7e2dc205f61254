from enum import StrEnum

from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy


class ReasonCode(StrEnum):
    """Why a pending Job is not starting. Where several apply, the first is the one given."""

    TALKING = "talking"
    MANUAL = "manual"
    WAITS_FOR_JOB = "waits_for_job"
    BACKOFF = "backoff"
    MODEL_LIMIT = "model_limit"
    PROJECT_MISSING = "project_missing"
    PROJECT_HELD = "project_held"
    AGENT_MISSING = "agent_missing"
    INCOMPATIBLE = "incompatible"
    SIGN_IN = "sign_in"
    NEEDS_CEILING = "needs_ceiling"
    CEILING = "ceiling"
    ACCOUNT_HELD = "account_held"
    REVIEW_LIMIT = "review_limit"
    LOW_DISK = "low_disk"
    PAUSED = "paused"
    APP_STOPPED = "app_stopped"
    OUTSIDE_HOURS = "outside_hours"
    IDLE_UNKNOWN = "idle_unknown"
    MACHINE_IN_USE = "machine_in_use"
    ON_BATTERY = "on_battery"
    PROJECT_CAP = "project_cap"
    ACCOUNT_CAP = "account_cap"
    GLOBAL_CAP = "global_cap"


LIFTED_BY_SHIFT = frozenset(
    {ReasonCode.OUTSIDE_HOURS, ReasonCode.IDLE_UNKNOWN, ReasonCode.MACHINE_IN_USE}
)
LIFTED_BY_START = LIFTED_BY_SHIFT | {
    ReasonCode.MANUAL,
    ReasonCode.BACKOFF,
    ReasonCode.MODEL_LIMIT,
    ReasonCode.REVIEW_LIMIT,
    ReasonCode.ON_BATTERY,
    ReasonCode.APP_STOPPED,
}
CAPS = frozenset({ReasonCode.PROJECT_CAP, ReasonCode.ACCOUNT_CAP, ReasonCode.GLOBAL_CAP})
# A probe can lift these.
HOLDS = frozenset({ReasonCode.INCOMPATIBLE, ReasonCode.SIGN_IN, ReasonCode.ACCOUNT_HELD})


class Reason(Record, frozen=True):
    code: ReasonCode
    text: str  # the figures, until when, and what would lift it
    until: float | None = None  # when it lifts by itself
    remedy: Remedy | None = None
    queue_text: str = ""  # the text as said of the whole queue, where that differs
    timeless_text: str = ""  # for a text that says when the Job starts: the same without that
