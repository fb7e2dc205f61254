"""The user's say in when work happens: start, stop, pause and Shifts."""

from msgspec.structs import replace

from owl_desktop.control.app import Pause, Resume, ShiftView, StartShift, StopShift
from owl_desktop.control.command import Done
from owl_desktop.control.jobs import FROZEN_RUN_HOLDS_SLOT, AwaitRun, JobDetail, StartJob, StopJob
from owl_desktop.core import lifecycle, usage
from owl_desktop.core.errors import OwlError
from owl_desktop.core.gates import Gates
from owl_desktop.core.history import SpellKind
from owl_desktop.core.jobs import IN_QUEUE, Job, JobState
from owl_desktop.core.plan import Start, Stop
from owl_desktop.core.reasons import HOLDS, ReasonCode
from owl_desktop.core.runs import Cause, Launch, Run
from owl_desktop.core.slots import Slots
from owl_desktop.core.world import Shift
from owl_desktop.engine.context import Context, shutting_down
from owl_desktop.engine.handlers.inputs import check_duration
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.monitoring import probes, survey
from owl_desktop.engine.supervision import run_control


@handler
async def start_job(ctx: Context, command: StartJob) -> JobDetail:
    job = _startable(ctx, command.id)
    if job.state is JobState.PENDING:
        await survey.look_around(ctx)
        await _probe_if_due(ctx, command)
    while (job := _startable(ctx, command.id)).state is JobState.PENDING:
        if frozen := _runs_in_the_way(ctx, job, command):
            run_control.stop(
                ctx, frozen[0], Stop(Cause.STOPPED, f"Ended to make room for #{job.id}")
            )
            await run_control.ended(ctx, frozen[0].id)
        else:
            run_control.start(ctx, Start(job, Launch.USER))
            return ctx.detail(job.id)
    _take_over(ctx, job)
    return ctx.detail(job.id)


def _startable(ctx: Context, job_id: int) -> Job:
    if ctx.closing:
        raise shutting_down()
    job = ctx.job_to_change(job_id)
    lifecycle.require_state(job, IN_QUEUE, "start")
    return job


async def _probe_if_due(ctx: Context, command: StartJob) -> None:
    """A held Account is probed at once: the user may just have mended it."""
    job = _startable(ctx, command.id)
    status = ctx.ledger.account_status[job.account_id]
    is_due = usage.needs_probe(status, ctx.now()) or (status.hold and status.tool.can_probe)
    if job.state is JobState.PENDING and is_due:
        _runs_in_the_way(ctx, job, command, ignoring=HOLDS)
        await probes.probe(ctx, job.account_id)


def _runs_in_the_way(
    ctx: Context, job: Job, command: StartJob, ignoring: frozenset[ReasonCode] = frozenset()
) -> list[Run]:
    """The frozen Runs to end first. Anything else in the way is a refusal."""
    world = ctx.world()
    for reason in Gates(world, ctx.now()).refusals(job):
        if reason.code not in ignoring:
            raise OwlError(f"#{job.id} cannot start. {reason.text}", code=reason.code)
    working = tuple(run for run in world.runs if not run.freeze)
    if full := Slots(replace(world, runs=working)).reason(job):
        raise OwlError(f"#{job.id} cannot start. {full.text}", code=full.code)
    cap = Slots(world).binding_cap(job)
    holders = {holder.job_id for holder in cap.holders} if cap else set()
    frozen = [run for run in world.runs if run.freeze and run.job_id in holders]
    if frozen and not command.end_frozen:
        raise OwlError(
            f"The frozen Run of #{frozen[0].job_id} holds the slot. Ending it keeps its work, "
            "and takes one off its TTL.",
            code=FROZEN_RUN_HOLDS_SLOT,
        )
    return frozen


def _take_over(ctx: Context, job: Job) -> None:
    """Makes an open Run the user's own, which thaws it and keeps input from freezing it."""
    run = ctx.ledger.run_of(job.id)
    if run is None or run.stopping:
        raise OwlError(f"The Run of #{job.id} is ending. Start the Job once it has.")
    if ctx.ledger.mode.paused:
        raise OwlError(f"#{job.id} cannot go on until you resume Owl.", code=ReasonCode.PAUSED)
    if run.launch is Launch.USER and not run.freeze:
        raise OwlError(f"#{job.id} is running already.")
    run_control.set_freeze(ctx, replace(run, launch=Launch.USER), None)


@handler
async def stop_job(ctx: Context, command: StopJob) -> JobDetail:
    job = ctx.job_to_change(command.id)
    lifecycle.require_state(job, [JobState.ACTIVE], "stop")
    if run := ctx.ledger.run_of(job.id):
        run_control.stop(ctx, run, Stop(Cause.STOPPED, "You stopped it"))
        await run_control.ended(ctx, run.id)
    return ctx.detail(job.id)


@handler
async def await_run(ctx: Context, command: AwaitRun) -> JobDetail:
    await run_control.ended(ctx, command.run_id)
    return ctx.detail(command.job_id)


@handler
async def pause(ctx: Context, command: Pause) -> Done:
    ctx.ledger.set_mode(replace(ctx.ledger.mode, paused=True))
    ctx.store.begin_spell(SpellKind.PAUSED, ctx.now())
    return Done("Paused. Runs are frozen, and nothing starts until you resume.")


@handler
async def resume(ctx: Context, command: Resume) -> Done:
    was_paused = ctx.ledger.mode.paused
    ctx.ledger.set_mode(replace(ctx.ledger.mode, paused=False))
    ctx.store.end_spell(SpellKind.PAUSED, ctx.now())
    return Done("Resumed." if was_paused else "Owl was not paused.")


def _account_id(ctx: Context, name: str | None) -> int | None:
    return None if name is None else ctx.ledger.account_named(name).id


@handler
async def start_shift(ctx: Context, command: StartShift) -> ShiftView:
    check_duration(command.seconds, 1, "A Shift", "seconds")
    ledger, account_id = ctx.ledger, _account_id(ctx, command.account)
    ends = [each.until for each in ledger.mode.shifts if each.account_id == account_id]
    shift = Shift(account_id, max([ctx.now(), *ends]) + command.seconds, command.until_empty)
    others = (each for each in ledger.mode.shifts if each.account_id != account_id)
    ledger.set_mode(replace(ledger.mode, shifts=(*others, shift)))
    for run in list(ledger.runs.values()):
        if run.launch is Launch.IDLE and shift.covers(run.account_id):
            ledger.save_run(replace(run, launch=Launch.SHIFT))
    return ctx.glance().shift(shift)


@handler
async def stop_shift(ctx: Context, command: StopShift) -> Done:
    mode, account_id = ctx.ledger.mode, _account_id(ctx, command.account)
    kept = tuple(each for each in mode.shifts if account_id not in (None, each.account_id))
    if account_id is not None and kept == mode.shifts and any(s.covers(account_id) for s in kept):
        raise OwlError("The Shift is for every Account, so stop it without naming one.")
    ctx.ledger.set_mode(replace(mode, shifts=kept))
    if kept == mode.shifts:
        return Done("There was no Shift.")
    return Done("The Shift is over. Runs that it started will finish.")
