"""Stands in for an Agent, which needs as long as the estimate says and never fails."""

from math import inf

from msgspec.structs import replace

from owl_desktop.core.jobs import Job
from owl_desktop.core.runs import Cause, Freeze, Run, has_timed_out
from owl_desktop.simulator.estimates import Estimate

_PLANNING_SHARE = 0.25
# What is left of a Run that has outlasted its estimate, or that has only its checks to do.
_LAST_SHARE = 0.1


class Work:
    """One made-up Run, or the rest of a real one."""

    def __init__(self, run: Run, job: Job, estimate: Estimate, done: float, now: float) -> None:
        """`done` is the seconds of the estimate that earlier Runs have worked off."""
        self.run = run
        self.job = job
        self.estimate = estimate
        self.needs = (
            estimate.seconds * _PLANNING_SHARE if job.needs_plan else estimate.seconds - done
        )
        worked = run.worked_seconds(now)
        if job.resume_at_checks or worked >= self.needs:
            self.needs = worked + estimate.seconds * _LAST_SHARE
        self.cause = Cause.PLANNED if job.needs_plan else Cause.PASSED
        self._lasts = self.needs
        if job.policy.timeout and has_timed_out(self.needs, job.policy.timeout):
            self.cause, self._lasts = Cause.TIMEOUT, job.policy.timeout
        self.ends_at = inf if run.freeze else now + max(self._lasts - worked, 0)

    def freeze(self, freeze: Freeze) -> None:
        self.run = replace(self.run, freeze=freeze)
        self.ends_at = inf

    def thaw(self, now: float) -> None:
        worked = self.run.worked_seconds(now)
        self.run = replace(self.run, freeze=None, frozen_seconds=now - self.run.started_at - worked)
        self.ends_at = now + max(self._lasts - worked, 0)
