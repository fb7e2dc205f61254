"""What `owl goodnight` finds."""

from collections.abc import Mapping, Sequence, Set
from enum import StrEnum
from typing import NamedTuple

from owl_desktop.core.jobs import Job
from owl_desktop.core.plan import Plan
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy


class Level(StrEnum):
    """The worst first."""

    PROBLEM = "problem"  # it would cost a Job its night
    WARNING = "warning"  # it may, or Owl could not find out
    CHECKING = "checking"
    NOTE = "note"
    OK = "ok"


class Topic(StrEnum):
    """The code of a point that is not a reason from the queue's table."""

    APP = "app"
    POWER = "power"
    STAYING_AWAKE = "staying_awake"
    DISK = "disk"
    HOURS = "hours"
    IDLENESS = "idleness"
    ACCOUNT = "account"
    REVIEW = "review"
    BASE = "base"
    BASE_MISSING = "base_missing"
    SETUP_FAILS = "setup_fails"
    BASE_FAILS = "base_fails"
    UNSEEN_FILES = "unseen_files"
    OUT_OF_RUNS = "out_of_runs"
    TOO_LONG = "too_long"
    ASKING = "asking"


class Point(Record, frozen=True, kw_only=True):
    """One line of the evening's list."""

    code: str  # a `ReasonCode` or a `Topic`
    subject: str
    level: Level
    text: str
    remedy: Remedy | None = None
    jobs: tuple[int, ...] = ()  # those that it touches
    output: str = ""  # the end of what a failing command printed


class Night(NamedTuple):
    """What the forecast makes of tonight."""

    back_at: float
    jobs: Sequence[Job]  # as they will be then; one that is yet to be added has an id below zero
    morning: Plan  # for that moment
    worked_on: Set[tuple[int, int]]  # each Project and Account that gets a Run
    fates: Mapping[int, str]  # in words, for the Jobs that will be blocked or exhausted
