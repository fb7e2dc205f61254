"""Everything that the rules look at."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, tzinfo

from owl_desktop.core.accounts import Account, AccountStatus
from owl_desktop.core.automation import Routine, Rule
from owl_desktop.core.conversations.records import Talk
from owl_desktop.core.inspections.records import Inspection, TryNewBase
from owl_desktop.core.jobs import Job
from owl_desktop.core.machine import Machine
from owl_desktop.core.projects import Project, ProjectStatus
from owl_desktop.core.record import Record
from owl_desktop.core.runs import Execution, Run
from owl_desktop.core.settings import Settings
from owl_desktop.core.work import Standing


class Shift(Record, frozen=True):
    """Lets Owl work while the machine is in use."""

    account_id: int | None  # None for every Account
    until: float
    until_empty: bool = False

    def covers(self, account_id: int) -> bool:
        return self.account_id in (None, account_id)


class Mode(Record, frozen=True, kw_only=True):
    """How Owl is working for now. It survives a restart."""

    paused: bool = False
    shifts: tuple[Shift, ...] = ()
    after_short_break: bool = False  # the user's return ended a Run that had hardly begun
    inspected: tuple[int, ...] = ()  # the Projects that Owl inspected by itself since the last Run
    talks: tuple[Talk, ...] = ()

    def talk_in(self, job_id: int) -> Talk | None:
        for each in self.talks:  # a plan asks for every Job, and a generator is slow to set up
            if each.job_id == job_id:
                return each
        return None


class World(Record, frozen=True, kw_only=True):
    settings: Settings = Settings()
    machine: Machine = Machine()
    mode: Mode = Mode()
    zone: tzinfo = UTC
    serving: bool = True  # the app is running, and works through the queue
    free_bytes: int | None = None
    accounts: Mapping[int, Account] = {}
    account_status: Mapping[int, AccountStatus] = {}
    projects: Mapping[int, Project] = {}
    project_status: Mapping[int, ProjectStatus] = {}
    rules: Sequence[Rule] = ()
    routines: Sequence[Routine] = ()
    jobs: Mapping[int, Job] = {}  # the unfinished ones
    queue: Sequence[Job] = ()  # those that hold a position, in its order
    outside_queue: Sequence[Job] = ()  # the others, in the same order
    in_review: Mapping[int, Sequence[Job]] = {}  # by Project
    more_in_review: Mapping[int, int] = {}  # by Project, those that a forecast only counts
    standings: Mapping[int, Standing] = {}  # of the Jobs in review
    runs: Sequence[Run] = ()  # the open ones
    other_work: Sequence[Execution] = ()  # open, and no attempt at a Job
    waiting_work: Sequence[Inspection] = ()  # what the user asked for, and has no slot yet
    base_tips: Mapping[tuple[int, str], str] = {}  # by Project and base, of the Jobs in review
    new_bases: Mapping[int, TryNewBase] = {}  # by Job, for those that a red base blocked
    held_jobs: Collection[int] = ()  # a command is working on their branches

    @property
    def executions(self) -> Sequence[Execution]:
        """Everything that holds a slot."""
        return (*self.runs, *self.other_work) if self.other_work else self.runs

    def run_of(self, job_id: int) -> Run | None:
        return next((run for run in self.runs if run.job_id == job_id), None)

    @property
    def inspections(self) -> list[Inspection]:
        """The open ones, whether they hold a slot or wait for one."""
        holding = (each for each in self.other_work if isinstance(each, Inspection))
        return [*holding, *self.waiting_work]

    def inspection_of(self, job_id: int) -> Inspection | None:
        if not (self.other_work or self.waiting_work):
            return None
        return next((each for each in self.inspections if each.job_id == job_id), None)

    def shift_for(self, account_id: int, now: float) -> Shift | None:
        shifts = [each for each in self.mode.shifts if each.covers(account_id) and each.until > now]
        return max(shifts, key=lambda shift: shift.until, default=None)

    def is_focused(self, job: Job) -> bool:
        return self.accounts[job.account_id].focus_project_id == job.project_id
