"""Plays the real queue forwards: `plan` decides, and this does what the Scheduler would."""

from collections import defaultdict
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.core import idleness, lifecycle
from owl_desktop.core.accounts import AccountStatus, FaultKind
from owl_desktop.core.automation import Routine, adds_job, fill_template, rules_fired_by
from owl_desktop.core.jobs import Job, JobState, Origin
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import Plan, Start, plan
from owl_desktop.core.runs import Cause, Ending, Phase, Run
from owl_desktop.core.text import first_line
from owl_desktop.core.world import World
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.front import Front
from owl_desktop.simulator.meter import Meter
from owl_desktop.simulator.span import Span
from owl_desktop.simulator.waits import Waits
from owl_desktop.simulator.work import Work


class Ended(NamedTuple):
    run: Run
    at: float
    cause: Cause


class Playback:
    """Its `world` holds collections of its own, which it changes in place as the night goes on.

    The Jobs that rules and routines add have ids below zero, since their real ids cannot be known.
    """

    def __init__(
        self, world: World, now: float, span: Span, estimate: Callable[[Job], Estimate]
    ) -> None:
        self.now = now
        self.jobs = dict(world.jobs)
        self.open: dict[int, Work] = {}  # by Run
        self.ended: list[Ended] = []
        self._span = span
        self._estimate = estimate
        self._front = Front(world, now)
        self.waits = Waits(span, self._front)
        self._statuses = {key: _probed(each) for key, each in world.account_status.items()}
        self._in_review = {key: list(world.in_review.get(key, ())) for key in world.projects}
        self._runs: list[Run] = []
        self._meters: dict[int, Meter] = {}  # by Account
        self._stale_meters = set(world.accounts)
        self._done: dict[int, float] = defaultdict(float)  # seconds, by Job
        self._made_up_ids = count(-1, -1)
        self._ranks = count(world.queue[-1].rank + 1 if world.queue else 0)
        self._fired = {(job.origin, job.parent_id) for job in world.jobs.values() if job.origin}
        self._machine_once_left = _left_alone(world, now, span.leave_at)
        self._has_left = False
        self.world = replace(
            world,
            serving=True,
            jobs=self.jobs,
            queue=self._front.jobs,
            account_status=self._statuses,
            in_review=self._in_review,
            runs=self._runs,
        )
        for run in world.runs:
            self._adopt(run)

    def play(self) -> None:
        """Goes on until the user is back."""
        while True:
            if not self._has_left and self.now >= self._span.leave_at:
                self.world = replace(self.world, machine=self._machine_once_left)
                self._has_left = True
            for work in [work for work in self.open.values() if work.ends_at <= self.now]:
                self._end(work, work.cause)
            self._front.reopen(self.now)
            if self.now >= self._span.back_at:
                return
            decided = self._decide()
            if self._has_left:
                self.waits.note(decided, self._runs)
            if self._has_left and not self.world.mode.shifts:  # a Shift may watch the whole queue
                self._front.shut_out(decided.gates)
            self._advance(decided.wake_at)

    def _adopt(self, run: Run) -> None:
        if job := self.jobs.get(run.job_id):
            is_early = run.phase in (Phase.PREPARING, Phase.SETUP)
            work = self._open(replace(run, phase=Phase.AGENT) if is_early else run, job)
            if run.stopping:
                self._end(work, run.stopping)

    def _decide(self) -> Plan:
        """Plans again whenever carrying out a plan frees a slot or changes the queue."""
        while True:
            self._runs[:] = [work.run for work in self.open.values()]
            decided = plan(self.world, self.now)
            if not (decided.stops or decided.due_routines or decided.shifts_over):
                break
            for run_id, stop in decided.stops.items():
                self._end(self.open[run_id], stop.cause)
            for routine in decided.due_routines:
                self._fire_routine(routine)
            if decided.shifts_over:
                shifts = [
                    each for each in self.world.mode.shifts if each not in decided.shifts_over
                ]
                self._set_mode(shifts=tuple(shifts))
                self.waits.forget_all()
        self._freeze_and_thaw(decided)
        for start in decided.starts:
            self._start(start)
        return decided

    def _set_mode(self, **changes: object) -> None:
        self.world = replace(self.world, mode=replace(self.world.mode, **changes))

    def _freeze_and_thaw(self, decided: Plan) -> None:
        for run_id, work in self.open.items():
            freeze = decided.freezes.get(run_id)
            if freeze == work.run.freeze:
                continue
            self._stale_meters.add(work.run.account_id)
            if freeze:
                work.freeze(freeze)
            else:
                work.thaw(self.now)

    def _fire_routine(self, routine: Routine) -> None:
        """Nobody accepts its Job tonight, so a routine's later times would add none."""
        others = [each for each in self.world.routines if each != routine]
        self.world = replace(self.world, routines=others)
        if adds_job(routine, self.jobs):
            origin = Origin("routine", routine.id, routine.name)
            self._add_job(routine.project_id, routine.prompt, origin)

    def _fire_rules(self, job: Job) -> None:
        for rule in rules_fired_by(job, self.world.rules):
            origin = Origin("rule", rule.id, str(rule.id))
            if (origin, job.id) not in self._fired:
                prompt = fill_template(rule.prompt, job, **_not_yet_known(job))
                self._add_job(rule.project_id, prompt, origin)

    def _add_job(self, project_id: int, prompt: str, origin: Origin) -> None:
        settings = self.world.settings
        job = Job(
            id=next(self._made_up_ids),
            title=first_line(prompt),
            project_id=project_id,
            account_id=self.world.projects[project_id].account_id,
            rank=next(self._ranks),
            ttl=settings.ttl,
            ttl_granted=settings.ttl,
            policy=settings.policy,
            origin=origin,
        )
        self.jobs[job.id] = job
        self._front.add(job)
        self.waits.forget(job.account_id)

    def _start(self, start: Start) -> None:
        job = lifecycle.begin_run(start.job)
        run = Run(
            id=next(self._made_up_ids),
            job_id=job.id,
            project_id=job.project_id,
            account_id=job.account_id,
            number=job.runs_ended + 1,
            launch=start.launch,
            started_at=self.now,
            ahead_of=start.ahead_of,
            phase=Phase.AGENT,
        )
        self._save(job)
        self._runs.append(self._open(run, job).run)
        if self.world.mode.after_short_break:
            self._set_mode(after_short_break=False)

    def _open(self, run: Run, job: Job) -> Work:
        self._stale_meters.add(run.account_id)
        work = self.open[run.id] = Work(run, job, self._estimate(job), self._done[job.id], self.now)
        return work

    def _end(self, work: Work, cause: Cause) -> None:
        run = self.open.pop(work.run.id).run
        worked = run.worked_seconds(self.now)
        detail = "It takes longer than its timeout" if cause is Cause.TIMEOUT else ""
        ending = Ending(cause, detail, worked_seconds=worked)
        job = lifecycle.after_run(work.job, ending, self.now)
        self._save(job)
        self.ended.append(Ended(run, self.now, cause))
        self._stale_meters.add(run.account_id)
        self.waits.forget(run.account_id)
        self._fire_rules(job)
        if job.state is JobState.REVIEW:
            self._in_review[job.project_id].append(job)
        elif not work.job.needs_plan:
            self._done[job.id] += worked
        if idleness.was_short_break(ending):
            self._set_mode(after_short_break=True)

    def _save(self, job: Job) -> None:
        self.jobs[job.id] = job
        if not job.manual:
            self._front.update(job)

    def _advance(self, wake_at: float | None) -> None:
        """Moves the clock to the next moment at which anything can change."""
        for account_id in self._stale_meters:
            self._reset_meter(account_id)
        self._stale_meters.clear()
        self.now = min(
            self._span.back_at if self._has_left else self._span.leave_at,
            wake_at or self._span.back_at,
            self._front.reopens_at,
            *[work.ends_at for work in self.open.values()],
            *[meter.turns_at for meter in self._meters.values()],
        )
        for account_id, meter in self._meters.items():
            self._statuses[account_id] = meter.status_at(self.now)
            if meter.turns_at <= self.now:
                self._stale_meters.add(account_id)

    def _reset_meter(self, account_id: int) -> None:
        runs = [
            (work.estimate, run.launch)
            for work in self.open.values()
            if (run := work.run).account_id == account_id
            and run.phase is Phase.AGENT
            and not run.freeze
        ]
        meter = self._meters.get(account_id)
        if not runs:
            self._meters.pop(account_id, None)
        elif not meter or meter.runs != runs or meter.turns_at <= self.now:
            self._meters[account_id] = Meter(self.world, account_id, runs, self.now)


def _not_yet_known(job: Job) -> dict[str, str]:
    """Words for what a rule's prompt will be told of this Job only on the night."""
    if job.id < 0:
        return {"id": "?", "branch": f"the branch of “{job.title}”"}
    return {} if job.workspace else {"branch": f"the branch of #{job.id}"}


def _left_alone(world: World, now: float, leave_at: float) -> Machine:
    """The user plugs in and goes. An app that cannot tell now will not be able to then."""
    machine = world.machine
    is_blind = world.serving and machine.presence is Presence.UNKNOWN
    has_gone = machine.presence is Presence.AWAY and leave_at <= now
    if is_blind or (has_gone and world.serving):
        return replace(machine, on_power=True, screen_held=False)
    return Machine(presence=Presence.AWAY, last_input_at=leave_at)


def _probed(status: AccountStatus) -> AccountStatus:
    """Probes take no time and all get through, unless only the user's sign-in could let them."""
    if status.hold and status.hold.kind is FaultKind.SIGN_IN:
        return status
    return replace(status, tool=replace(status.tool, can_probe=False))
