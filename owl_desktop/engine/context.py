"""What every part of the engine works on."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from msgspec.structs import asdict

from owl_desktop.control.app import Notice
from owl_desktop.control.jobs import EventView, JobDetail
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.control.wire import SHUTTING_DOWN
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job
from owl_desktop.core.machine import Machine
from owl_desktop.core.plan import Plan, plan
from owl_desktop.core.settings import Settings
from owl_desktop.core.work import Standing
from owl_desktop.core.world import World
from owl_desktop.engine.background import Background
from owl_desktop.engine.ledger import Ledger
from owl_desktop.engine.live_settings import LiveSettings
from owl_desktop.engine.steps import Mailbox, Promise, Steps
from owl_desktop.runs.orders import RunHandle
from owl_desktop.runs.workshop import Workshop
from owl_desktop.store.store import Store
from owl_desktop.system.clock import Clock
from owl_desktop.system.paths import Paths


def shutting_down() -> OwlError:
    return OwlError("Owl is shutting down.", code=SHUTTING_DOWN)


class Listener:
    """Whatever hosts the Scheduler. Its methods are called on the scheduler thread."""

    has_tray: bool | None = None  # None where there is no window

    def planned(self, snapshot: Snapshot) -> None:
        """After every pass, with a snapshot that later changes do not touch."""

    def noticed(self, notice: Notice) -> None:
        """Something that the user should hear of."""

    def safety_pass_began(self) -> None:
        """The time to read again what sends no events."""

    def quit_requested(self) -> None:
        """A client asked the app to quit."""

    def window_requested(self) -> None:
        """A client asked for the window."""


class Ports(NamedTuple):
    """All that the Scheduler touches outside its database, so that a test can make it up."""

    paths: Paths
    clock: Clock
    workshop: Workshop
    background: Background
    listener: Listener


class Context:
    def __init__(self, store: Store, ports: Ports, *, serving: bool) -> None:
        self.paths, self.clock, self.workshop, _, self.listener = ports
        self.store = store
        self.serving = serving
        self.closing = False
        self.mailbox = Mailbox()
        self.ledger = Ledger(store)
        self.steps = Steps(self.ledger, self.mailbox, ports.background)
        self.live_settings = LiveSettings(ports.paths.config_file, store)
        self.machine = Machine()
        self.free_bytes: int | None = None
        self.standings: dict[int, Standing] = {}
        self.handles: dict[int, RunHandle] = {}  # by Run
        self.run_ends: dict[int, Promise[None]] = {}  # by Run
        self.probes: dict[int, Promise[None]] = {}  # those in flight, by Account
        self.trials: dict[str, threading.Event] = {}  # by ticket; setting one stops it
        self.distrusted_until: dict[int, float] = {}  # Accounts whose tool let a Run down
        self.unsaved: list[Callable[[], object]] = []  # ends of Runs, until the disk takes them
        self._busy: set[int] = set()

    @property
    def settings(self) -> Settings:
        return self.live_settings.current

    def now(self) -> float:
        return self.clock.now()

    def world(self, *, lasting: bool = False) -> World:
        """Unless `lasting`, it shares the ledger's Jobs, and is good only until they change."""
        ledger, jobs = self.ledger, self.ledger.jobs
        return World(
            settings=self.settings,
            machine=self.machine,
            mode=ledger.mode,
            zone=self.clock.zone(),
            serving=self.serving,
            free_bytes=self.free_bytes,
            accounts=dict(ledger.accounts),
            account_status=dict(ledger.account_status),
            projects=dict(ledger.projects),
            project_status=dict(ledger.project_status),
            rules=tuple(ledger.rules.values()),
            routines=tuple(ledger.routines.values()),
            jobs=jobs.by_id.copy() if lasting else jobs.by_id,
            queue=jobs.queue.copy() if lasting else jobs.queue,
            outside_queue=jobs.outside_queue.copy() if lasting else jobs.outside_queue,
            in_review=dict(jobs.in_review),
            standings=self.standings,
            runs=tuple(ledger.runs.values()),
        )

    def snapshot(self, *, lasting: bool = False) -> Snapshot:
        return self._snapshot(plan(self.world(lasting=lasting), self.now()))

    def glance(self) -> Snapshot:
        """For a reply about one thing. It spares the scan, since the last pass filled the slots.

        Only a slot that is kept for a Job during a probe takes a scan to find.
        """
        return self.snapshot() if self.probes else self._snapshot(Plan(self.world(), self.now()))

    def _snapshot(self, decided: Plan) -> Snapshot:
        errors = (self.live_settings.problem, self.steps.save_failure)
        return Snapshot(decided, self.paths, tuple(str(error) for error in errors if error))

    def detail(self, job_id: int) -> JobDetail:
        snapshot, store = self.glance(), self.store
        return JobDetail(
            **asdict(snapshot.job(self.ledger.job(job_id))),
            prompt=store.prompt(job_id),
            runs=tuple(snapshot.run(run) for run in store.runs_of(job_id)),
            notes=store.notes(job_id),
            history=tuple(
                EventView(snapshot.time(event.at), event.state, event.text)
                for event in store.history(job_id)
            ),
        )

    def notify(self, notice: Notice) -> None:
        self.steps.after_commit(partial(self.listener.noticed, notice))

    def is_busy(self, job_id: int) -> bool:
        return job_id in self._busy

    def job_to_change(self, job_id: int) -> Job:
        job = self.ledger.job(job_id)
        if self.is_busy(job_id):
            raise OwlError(f"Owl is still working on the branch of #{job_id}. Try again shortly.")
        return job

    @contextmanager
    def holding(self, job_id: int) -> Iterator[Job]:
        """Keeps other commands off a Job while its branch is worked on elsewhere."""
        job = self.job_to_change(job_id)
        self._busy.add(job_id)
        try:
            yield job
        finally:
            self._busy.remove(job_id)
