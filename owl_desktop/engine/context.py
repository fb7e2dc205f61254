"""What the Scheduler and the handlers work on: the base, and the owner of each kind of state."""

from pathlib import Path

from msgspec.structs import asdict, replace

from owl_desktop.control.jobs import EventView, JobDetail
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.control.wire import SHUTTING_DOWN
from owl_desktop.core.actions import Action, require_allowed
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.verdict import findings_of
from owl_desktop.core.jobs import Job
from owl_desktop.core.plan import Plan, plan
from owl_desktop.core.world import World
from owl_desktop.engine.archive import in_full
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.job_work import present_checks
from owl_desktop.engine.monitoring.health import AccountHealth
from owl_desktop.engine.monitoring.presence import PresenceMonitor
from owl_desktop.engine.monitoring.survey import Survey
from owl_desktop.engine.ports import Listener, Ports
from owl_desktop.engine.supervision.run_control import RunControl
from owl_desktop.engine.trials import Trials
from owl_desktop.store.store import Store

__all__ = ["Context", "Listener", "Ports", "shutting_down"]


def shutting_down() -> OwlError:
    return OwlError("Owl is shutting down.", code=SHUTTING_DOWN)


class Context(BaseContext):
    def __init__(self, store: Store, ports: Ports, *, serving: bool) -> None:
        super().__init__(store, ports, serving=serving)
        self.presence = PresenceMonitor(self)
        self.health = AccountHealth(self)
        self.survey = Survey(self, self.health)
        self.runs = RunControl(self, self.health)
        self.trials = Trials()
        self.review_edits = 0
        self.skill_edits = 0

    def world(self, *, lasting: bool = False) -> World:
        """Unless `lasting`, it shares the ledger's Jobs, and is good only until they change."""
        return replace(
            self.stored_world(lasting=lasting),
            machine=self.presence.machine,
            free_bytes=self.survey.free_bytes,
            standings=self.survey.standings,
            base_tips=self.survey.base_tips,
            new_bases=self.survey.new_bases,
        )

    def snapshot(self, *, lasting: bool = False) -> Snapshot:
        return self._snapshot(plan(self.world(lasting=lasting), self.now()))

    def glance(self) -> Snapshot:
        """A snapshot for a reply about one thing, made without scanning the queue.

        The last pass filled the slots. Only one that is kept during a probe takes a scan to find.
        """
        if self.health.probing:
            return self.snapshot()
        return self._snapshot(Plan(self.world(), self.now()))

    def _snapshot(self, decided: Plan) -> Snapshot:
        errors = (self.live_settings.problem, self.steps.save_failure)
        problems = tuple(str(error) for error in errors if error)
        snapshot = Snapshot(decided, self.paths, problems, self.review_edits)
        snapshot.skill_edits, snapshot.writes = self.skill_edits, self.store.writes
        return snapshot

    def detail(self, job_id: int) -> JobDetail:
        snapshot, store = self.glance(), self.store
        job = self.ledger.job(job_id)
        workspace, changes = job.workspace, None if job.expired else job.changes
        runs = in_full(self.paths, store.runs_of(job_id))
        inspections = in_full(self.paths, store.inspections_of(job_id))
        return JobDetail(
            **asdict(snapshot.job(job)),
            left_out=changes.left_out if changes else (),
            history_only=changes.history_only if changes else (),
            set_aside=changes.set_aside if changes else (),
            submodules=changes.submodules if changes else (),
            kept=workspace.kept if workspace and Path(workspace.kept).is_dir() else None,
            worktree_remark=workspace.remark if workspace and not job.expired else "",
            unfetched=workspace.unfetched if workspace else "",
            findings=tuple(findings_of(job, snapshot.world)),
            prompt=store.prompt(job_id),
            runs=tuple(snapshot.run(run) for run in runs),
            inspections=tuple(map(snapshot.inspection, inspections)),
            checks=present_checks(job, [*runs, *inspections]),
            notes=store.notes(job_id),
            attachments=tuple(map(snapshot.attachment, job.attachments)),
            history=tuple(
                EventView(snapshot.time(event.at), event.state, event.text)
                for event in store.history(job_id)
            ),
        )

    def require(self, action: Action, job: Job) -> Job:
        """Returns the Job if it allows the action, and refuses otherwise."""
        require_allowed(action, job, self.world())
        return job
