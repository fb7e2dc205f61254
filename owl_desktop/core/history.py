"""What Owl remembers in order to account for its time."""

from enum import StrEnum

from owl_desktop.core.jobs import JobState
from owl_desktop.core.record import Record


class Event(Record, frozen=True):
    """A line in a Job's history."""

    job_id: int
    at: float
    state: JobState
    text: str


class SpellKind(StrEnum):
    ASLEEP = "asleep"
    CLOSED = "closed"
    PAUSED = "paused"
    ON_BATTERY = "on_battery"


class Spell(Record, frozen=True):
    """A stretch of time in which Owl could not work."""

    kind: SpellKind
    began_at: float
    ended_at: float | None
