"""Commands on rules and routines."""

from datetime import datetime

from owl_desktop.control.command import Command, Done, Query
from owl_desktop.core.jobs import JobState
from owl_desktop.core.record import Record


class RuleView(Record, frozen=True, kw_only=True):
    id: int
    project: str
    when: JobState
    queue_run: str


class AddRule(Command[RuleView], frozen=True, kw_only=True):
    project: str | None = None
    cwd: str | None = None
    when: JobState
    prompt: str


class RemoveRule(Command[Done], frozen=True):
    id: int


class ListRules(Query[tuple[RuleView, ...]], frozen=True):
    project: str | None = None


class Schedule(Record, frozen=True):
    words: str
    next: tuple[datetime, ...]  # the next three times


class RoutineView(Record, frozen=True, kw_only=True):
    name: str
    project: str
    cron: str
    prompt: str
    words: str
    next: tuple[datetime, ...]
    last_job: int | None


class AddRoutine(Command[RoutineView], frozen=True, kw_only=True):
    name: str
    project: str | None = None
    cwd: str | None = None
    cron: str
    prompt: str


class RemoveRoutine(Command[Done], frozen=True):
    name: str


class ListRoutines(Query[tuple[RoutineView, ...]], frozen=True):
    project: str | None = None


class ExplainCron(Query[Schedule], frozen=True):
    cron: str
