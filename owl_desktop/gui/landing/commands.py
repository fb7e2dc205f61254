"""Sends the commands that rehearse and land, and says how they ended."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from owl_desktop.control.jobs import AcceptJob, InspectionView, JobDetail
from owl_desktop.control.landing import AwaitRehearsals, Landing, LandJobs, RehearseNow
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery, MergeStyle
from owl_desktop.core.text import name_jobs
from owl_desktop.gui.context import Context
from owl_desktop.gui.landing import progress, reopening, wording
from owl_desktop.gui.landing.progress import Progress
from owl_desktop.gui.landing.wording import Entry, Result
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.repeat_guard import RepeatGuard


def rehearse(context: Context) -> None:
    def began(inspections: tuple[InspectionView, ...]) -> None:
        ending = AwaitRehearsals(tuple(each.id for each in inspections))
        context.link.send(ending, lambda ended: context.toast(wording.rehearsed(ended)))

    context.link.send(RehearseNow(), began)


class Lander(QObject):
    """One landing at a time. It carries on while the user looks elsewhere."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._jobs: tuple[int, ...] = ()
        self._doing = ""
        self._guard = RepeatGuard(self, self.changed.emit)
        self.result: Result | None = None  # if there is something to read, until it is closed

    @property
    def is_free(self) -> bool:
        return not (self._jobs or self._guard.isActive())

    @property
    def progress(self) -> Progress | None:
        if not self._jobs:
            return None
        return progress.of_landing(self._context.link.snapshot, self._jobs) or Progress(self._doing)

    def land(self, ids: Sequence[int], style: MergeStyle, *, check: bool = True) -> None:
        """Lands no Job but these, though others may have become ready since."""
        self._begin(ids)
        command = LandJobs(among=self._jobs, style=style, check=check)
        self._context.link.send(command, self._landed, self._refused)
        self._say(f"Merging {name_jobs(ids)}…")

    def deliver(self, ids: Sequence[int], delivery: Delivery) -> None:
        """Opens a pull request for each Job or keeps its branch, until one is refused."""
        self._begin(ids)
        records = self._context.link.snapshot.world.jobs
        done: list[JobDetail] = []

        def send_next() -> None:
            if len(done) == len(ids):
                self._finish(wording.of_deliveries(done))
                return
            job_id = ids[len(done)]
            self._context.link.send(AcceptJob(job_id, delivery), accepted, refused)
            verb = "Pushing" if delivery is Delivery.PULL_REQUEST else "Accepting"
            self._say(f"{verb} #{job_id}, {len(done) + 1} of {len(ids)}…")

        def accepted(job: JobDetail) -> None:
            done.append(job)
            send_next()

        def refused(error: OwlError) -> None:
            job = records[ids[len(done)]]
            entry = Entry(job.id, job.title, error.message, Tone.DANGER, error.remedy)
            self._finish(wording.of_deliveries(done, entry))

        send_next()

    def forget_result(self) -> None:
        self.result = None
        self.changed.emit()

    def undo(self, result: Result) -> None:
        self.forget_result()
        reopening.reopen(self._context, result.merged, unmerge=True)

    def _begin(self, ids: Sequence[int]) -> None:
        self._jobs, self.result = tuple(ids), None
        self._context.decision_begun.emit()

    def _say(self, doing: str) -> None:
        self._doing = doing
        self.changed.emit()

    def _landed(self, landing: Landing) -> None:
        self._finish(wording.of_landing(landing, self._jobs))

    def _finish(self, result: Result) -> None:
        self._jobs, self.result = (), result if result.entries else None
        self._guard.begin()
        self.changed.emit()
        self._context.toast(result.heading, partial(self.undo, result) if result.merged else None)

    def _refused(self, error: OwlError) -> None:
        self._jobs = ()
        self.changed.emit()
        self._context.link.refused.emit(error)
