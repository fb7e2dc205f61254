"""What every part of the engine works on: the stored state, the steps and the ports."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from owl_desktop.control.app import Notice
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import World
from owl_desktop.engine.ledger import Ledger
from owl_desktop.engine.live_settings import LiveSettings
from owl_desktop.engine.ports import Ports
from owl_desktop.engine.steps import Mailbox, Steps
from owl_desktop.store.store import Store


class BaseContext:
    def __init__(self, store: Store, ports: Ports, *, serving: bool) -> None:
        self.paths, self.clock, self.workshop, _, self.listener = ports
        self.store = store
        self.serving = serving
        self.mailbox = Mailbox()
        self.ledger = Ledger(store)
        self.steps = Steps(self.ledger, self.mailbox, ports.background)
        self.live_settings = LiveSettings(ports.paths.config_file, store, self.steps)
        self._closing = False
        self._busy: set[int] = set()

    @property
    def settings(self) -> Settings:
        return self.live_settings.current

    @property
    def closing(self) -> bool:
        return self._closing

    def begin_closing(self) -> None:
        self._closing = True

    def now(self) -> float:
        return self.clock.now()

    def stored_world(self, *, lasting: bool = False) -> World:
        """The World without what is only observed: the machine, the disk and the branches.

        Unless `lasting`, it shares the ledger's Jobs, and is good only until they change.
        """
        ledger = self.ledger
        jobs = ledger.jobs.copies() if lasting else ledger.jobs
        return World(
            settings=self.settings,
            mode=ledger.mode,
            zone=self.clock.zone(),
            serving=self.serving,
            accounts=dict(ledger.accounts),
            account_status=dict(ledger.account_status),
            projects=dict(ledger.projects),
            project_status=dict(ledger.project_status),
            rules=tuple(ledger.rules.values()),
            routines=tuple(ledger.routines.values()),
            jobs=jobs.by_id,
            queue=jobs.queue,
            outside_queue=jobs.outside_queue,
            in_review=dict(ledger.jobs.in_review),
            held_jobs=tuple(self._busy),
            runs=tuple(ledger.runs.values()),
            other_work=[each for each in ledger.inspections.values() if not each.waiting],
            waiting_work=[each for each in ledger.inspections.values() if each.waiting],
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
