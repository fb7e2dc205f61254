from collections.abc import Iterable
from typing import Any, TypeVar

from owl_desktop.core import remedies
from owl_desktop.core.accounts import Account, AccountStatus
from owl_desktop.core.automation import Routine, Rule
from owl_desktop.core.errors import OwlError, unknown_name
from owl_desktop.core.inspections.records import Inspection
from owl_desktop.core.jobs import UNFINISHED, Job
from owl_desktop.core.projects import Project, ProjectStatus
from owl_desktop.core.runs import Execution, Run
from owl_desktop.core.world import Mode
from owl_desktop.engine.job_index import JobIndex
from owl_desktop.store.store import Store

_Named = TypeVar("_Named", Account, Project, Routine)


class Ledger:
    """The part of the database that scheduling reads, held in memory and written through."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.load()

    def load(self) -> None:
        store = self.store
        with store.transaction():
            self.accounts = store.all(Account)
            self.account_status = store.statuses(Account, AccountStatus)
            self.projects = store.all(Project)
            self.project_status = store.statuses(Project, ProjectStatus)
            self.rules = store.all(Rule)
            self.routines = store.all(Routine)
            self.jobs = JobIndex(store.find_jobs(UNFINISHED))
            self.last_rank = store.last_rank()
            self.runs = {run.id: run for run in store.open_runs()}
            self.inspections = {each.id: each for each in store.open_inspections()}
            self.mode = store.singleton("mode", Mode)
            self._outside_changes = store.outside_changes()

    def catch_up(self) -> None:
        """The database is the queue, whoever wrote to it."""
        if self.store.outside_changes() != self._outside_changes:
            self.load()

    @property
    def live_accounts(self) -> list[Account]:
        return [account for account in self.accounts.values() if not account.removed]

    @property
    def live_projects(self) -> list[Project]:
        return [project for project in self.projects.values() if not project.removed]

    def account_named(self, name: str) -> Account:
        return _named("Account", name, self.live_accounts)

    def project_named(self, name: str) -> Project:
        return _named("Project", name, self.live_projects)

    def routine_named(self, name: str) -> Routine:
        return _named("routine", name, self.routines.values())

    def job(self, job_id: int, field: str | None = None) -> Job:
        job = self.jobs.by_id.get(job_id) or self.store.get(Job, job_id)
        if job is None:
            raise OwlError(f"There is no Job #{job_id}.", field=field, remedy=remedies.LIST_JOBS)
        return job

    def run_of(self, job_id: int) -> Run | None:
        return next((run for run in self.runs.values() if run.job_id == job_id), None)

    @property
    def executions(self) -> list[Execution]:
        """The open Runs and Inspections that hold a slot."""
        holding = (each for each in self.inspections.values() if not each.waiting)
        return [*self.runs.values(), *holding]

    def execution(self, execution_id: int) -> Run | Inspection | None:
        """None once it has ended."""
        return self.runs.get(execution_id) or self.inspections.get(execution_id)

    def execution_of(self, job_id: int) -> Run | Inspection | None:
        inspections = (each for each in self.inspections.values() if each.job_id == job_id)
        return self.run_of(job_id) or next(inspections, None)

    def add_account(self, account: Account) -> Account:
        account = self.store.add(account)
        self.accounts[account.id], self.account_status[account.id] = account, AccountStatus()
        return account

    def save_account(self, account: Account) -> None:
        self.store.save(account)
        self.accounts[account.id] = account

    def set_account_status(self, account_id: int, status: AccountStatus) -> None:
        if status != self.account_status[account_id]:
            self.store.save_status(account_id, status)
            self.account_status[account_id] = status

    def add_project(self, project: Project) -> Project:
        project = self.store.add(project)
        self.projects[project.id], self.project_status[project.id] = project, ProjectStatus()
        return project

    def save_project(self, project: Project) -> None:
        self.store.save(project)
        self.projects[project.id] = project

    def set_project_status(self, project_id: int, status: ProjectStatus) -> None:
        if status != self.project_status[project_id]:
            self.store.save_status(project_id, status)
            self.project_status[project_id] = status

    def add_job(self, job: Job, prompt: str) -> Job:
        job = self.store.add(job)
        self.store.set_prompt(job.id, prompt)
        self._index(job)
        return job

    def save_job(self, old: Job, new: Job) -> None:
        self.store.save_job(new, old.state)
        self._index(new)

    def _index(self, job: Job) -> None:
        self.jobs.put(job)
        self.last_rank = max(self.last_rank, job.rank)

    def add_run(self, run: Run) -> Run:
        run = self.store.add(run)
        self.runs[run.id] = run
        return run

    def add_inspection(self, inspection: Inspection) -> Inspection:
        inspection = self.store.add(inspection)
        self.inspections[inspection.id] = inspection
        return inspection

    def save_run(self, run: Execution) -> None:
        """For an Inspection too."""
        still_open: dict[int, Any] = self.runs if isinstance(run, Run) else self.inspections
        if run == still_open[run.id]:
            return
        self.store.save(run)
        if run.ending:
            del still_open[run.id]
        else:
            still_open[run.id] = run

    def add_rule(self, rule: Rule) -> Rule:
        rule = self.store.add(rule)
        self.rules[rule.id] = rule
        return rule

    def delete_rule(self, rule: Rule) -> None:
        self.store.delete(rule)
        del self.rules[rule.id]

    def add_routine(self, routine: Routine) -> Routine:
        routine = self.store.add(routine)
        self.routines[routine.id] = routine
        return routine

    def save_routine(self, routine: Routine) -> None:
        self.store.save(routine)
        self.routines[routine.id] = routine

    def delete_routine(self, routine: Routine) -> None:
        self.store.delete(routine)
        del self.routines[routine.id]

    def set_mode(self, mode: Mode) -> None:
        if mode != self.mode:
            self.store.set_singleton("mode", mode)
            self.mode = mode


def _named(kind: str, name: str, records: Iterable[_Named]) -> _Named:
    by_name = {record.name.casefold(): record for record in records}
    if record := by_name.get(name.strip().casefold()):
        return record
    raise unknown_name(kind, name, (each.name for each in by_name.values()), field=kind.lower())
