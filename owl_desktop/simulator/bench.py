"""Plays a scenario tick by tick. A tick is one second of the rules' own clock."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from owl_desktop.core import lifecycle
from owl_desktop.core.accounts import Account, AccountStatus
from owl_desktop.core.jobs import IN_QUEUE, Job, JobState, Policy, queue_order
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.projects import Project, ProjectStatus
from owl_desktop.core.runs import Cause, Ending, Run, has_timed_out
from owl_desktop.core.settings import Settings
from owl_desktop.core.text import counted, first_line
from owl_desktop.core.world import World
from owl_desktop.simulator.scenario import Attempt, BenchJob, Order, Scenario

MAX_TICKS = 120
NOT_MODELLED = "The bench has no TTL, Accounts, ceilings or idleness, and runs nothing real."


class Letter(StrEnum):
    """A job's state at one tick."""

    WAITING = "w"
    QUEUED = "q"
    RUNNING = "R"
    COMPLETED = "C"
    FAILED = "F"
    CANCELLED = "X"

    @property
    def meaning(self) -> str:
        return {
            Letter.WAITING: "not submitted, or backing off",
            Letter.QUEUED: "ready, no slot",
            Letter.FAILED: "failed for good",
        }.get(self, self.name.lower())


class Event(NamedTuple):
    tick: int
    text: str


class Replay(NamedTuple):
    timeline: dict[str, str]  # by job, a letter for each tick
    events: list[Event]
    finished: bool  # or else the bench stopped at its limit

    @property
    def ticks(self) -> int:
        return len(next(iter(self.timeline.values())))

    @property
    def summary(self) -> str:
        last = [letters[-1] for letters in self.timeline.values()]
        counts = ", ".join(f"{last.count(x)} {x.name.lower()}" for x in Letter if x in last)
        if self.finished:
            return f"Finished at tick {self.ticks - 1}: {counts}."
        return f"Stopped at the limit of {MAX_TICKS} ticks: {counts}."


_LETTERS = {
    JobState.ACTIVE: Letter.RUNNING,
    JobState.REVIEW: Letter.COMPLETED,
    JobState.BLOCKED: Letter.FAILED,
    JobState.CANCELLED: Letter.CANCELLED,
}
_SORT_KEYS: Mapping[Order, Callable[[Job], Any]] = {
    Order.FIRST_READY: lambda job: (job.ready_at, job.id),
    Order.QUEUE: queue_order,
}


def play(scenario: Scenario) -> Replay:
    bench = _Bench(scenario)
    for tick in range(MAX_TICKS):
        bench.step(tick)
        if bench.finished:
            break
    timeline = {
        job.name: "".join(letters)
        for job, letters in zip(scenario.jobs, bench.letters, strict=True)
    }
    return Replay(timeline, bench.events, bench.finished)


class _Bench:
    """A Job's id is its place in the scenario's list."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._jobs = [_as_job(index, job) for index, job in enumerate(scenario.jobs)]
        self._runs: dict[int, Run] = {}  # by Job
        self._tick = 0
        self.letters: list[list[Letter]] = [[] for _ in scenario.jobs]
        self.events: list[Event] = []

    @property
    def finished(self) -> bool:
        return not any(job.state in IN_QUEUE for job in self._jobs)

    def step(self, tick: int) -> None:
        self._tick = tick
        self._end_attempts()
        self._cancel()
        self._fill_slots()
        self._write_letters()

    def _say(self, job: Job, text: str) -> None:
        self.events.append(Event(self._tick, f"{job.title} {text}."))

    def _end_attempts(self) -> None:
        for index, run in sorted(self._runs.items()):
            worked = run.worked_seconds(self._tick)
            if cause := _how_it_ends(self._scenario.jobs[index], run.number, worked):
                del self._runs[index]
                job = lifecycle.after_run(self._jobs[index], Ending(cause), self._tick)
                self._jobs[index] = job
                self._say(job, _describe_ending(job, cause, self._tick))

    def _cancel(self) -> None:
        for job in self._jobs:
            if self._scenario.jobs[job.id].cancel == self._tick and job.state in IN_QUEUE:
                self._jobs[job.id] = lifecycle.drop(job)
                was_running = self._runs.pop(job.id, None)
                self._say(
                    job, "is cancelled, and frees its slot" if was_running else "is cancelled"
                )

    def _fill_slots(self) -> None:
        world = _world(self._scenario.slots, self._jobs, list(self._runs.values()))
        for job, launch, _ in plan(world, self._tick, _SORT_KEYS[self._scenario.order]).starts:
            number = job.runs_ended + 1
            self._jobs[job.id] = lifecycle.begin_run(job)
            self._runs[job.id] = Run(
                id=job.id,
                job_id=job.id,
                project_id=0,
                account_id=0,
                number=number,
                launch=launch,
                started_at=self._tick,
            )
            self._say(job, "starts" if number == 1 else f"starts attempt {number}")

    def _write_letters(self) -> None:
        for job, letters in zip(self._jobs, self.letters, strict=True):
            pending = Letter.WAITING if job.ready_at > self._tick else Letter.QUEUED
            letter = _LETTERS.get(job.state, pending)
            if letter is Letter.QUEUED and letters[-1:] != [letter]:
                self._say(job, "is ready, but no slot is free")
            letters.append(letter)


def _as_job(index: int, job: BenchJob) -> Job:
    never_spent = MAX_TICKS + 1
    return Job(
        id=index,
        title=first_line(job.name),
        project_id=0,
        account_id=0,
        rank=job.submit,
        ready_at=job.submit,
        ttl=never_spent,
        ttl_granted=never_spent,
        policy=Policy(
            retries=job.retries, backoff=job.backoff, retry_delay=job.delay, timeout=job.timeout
        ),
    )


def _world(slots: int, jobs: list[Job], runs: list[Run]) -> World:
    """One in which nothing but the slots holds a Job back."""
    return World(
        settings=Settings(max_parallel=slots, idle_after=0),
        machine=Machine(presence=Presence.AWAY),
        accounts={0: Account(id=0, name="", driver="", max_parallel=slots)},
        account_status={0: AccountStatus()},
        projects={0: Project(id=0, name="", path="", account_id=0, base="", max_parallel=slots)},
        project_status={0: ProjectStatus()},
        queue=[job for job in jobs if job.state in IN_QUEUE],
        runs=runs,
    )


def _how_it_ends(job: BenchJob, number: int, worked: float) -> Cause | None:
    attempt = job.attempts[number - 1] if number <= len(job.attempts) else Attempt.OK
    if attempt is not Attempt.HANG and worked == job.duration:
        if has_timed_out(worked, job.timeout):
            return Cause.TIMEOUT
        return Cause.PASSED if attempt is Attempt.OK else Cause.AGENT_ERROR
    # The timeout fires just after this tick, so the slot is free for the one that follows it.
    return Cause.TIMEOUT if has_timed_out(worked + 0.5, job.timeout) else None


def _describe_ending(job: Job, cause: Cause, tick: int) -> str:
    if cause is Cause.PASSED:
        return "completes"
    timeout = counted(int(job.policy.timeout or 0), "tick")
    failure = f"times out after {timeout}" if cause is Cause.TIMEOUT else "ends in an error"
    if job.state is JobState.BLOCKED:
        return f"{failure}, and fails for good: it has no retries left"
    wait = counted(int(job.ready_at - tick), "tick")
    when = f"waits {wait}, until tick {job.ready_at:.0f}" if job.ready_at > tick else "is ready"
    return f"{failure}; retry {job.failures} of {job.policy.retries} {when}"
