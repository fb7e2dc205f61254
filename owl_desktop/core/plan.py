"""The one decision that the Scheduler, `owl status`, the forecast and the bench all share."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from owl_desktop.core import idleness, usage
from owl_desktop.core.automation import Routine, adds_job
from owl_desktop.core.gates import Gates
from owl_desktop.core.inspections.due import Due, due_inspections
from owl_desktop.core.inspections.records import AskReviewer, Inspection
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.queue_index import Line, candidates, line_of
from owl_desktop.core.reasons import HOLDS, Reason, ReasonCode
from owl_desktop.core.runs import Cause, Execution, Freeze, Launch, Phase
from owl_desktop.core.slots import Slots
from owl_desktop.core.world import Shift, World

KEEP_AWAKE_AHEAD_SECONDS = 12 * 3600

_GRACE_OVER = {
    Cause.USER_RETURNED: "You came back, and stayed longer than a frozen Run waits",
    Cause.POWER_LOST: "The machine stayed on battery longer than a frozen Run waits",
    Cause.PAUSED: "Owl stayed paused longer than a frozen Run waits",
    Cause.SLEPT: "The machine slept longer than a frozen Run waits",
}

_JOBS_CONSULTED = 200


class Start(NamedTuple):
    job: Job
    launch: Launch
    ahead_of: int | None = None  # the older Job that Focus put this one ahead of


class Stop(NamedTuple):
    cause: Cause
    detail: str


class Plan:
    """What to do now, why the rest must wait, and when to look again."""

    def __init__(self, world: World, now: float) -> None:
        self.world = world
        self.now = now
        self.gates = Gates(world, now)
        self.slots = Slots(world)
        self.starts: list[Start] = []
        self.inspections: list[Inspection] = []  # to start; one that is not stored yet has id 0
        self.probes: set[int] = set()  # Accounts
        self.freezes: dict[int, Freeze] = {}  # by Run; every other Run should be working
        self.stops: dict[int, Stop] = {}  # by Run
        self.due_routines: list[Routine] = []
        self.shifts_over: list[Shift] = []
        self.wake_at: float | None = None
        self.awaiting_probe: set[int] = set()  # Jobs whose slot is kept for them meanwhile
        self.work_ahead = bool(world.executions)

    @property
    def keep_awake(self) -> bool:
        world = self.world
        allowed = world.settings.keep_awake and world.machine.on_power and not world.mode.paused
        return allowed and self.work_ahead

    def reason(self, job: Job) -> Reason | None:
        """Why a pending Job is not starting. It is worded only now, when someone asks."""
        if job.state is not JobState.PENDING or any(job.id == s.job.id for s in self.starts):
            return None
        if job.id in self.awaiting_probe:
            account = self.world.accounts[job.account_id].name
            when = f"once the usage of {account} has been read"
            return Reason(ReasonCode.CEILING, f"Starts {when}", queue_text=f"Work starts {when}")
        return self.gates.reason(job) or self.slots.reason(job)

    def told_reason(self, job: Job) -> Reason | None:
        """The same, without a start time that something else would prevent."""
        reason = self.reason(job)
        return reason and self.gates.as_told(job, reason)

    @cached_property
    def nearest_to_starting(self) -> tuple[Job, Reason] | None:
        """The later a reason comes in the order of the codes, the nearer its Job is to starting."""
        if self.starts:
            return None
        jobs, codes = self.world.queue[:_JOBS_CONSULTED], list(ReasonCode)
        reasons = [(job, reason) for job in jobs if (reason := self.told_reason(job))]
        return max(reasons, key=lambda each: codes.index(each[1].code), default=None)

    def inspection_reason(self, inspection: Inspection) -> Reason | None:
        """Why an Inspection that waits is not starting."""
        if not inspection.waiting or inspection in self.inspections:
            return None
        reasons = self.gates.inspection_reasons(inspection)
        return reasons[0] if reasons else self.slots.reason(inspection)

    def look_again_at(self, moment: float | None) -> None:
        if moment is not None and moment > self.now:
            self.wake_at = moment if self.wake_at is None else min(self.wake_at, moment)

    def is_tonight(self, moment: float | None) -> bool:
        return moment is not None and moment <= self.now + KEEP_AWAKE_AHEAD_SECONDS


def plan(world: World, now: float, order: Callable[[Job], Any] | None = None) -> Plan:
    """Scans the queue oldest first, or by the sort key `order`, and fills every slot it can."""
    result = Plan(world, now)
    for run in world.executions:
        if not run.stopping:
            _oversee(result, run)
    _time_routines(result)
    if world.other_work or world.waiting_work:
        _oversee_inspections(result)
    due = due_inspections(world)
    _time_shifts(result, due)
    after_queue = _inspect_before_queue(result, due) if due else ()
    _fill_slots(result, world.queue if order is None else sorted(world.queue, key=order))
    for each in after_queue:
        _offer_slot_to_due(result, each)
    return result


def _oversee_inspections(result: Plan) -> None:
    """Stops those that have lost their purpose, and gives the user's own the first free slots."""
    world = result.world
    for each in world.inspections:
        if each.stopping:
            continue
        job = None if each.job_id is None else world.jobs.get(each.job_id)
        if world.projects[each.project_id].removed:
            result.stops[each.id] = Stop(Cause.REMOVED, "The Project was removed")
        elif each.account_id is not None and world.accounts[each.account_id].removed:
            result.stops[each.id] = Stop(Cause.REMOVED, "The Account was removed")
        elif each.job_id is not None and not (job and job.state in each.goal.job_states):
            result.stops[each.id] = Stop(Cause.REMOVED, "The Job no longer waits for a decision")
        elif each.waiting and each.is_for_the_evening and (why := why_not_now(result, each)):
            result.stops[each.id] = Stop(Cause.STOPPED, why.text)
        elif each.waiting:
            _offer_slot_to_user(result, each)


def why_not_now(result: Plan, inspection: Inspection) -> Reason | None:
    """Anything but other Inspections. A Run may keep its slot for hours."""
    reasons = result.gates.inspection_reasons(inspection)
    return reasons[0] if reasons else Slots(replace(result.world, other_work=())).reason(inspection)


def _offer_slot_to_user(result: Plan, inspection: Inspection) -> None:
    reasons = result.gates.inspection_reasons(inspection)
    if inspection.is_urgent or not result.slots.binding_cap(inspection):
        _take_slot(result, inspection, reasons)
    elif not reasons and (other := giving_way(result.world, result.slots, inspection)):
        result.stops[other.id] = Stop(Cause.STOPPED, "Ended to make room for your check")


def _take_slot(result: Plan, inspection: Inspection, reasons: Sequence[Reason]) -> bool:
    """Whether it took the free slot. One with an Agent keeps it while its Account is probed."""
    probe_first = False
    for reason in reasons:
        result.look_again_at(reason.until)
    if inspection.account_id is not None and all(reason.code in HOLDS for reason in reasons):
        status = result.world.account_status[inspection.account_id]
        result.look_again_at(status.hold.until if status.hold else None)
        if probe_first := usage.needs_probe(status, result.now):
            result.probes.add(inspection.account_id)
    if reasons:
        return False
    result.slots.take_for(inspection)
    if not probe_first:
        result.inspections.append(inspection)
    return True


def giving_way(world: World, slots: Slots, work: Job | Inspection) -> Inspection | None:
    """An automatic Inspection that holds a slot which the user wants for `work`."""
    cap = slots.binding_cap(work)
    if cap is None:
        return None
    rivals = (each for each in world.inspections if each.is_automatic)
    if cap.code is ReasonCode.ACCOUNT_CAP:
        return next((each for each in rivals if each.account_id == work.account_id), None)
    is_global = cap.code is ReasonCode.GLOBAL_CAP
    return next((each for each in rivals if is_global or each.project_id == work.project_id), None)


def _inspect_before_queue(result: Plan, due: Sequence[Due]) -> list[Due]:
    """Each Project gets one Inspection between two Runs. Returns those that follow the queue.

    A second opinion takes no turn: its Job must be mended before another builds on it.
    """
    had_turn, later = set(result.world.mode.inspected), []
    for each in due:
        if isinstance(each.goal, AskReviewer):
            _offer_slot_to_due(result, each)
        elif each.follows_queue_until > result.now or each.project_id in had_turn:
            later.append(each)
        elif _offer_slot_to_due(result, each):
            had_turn.add(each.project_id)
    return later


def inspection_for(result: Plan, due: Due) -> Inspection:
    return Inspection(
        id=0,
        goal=due.goal,
        job_id=due.job_id,
        project_id=due.project_id,
        account_id=due.account_id,
        model=due.model,
        launch=result.gates.launch_for(_account_of(result.world, due)),
        started_at=result.now,
        waiting=True,
    )


def _offer_slot_to_due(result: Plan, due: Due) -> bool:
    """Whether it took the slot."""
    inspection = inspection_for(result, due)
    reasons = result.gates.inspection_reasons(inspection)
    for moment in (due.ready_at, *(reason.until for reason in reasons)):
        result.look_again_at(moment)
    result.work_ahead |= result.is_tonight(due.ready_at) and _all_clear_tonight(result, reasons)
    if due.ready_at > result.now or result.slots.binding_cap(inspection):
        return False
    return _take_slot(result, inspection, reasons)


def _account_of(world: World, work: Due | Inspection) -> int:
    """The one whose Shift covers it."""
    return work.account_id or world.projects[work.project_id].account_id


def _oversee(result: Plan, run: Execution) -> None:
    world, now = result.world, result.now
    cause = idleness.why_frozen(world, run, now)
    freeze = run.freeze or (Freeze(cause, now) if cause else None)
    if freeze and cause:
        result.freezes[run.id] = freeze
        result.look_again_at(freeze.since + world.settings.grace)
        result.look_again_at(idleness.idle_from(world, world.settings.idle_after))
    if freeze and freeze.since + world.settings.grace <= now:
        result.stops[run.id] = Stop(freeze.cause, _GRACE_OVER[freeze.cause])
    elif run.phase is Phase.AGENT and run.account_id is not None:
        account = world.accounts[run.account_id]
        if ceiling := usage.ceiling_reached(world, account, run.launch, now):
            result.stops[run.id] = Stop(Cause.CEILING, ceiling.text)


def _time_routines(result: Plan) -> None:
    for routine in result.world.routines:
        if routine.due_at <= result.now:
            result.due_routines.append(routine)
        result.look_again_at(routine.due_at)
        if adds_job(routine, result.world.jobs):
            result.work_ahead |= result.is_tonight(routine.due_at)


def _time_shifts(result: Plan, due: Sequence[Due]) -> None:
    for shift in result.world.mode.shifts:
        is_empty = shift.until_empty and not _has_work(result.world, shift, due)
        if shift.until <= result.now or is_empty:
            result.shifts_over.append(shift)
        else:
            result.look_again_at(shift.until)


def _has_work(world: World, shift: Shift, due: Sequence[Due]) -> bool:
    inspections: list[Due | Inspection] = [*due, *world.inspections]
    return any(shift.covers(job.account_id) for job in world.queue) or any(
        shift.covers(_account_of(world, each)) for each in inspections
    )


def _fill_slots(result: Plan, queue: Sequence[Job]) -> None:
    if result.slots.all_taken:
        return
    # Within a pass slots only fill, so once a Job is refused for a reason that it shares with the
    # rest of its line, they are all refused.
    refused: set[Line] = set()
    for job in _scan_order(result.world, queue, refused):
        if (ready_at := result.gates.ready_at(job)) > result.now:
            result.look_again_at(ready_at)
            if not result.work_ahead and result.is_tonight(ready_at):
                result.work_ahead = _clears_tonight(result, job)
        elif result.world.inspection_of(job.id):
            continue  # it was sent back to the queue, and its Inspection is ending
        elif result.world.mode.talk_in(job.id):
            continue
        elif not _offer_slot(result, job, queue):
            refused.add(line_of(job))
        elif result.slots.all_taken:
            return


def _scan_order(world: World, queue: Sequence[Job], refused: set[Line]) -> Iterator[Job]:
    """The Jobs that a Focus covers, and then the others."""
    accounts = world.accounts.values()
    if focused := {(each.focus_project_id, each.id) for each in accounts if each.focus_project_id}:
        yield from candidates(queue, world.jobs, refused, only=focused)
        refused |= focused
    yield from candidates(queue, world.jobs, refused)


def _offer_slot(result: Plan, job: Job, queue: Sequence[Job]) -> bool:
    """Whether the Job took it. A probe is sent only for a Job that nothing else keeps waiting."""
    reasons = result.gates.shared_reasons(job)
    status = result.world.account_status[job.account_id]
    result.work_ahead = result.work_ahead or not reasons or _clears_tonight(result, job)
    if status.hold:
        result.look_again_at(status.hold.until)
    for reason in reasons:
        result.look_again_at(reason.until)
    if reasons and any(reason.code not in HOLDS for reason in reasons):
        return False
    if result.slots.binding_cap(job):
        return False
    if probe_first := usage.needs_probe(status, result.now):
        result.probes.add(job.account_id)
    if reasons:  # A held Account keeps no slot: its probe may take minutes, and fail.
        return False
    ahead_of = _overtaken(result, job, queue)
    result.slots.take(job, ahead_of)
    if probe_first:
        result.awaiting_probe.add(job.id)
    else:
        result.starts.append(Start(job, result.gates.launch_for(job.account_id), ahead_of))
    return True


def _clears_tonight(result: Plan, job: Job) -> bool:
    return _all_clear_tonight(result, result.gates.shared_reasons(job))


def _all_clear_tonight(result: Plan, reasons: Sequence[Reason]) -> bool:
    return all(
        reason.code is ReasonCode.MACHINE_IN_USE or result.is_tonight(reason.until)
        for reason in reasons
    )


def _overtaken(result: Plan, job: Job, queue: Sequence[Job]) -> int | None:
    """The oldest Job that could have had this slot, were it not for Focus."""
    world = result.world
    if not world.is_focused(job):
        return None
    refused: set[Line] = set()
    for older in candidates(queue, world.jobs, refused):
        if older is job:
            break
        is_held = result.gates.ready_at(older) > result.now or world.mode.talk_in(older.id)
        if is_held or line_of(older) == line_of(job):
            continue
        is_candidate = not world.is_focused(older) and result.gates.is_open(older)
        if is_candidate and not result.slots.binding_cap(older):
            return older.id
        refused.add(line_of(older))
    return None
