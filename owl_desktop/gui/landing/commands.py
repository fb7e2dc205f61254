"""Sends the commands that rehearse and land, and says how they ended."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from owl_desktop.control.jobs import InspectionView
from owl_desktop.control.landing import AwaitRehearsals, Landing, LandJobs, RehearseNow
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.landing import progress, reopening, wording
from owl_desktop.gui.landing.progress import Progress


def rehearse(context: Context) -> None:
    def began(inspections: tuple[InspectionView, ...]) -> None:
        ending = AwaitRehearsals(tuple(each.id for each in inspections))
        context.link.send(ending, lambda ended: context.toast(wording.rehearsed(ended)))

    context.link.send(RehearseNow(), began)


class Lander(QObject):
    """One landing at a time. It outlives the dialog, so the user can look elsewhere meanwhile."""

    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._context = context
        self._jobs: tuple[int, ...] = ()
        self.result: Landing | None = None  # with warnings or refusals, until the user has read it

    @property
    def progress(self) -> Progress | None:
        if not self._jobs:
            return None
        return progress.of_landing(self._context.link.snapshot, self._jobs) or Progress("Landing…")

    def land(self, plan: Landing, *, check: bool = True) -> None:
        """Lands no Job but those of the plan, though others may have become ready since."""
        self._jobs, self.result = tuple(job.id for job in plan.landed), None
        command = LandJobs(among=self._jobs, check=check)
        self._context.link.send(command, self._landed, self._refused)
        self.changed.emit()

    def forget_result(self) -> None:
        self.result = None
        self.changed.emit()

    def undo(self, landing: Landing) -> None:
        self.forget_result()
        reopening.reopen(self._context, [job.id for job in landing.landed], unmerge=True)

    def _landed(self, landing: Landing) -> None:
        self._jobs, self.result = (), landing if wording.needs_reading(landing) else None
        self.changed.emit()
        undo = partial(self.undo, landing) if landing.moves else None
        self._context.toast(wording.outcome(landing), undo)

    def _refused(self, error: OwlError) -> None:
        self._jobs = ()
        self.changed.emit()
        self._context.link.refused.emit(error)
