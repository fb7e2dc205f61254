"""What Owl knows about the computer and the person at it."""

from enum import StrEnum

from owl_desktop.core.record import Record


class Presence(StrEnum):
    UNKNOWN = "unknown"
    HERE = "here"
    AWAY = "away"  # no input for at least `idle_after`


class Machine(Record, frozen=True, kw_only=True):
    presence: Presence = Presence.UNKNOWN
    last_input_at: float = 0  # meaningful only while away
    screen_held: bool = False  # a call or a video is keeping the screen on
    on_power: bool = True
    idle_problem: str = ""  # why presence is unknown, and the fix
