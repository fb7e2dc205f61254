"""Drives a real Workshop as the Scheduler would, with shell scripts for Agents."""

import itertools
from pathlib import Path

import psutil
from msgspec import json
from msgspec.structs import replace

from owl_desktop.core.accounts import Account
from owl_desktop.core.jobs import Job, Policy
from owl_desktop.core.projects import Project
from owl_desktop.core.runs import Cause, Launch, Run, with_result
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.runs.orders import (
    Parent,
    PhaseBegan,
    ProcessesStarted,
    RunEnded,
    RunOrder,
    StageFinished,
    WorkspaceChanged,
)
from owl_desktop.runs.workshop import Work
from owl_desktop.system.paths import Paths
from tests.support.waiting import wait_until


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Workbench:
    def __init__(self, folder, repository, clock=None):
        self.folder = folder
        self.repository = repository
        self.paths = Paths.under(folder / "owl")
        self.paths.create()
        self.workshop = LocalWorkshop(self.paths, clock)
        self.project = Project(id=1, name="api", path=str(repository), account_id=1, base="main")
        self._ids = itertools.count(1)
        self._jobs = []

    def configure(self, **fields):
        self.project = replace(self.project, **fields)

    def add(self, title="Add a file", *, parent=None, timeout=120, **fields):
        number = next(self._ids)
        job = Job(id=number, title=title, project_id=1, account_id=1, rank=number, **fields)
        self._jobs.append(BenchJob(self, replace(job, policy=Policy(timeout=timeout)), parent))
        return self._jobs[-1]

    def finished(self, script="echo new > new.txt", **fields):
        """A Job whose Run has passed."""
        job = self.add(**fields)
        ending = job.run(script)
        assert ending.cause is Cause.PASSED, ending
        return job

    def wait_for(self, name):
        """Waits for a script to make the file $SIGNALS/`name`."""
        wait_until((self.folder / name).exists, f"the signal {name}")

    def process(self, name):
        """The process whose id a script writes to $SIGNALS/`name`."""
        file = self.folder / name
        return psutil.Process(int(wait_until(lambda: file.exists() and file.read_text(), name)))

    def close(self):
        for job in self._jobs:
            if job.handle:
                job.handle.end(Cause.QUIT, "")
                job.handle.join()
        self.workshop.close()


class BenchJob:
    """A Job, and the Reporter of its Runs."""

    def __init__(self, bench, job, parent):
        self.bench = bench
        self.job = job
        self.parent = parent
        self.endings = []
        self.events = []
        self.handle = None
        self.order = None
        self.on_event = lambda event: None

    def tell(self, event):
        self.events.append(event)
        self.on_event(event)
        match event:
            case WorkspaceChanged(workspace):
                self.job = replace(self.job, workspace=workspace)
            case ProcessesStarted(mark):
                self._note(processes=mark)
            case PhaseBegan(phase):
                self._note(phase=phase)
            case StageFinished(result):
                self._note(stages=with_result(self.order.run.stages, result))
            case RunEnded(ending):
                self.ended(ending)

    record = tell

    def _note(self, **fields):
        self.order = replace(self.order, run=replace(self.order.run, **fields))

    def ended(self, ending):
        json.encode(ending)  # as the store does
        self.endings.append(ending)
        needs_plan = self.job.needs_plan and ending.cause is not Cause.PLANNED
        self.job = replace(
            self.job, resume_at_checks=ending.resume_at_checks, needs_plan=needs_plan
        )
        return ending

    def order_for(self, script="", *, account=None, **fields):
        number = len(self.endings) + 1
        ids = {"job_id": self.job.id, "project_id": 1, "account_id": 1}
        project = self.bench.project
        self.order = RunOrder(
            run=Run(id=number, number=number, launch=Launch.USER, started_at=0, **ids),
            job=self.job,
            project=replace(project, env=project.env | {"SIGNALS": str(self.bench.folder)}),
            account=account or Account(id=1, name="work", driver="command", command=script),
            prompt="Do the task.",
            earlier=tuple(self.endings),
            parent=self._parent,
            **fields,
        )
        return self.order

    def start(self, script="", **fields):
        self.handle = self.bench.workshop.launch(self.order_for(script, **fields), self)
        return self.handle

    def wait(self):
        self.handle.join()
        assert isinstance(self.events[-1], RunEnded)
        return self.endings[-1]

    def run(self, script="", **fields):
        self.start(script, **fields)
        return self.wait()

    def interrupt(self, script, cause=Cause.USER_RETURNED, **fields):
        """Runs a script, and ends the Run once it has got to the end of that."""
        signal = f"reached-{self.job.id}-{len(self.endings)}"
        self.start(f'{script}\ntouch "$SIGNALS/{signal}"; sleep 600', **fields)
        self.bench.wait_for(signal)
        self.handle.end(cause, "Interrupted.")
        return self.wait()

    @property
    def changes(self):
        return next((ending.changes for ending in reversed(self.endings) if ending.changes), None)

    @property
    def changed(self):
        return {file.path for file in self.changes.files}

    @property
    def branch(self):
        return self.job.workspace.branch

    @property
    def worktree(self):
        return Path(self.job.workspace.path)

    @property
    def log(self):
        return self.bench.paths.agent_log(self.job.id, self.order.run.number)

    @property
    def briefing(self):
        return self.bench.paths.briefing(self.job.id, self.order.run.number).read_text()

    @property
    def _parent(self):
        parent = self.parent
        return parent and Parent(parent.job.workspace, parent.changes, parent.job.id)

    @property
    def work(self):
        last = self.endings[-1] if self.endings else None
        return Work(
            job_id=self.job.id,
            title=self.job.title,
            project=self.bench.project,
            workspace=self.job.workspace,
            changes=self.changes,
            parent=self._parent,
            summary=last.summary if last else "",
            checks=last.checks if last else (),
        )

    @property
    def standing(self):
        return self.bench.workshop.standings([self.work])[self.job.id]

    def deliver(self, delivery):
        return self.bench.workshop.deliver(self.work, delivery)

    def free(self, drop_branch=False):
        self.bench.workshop.free(self.work, drop_branch=drop_branch)
        self.job = replace(self.job, workspace=replace(self.job.workspace, freed=True))
