"""Plays the real queue forwards: `plan` decides, and this does what the Scheduler would."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from owl_desktop.control.forecast import ReviewCost
from owl_desktop.core import carrying_out, lifecycle, new_jobs
from owl_desktop.core.accounts import AccountStatus, FaultKind
from owl_desktop.core.automation import Routine, adds_job, rules_fired_by
from owl_desktop.core.inspections.records import AskReviewer, Inspection, Rehearse, is_review
from owl_desktop.core.inspections.results import after_inspection, after_rehearsal
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing.lineups import lineups
from owl_desktop.core.landing.records import Rehearsed
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import Plan, Start, plan
from owl_desktop.core.queue_index import IndexedQueue
from owl_desktop.core.runs import Cause, Ending, Execution, Phase, Run
from owl_desktop.core.work import Changes, FileChange, Workspace
from owl_desktop.core.world import Mode, World
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.meter import Meter
from owl_desktop.simulator.past import NO_PAST, Past, keys_in
from owl_desktop.simulator.reviews import after_review, estimate_for, review_costs
from owl_desktop.simulator.span import Span
from owl_desktop.simulator.waits import Waits
from owl_desktop.simulator.work import Timed, Work, other_work

_MADE_UP = "a commit"
_ENDS_AT, _TURNS_AT = attrgetter("ends_at"), attrgetter("turns_at")


class Ended(NamedTuple):
    run: Run
    at: float
    cause: Cause


class Playback:
    """Its `world` holds collections of its own, which it changes in place as the night goes on.

    The Jobs that rules and routines add have ids below zero, since their real ids cannot be known.
    """

    def __init__(
        self,
        world: World,
        now: float,
        span: Span,
        estimate: Callable[[Job], Estimate],
        past: Past = NO_PAST,
    ) -> None:
        self.now = now
        self._queue = IndexedQueue(world.queue, world.jobs)
        self.jobs = self._queue.by_id
        self.open: dict[int, Work] = {}  # by Run
        self.ended: list[Ended] = []
        self.inspected: list[tuple[Inspection, float]] = []  # each with the seconds that it took
        self._inspection_seconds = past.inspection_seconds
        self._reviews: list[tuple[Inspection, float, Cause | None]] = []
        self._measured_reviews = past.reviews
        self._span = span
        self._estimate = estimate
        self.waits = Waits(span, self._queue)
        self._statuses = {key: _probed(each) for key, each in world.account_status.items()}
        self._in_review = {key: list(world.in_review.get(key, ())) for key in world.projects}
        self._more_in_review: dict[int, int] = defaultdict(int)
        self._runs: list[Run] = []
        self._meters: dict[int, Meter] = {}  # by Account
        self._stale_meters = set(world.accounts)
        self._done: dict[int, float] = defaultdict(float)  # seconds, by Job
        self._made_up_ids = count(-1, -1)
        self._last_rank = world.queue[-1].rank if world.queue else 0
        self._keys = {*past.keys, *keys_in(world)} if world.rules else set()
        self._dropped = past.dropped
        self._machine_once_left = _left_alone(world, now, span.leave_at)
        self._has_left = False
        self.world = replace(
            world,
            serving=True,
            jobs=self.jobs,
            queue=self._queue,
            account_status=self._statuses,
            in_review=self._in_review,
            more_in_review=self._more_in_review,
            runs=self._runs,
            waiting_work=[each for each in world.waiting_work if not each.stopping],
        )
        self._other: list[Timed[Execution]] = []
        self._keep_other([self._timed(each) for each in world.other_work if not each.stopping])
        for run in world.runs:
            self._adopt(run)

    def play(self) -> None:
        """Goes on until the user is back."""
        while True:
            if not self._has_left and self.now >= self._span.leave_at:
                self._change_world(machine=self._machine_once_left)
                self._has_left = True
            for work in list(self.open.values()):
                if work.ends_at <= self.now:
                    self._end(work, work.cause)
            for other in self._other:
                if other.ends_at <= self.now:
                    self._end_other(other.run, Cause.PASSED)
            self._queue.reopen(self.now)
            if self.now >= self._span.back_at:
                return
            decided = self._decide()
            if self._has_left:
                self.waits.note(decided, self._runs)
            if closed := decided.gates.found_closed():
                self._queue.close(closed)
            self._advance(decided.wake_at)

    def review_costs(self) -> Iterator[ReviewCost]:
        still_open = [each for each in self.world.inspections if is_review(each)]
        unfinished = [(e, e.worked_seconds(self.now), None) for e in still_open if not e.waiting]
        return review_costs([*self._reviews, *unfinished], self.world, self._measured_reviews)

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
            self._stop(decided)
            for routine in decided.due_routines:
                self._fire_routine(routine)
            if decided.shifts_over:
                self._set_mode(carrying_out.without_shifts(self.world.mode, decided.shifts_over))
                self.waits.forget_all()
        if self.open or self._other:
            self._freeze_and_thaw(decided)
        for inspection in decided.inspections:
            self._inspect(inspection)
        for start in decided.starts:
            self._start(start)
        return decided

    def _stop(self, decided: Plan) -> None:
        for run_id, stop in decided.stops.items():
            if work := self.open.get(run_id):
                self._end(work, stop.cause)
        for other in (*self.world.other_work, *self.world.waiting_work):
            if other.id in decided.stops:
                self._end_other(other, decided.stops[other.id].cause)

    def _set_mode(self, mode: Mode) -> None:
        if mode is not self.world.mode:
            self._change_world(mode=mode)

    def _change_world(self, **changes: object) -> None:
        self.world = replace(self.world, **changes)
        self._queue.reopen(inf)  # the change may have lifted a reason

    def _keep_other(self, other: list[Timed[Execution]]) -> None:
        self._other = other
        self.world = replace(self.world, other_work=[each.run for each in other])

    def _timed(self, execution: Execution) -> Timed[Execution]:
        if isinstance(execution, Inspection) and execution.account_id is not None:
            self._stale_meters.add(execution.account_id)
            seconds = estimate_for(execution, self.world, self._measured_reviews).seconds
            return other_work(replace(execution, phase=Phase.AGENT), self.now, seconds)
        return other_work(execution, self.now, self._inspection_seconds.get(execution.project_id))

    def _inspect(self, inspection: Inspection) -> None:
        self._forget_other(inspection)
        inspection = replace(inspection, id=inspection.id or next(self._made_up_ids))
        inspection = carrying_out.begin_inspection(inspection, self.now)
        self._keep_other([*self._other, self._timed(inspection)])
        self._set_mode(carrying_out.mode_after_inspection_start(self.world.mode, inspection))

    def _forget_other(self, other: Execution) -> None:
        waiting = [each for each in self.world.waiting_work if each.id != other.id]
        self.world = replace(self.world, waiting_work=waiting)
        self._keep_other([each for each in self._other if each.run.id != other.id])

    def _end_other(self, other: Execution, cause: Cause) -> None:
        """An Inspection passes, as a Run does."""
        self._forget_other(other)
        if not isinstance(other, Inspection):
            return
        if other.account_id is not None:
            self._stale_meters.add(other.account_id)
        if isinstance(other.goal, AskReviewer):
            self._reviewed(other, other.goal, cause)
            return
        if cause is Cause.PASSED:
            self.inspected.append((other, other.worked_seconds(self.now)))
        if isinstance(other.goal, Rehearse) and cause is Cause.PASSED:
            self._rehearsed(other)
            statuses = dict(self.world.project_status)
            ending = Ending(cause, worked_seconds=other.worked_seconds(self.now))
            status = after_rehearsal(statuses[other.project_id], other.goal, ending, self.now)
            self.world = replace(self.world, project_status=statuses | {other.project_id: status})
        if other.job_id is not None and (old := self.jobs.get(other.job_id)):
            job = self._change(after_inspection(old, other, Ending(cause), self.now))
            if job.state is JobState.REVIEW and old.state is not JobState.REVIEW:
                self._in_review[job.project_id].append(job)
                self._queue.reopen(inf)
                self.waits.forget_all()

    def _reviewed(self, review: Inspection, goal: AskReviewer, cause: Cause) -> None:
        if not review.waiting:
            self._reviews.append((review, review.worked_seconds(self.now), cause))
        jobs = self._in_review[review.project_id]
        jobs[:] = [
            after_review(job, goal, cause, self.now) if job.id == review.job_id else job
            for job in jobs
        ]

    def _rehearsed(self, rehearsal: Inspection) -> None:
        in_review = self._in_review[rehearsal.project_id]
        for lineup in list(lineups(self.world)):
            if rehearsal.rehearses(lineup.project_id, lineup.base):
                done = Rehearsed(head="", base_tip="", settings="", lineup=lineup.key(self.world))
                ids = {job.id for job in lineup.jobs}
                in_review[:] = [replace(j, rehearsed=done) if j.id in ids else j for j in in_review]

    def _freeze_and_thaw(self, decided: Plan) -> None:
        timed: list[Timed[Any]] = [*self.open.values(), *self._other]
        for work in timed:
            freeze = decided.freezes.get(work.run.id)
            if freeze == work.run.freeze:
                continue
            if work.run.account_id is not None:
                self._stale_meters.add(work.run.account_id)
            if freeze:
                work.freeze(freeze)
            else:
                work.thaw(self.now)
        if self._other:
            self._keep_other(self._other)  # the world holds them as they were before

    def _fire_routine(self, routine: Routine) -> None:
        routines, added = [each for each in self.world.routines if each != routine], None
        if adds_job(routine, self.jobs) and new_jobs.has_room(len(self.jobs)):
            added = self._add(self._drafter(routine.project_id).job_of_routine(routine))
        routine = new_jobs.after_firing(routine, added, self.now, self.world.zone)
        if adds_job(routine, self.jobs):  # or it adds none tonight, since nobody accepts a Job
            routines.append(routine)
        self.world = replace(self.world, routines=routines)

    def _fire_rules(self, job: Job) -> None:
        for rule in rules_fired_by(job, self.world.rules):
            key = rule.project_id, new_jobs.rule_key(rule.id, job.id)
            if key not in self._keys and new_jobs.has_room(len(self.jobs)):
                self._keys.add(key)
                drafter = self._drafter(rule.project_id)
                draft, _ = drafter.job_of_rule(rule, job, **_not_yet_known(job))
                self._add(draft)

    def _drafter(self, project_id: int) -> new_jobs.Drafter:
        project = self.world.projects[project_id]
        return new_jobs.Drafter(project, self.world.settings, self._last_rank, self.now)

    def _add(self, draft: Job) -> Job:
        job = replace(draft, id=next(self._made_up_ids))
        self._last_rank = job.rank
        self._queue.put(job)
        self.waits.forget(job.account_id)
        return job

    def _change(self, job: Job) -> Job:
        old, parent_dropped = self.jobs[job.id], job.parent_id in self._dropped
        job = lifecycle.settle(old, job, self.now, parent_dropped=parent_dropped)
        self._queue.put(job)
        if self.world.rules and job.state is not old.state:
            self._fire_rules(job)
        return job

    def _start(self, start: Start) -> None:
        job, run = carrying_out.begin(start, self.now, next(self._made_up_ids), Phase.AGENT)
        self._runs.append(self._open(run, self._change(job)).run)
        self._set_mode(carrying_out.mode_after_start(self.world.mode, run.launch))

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
        # Rehearsals of tonight's work are played only where Owl knows how long one takes.
        has_reviewer = self.world.projects[job.project_id].reviewer_id is not None
        is_inspected = has_reviewer or job.project_id in self._inspection_seconds
        if job.state is JobState.REVIEW and is_inspected:
            job = _with_work(job, self.world)
        job = self._change(job)
        self.ended.append(Ended(run, self.now, cause))
        self._stale_meters.add(run.account_id)
        self.waits.forget(run.account_id)
        if job.state is JobState.REVIEW and is_inspected:
            self._in_review[job.project_id].append(job)
        elif job.state is JobState.REVIEW:
            self._more_in_review[job.project_id] += 1  # listed, it would slow every later plan
        elif not work.job.needs_plan:
            self._done[job.id] += worked
        self._set_mode(carrying_out.mode_after_ending(self.world.mode, ending))

    def _advance(self, wake_at: float | None) -> None:
        """Moves the clock to the next moment at which anything can change."""
        for account_id in self._stale_meters:
            self._reset_meter(account_id)
        self._stale_meters.clear()
        self.now = min(
            self._span.back_at if self._has_left else self._span.leave_at,
            wake_at or self._span.back_at,
            self._queue.reopens_at,
            *map(_ENDS_AT, (*self.open.values(), *self._other)),
            *map(_TURNS_AT, self._meters.values()),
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
        runs += [
            (estimate_for(each, self.world, self._measured_reviews), each.launch)
            for each in (self.world.inspections if self._other else ())
            if each.account_id == account_id and not (each.waiting or each.freeze)
        ]
        meter = self._meters.get(account_id)
        if not runs:
            self._meters.pop(account_id, None)
        elif not meter or meter.runs != runs or meter.turns_at <= self.now:
            self._meters[account_id] = Meter(self.world, account_id, runs, self.now)


def _with_work(job: Job, world: World) -> Job:
    base = job.base or world.projects[job.project_id].base
    changes = Changes(fork=_MADE_UP, head=_MADE_UP, files=(FileChange(path="", status="added"),))
    workspace = job.workspace or Workspace(branch="", path="", refs="", base=base)
    return replace(job, workspace=workspace, changes=changes)


def _not_yet_known(job: Job) -> dict[str, str]:
    """Words for what a rule's prompt will be told of this Job only on the night."""
    if job.id < 0:
        return {"id": "?", "branch": f"the branch of “{job.title}”"}
    return {} if job.workspace and job.workspace.branch else {"branch": f"the branch of #{job.id}"}


def _left_alone(world: World, now: float, leave_at: float) -> Machine:
    """The user plugs in and goes. An app that cannot tell now will not be able to then."""
    machine = world.machine
    is_blind = world.serving and machine.presence is Presence.UNKNOWN
    has_gone = machine.presence is Presence.AWAY and leave_at <= now
    if is_blind or (has_gone and world.serving):
        return replace(machine, on_power=True, screen_held=False)
    return Machine(presence=Presence.AWAY, last_input_at=leave_at)


def _probed(status: AccountStatus) -> AccountStatus:
    """Probes take no time and all get through, unless only the user could let them."""
    if status.hold and status.hold.kind in (FaultKind.SIGN_IN, FaultKind.INCOMPATIBLE):
        return status
    return replace(status, tool=replace(status.tool, can_probe=False))
