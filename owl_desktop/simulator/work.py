"""Stands in for an Agent, which needs as long as the estimate says and never fails."""

from math import inf
from typing import Generic, TypeVar

from owl_desktop.core.carrying_out import with_freeze
from owl_desktop.core.jobs import Job
from owl_desktop.core.runs import Cause, Execution, Freeze, Run, has_timed_out
from owl_desktop.simulator.estimates import Estimate

_PLANNING_SHARE = 0.25
# What is left of a Run that has outlasted its estimate, or that has only its checks to do.
_LAST_SHARE = 0.1
_OTHER_WORK_SECONDS = 5 * 60


_Execution = TypeVar("_Execution", bound=Execution)


class Timed(Generic[_Execution]):
    """Holds a slot until it has worked for `lasts` seconds in all."""

    def __init__(self, run: _Execution, lasts: float, worked: float, now: float) -> None:
        self.run = run
        self._lasts = lasts
        self.ends_at = inf if run.freeze else now + max(lasts - worked, 0)

    def freeze(self, freeze: Freeze) -> None:
        self.run = with_freeze(self.run, freeze, freeze.since)
        self.ends_at = inf

    def thaw(self, now: float) -> None:
        self.run = with_freeze(self.run, None, now)
        self.ends_at = now + max(self._lasts - self.run.worked_seconds(now), 0)


def other_work(execution: Execution, now: float, seconds: float | None = None) -> Timed[Execution]:
    """Work that is no attempt at a Job. Unless it was measured, it is given a usual length."""
    lasts = _OTHER_WORK_SECONDS if seconds is None else seconds
    return Timed(execution, lasts, execution.worked_seconds(now), now)


class Work(Timed[Run]):
    """One made-up Run, or the rest of a real one."""

    def __init__(self, run: Run, job: Job, estimate: Estimate, done: float, now: float) -> None:
        """`done` is the seconds of the estimate that earlier Runs have worked off."""
        self.job = job
        self.estimate = estimate
        self.needs = (
            estimate.seconds * _PLANNING_SHARE if job.needs_plan else estimate.seconds - done
        )
        worked = run.worked_seconds(now)
        if job.resume_at_checks or worked >= self.needs:
            self.needs = worked + estimate.seconds * _LAST_SHARE
        self.cause = Cause.PLANNED if job.needs_plan else Cause.PASSED
        lasts = self.needs
        if job.policy.timeout and has_timed_out(self.needs, job.policy.timeout):
            self.cause, lasts = Cause.TIMEOUT, job.policy.timeout
        super().__init__(run, lasts, worked, now)
