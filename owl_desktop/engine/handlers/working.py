"""The user's say in when work happens: start, stop, pause and Shifts."""

from msgspec.structs import replace

from owl_desktop.control.app import Pause, Resume, ShiftView, StartShift, StopShift
from owl_desktop.control.command import Done
from owl_desktop.control.jobs import AwaitRun, JobDetail, StartJob, StopJob
from owl_desktop.core import admission, usage
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.history import SpellKind
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.opinions import mending
from owl_desktop.core.plan import Start, Stop
from owl_desktop.core.reasons import HOLDS, ReasonCode
from owl_desktop.core.runs import Cause, Launch
from owl_desktop.core.world import Shift
from owl_desktop.engine.context import Context, shutting_down
from owl_desktop.engine.handlers.inputs import check_duration
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.transitions import change_job


@handler
async def start_job(ctx: Context, command: StartJob) -> JobDetail:
    if _startable(ctx, command.id).state is JobState.PENDING:
        await ctx.survey.look_around()
        await _probe_if_due(ctx, command)
    while (job := _startable(ctx, command.id)).state is JobState.PENDING:
        if frozen := admission.admit(job, ctx.world(), ctx.now(), end_frozen=command.end_frozen):
            await ctx.runs.stop_and_wait(frozen[0], _making_room(job))
        elif inspection := admission.inspection_in_the_way(job, ctx.world()):
            await ctx.runs.stop_and_wait(inspection, _making_room(job))
        else:
            ctx.runs.start(Start(job, Launch.USER))
            return ctx.detail(job.id)
    admission.admit_takeover(job, ctx.world())
    if run := ctx.ledger.run_of(job.id):  # as the user's own Run, input no longer freezes it
        ctx.runs.set_freeze(replace(run, launch=Launch.USER), None)
    return ctx.detail(job.id)


def _making_room(job: Job) -> Stop:
    return Stop(Cause.STOPPED, f"Ended to make room for #{job.id}")


def _startable(ctx: Context, job_id: int) -> Job:
    if ctx.closing:
        raise shutting_down()
    return ctx.require(Action.START, ctx.job_to_change(job_id))


async def _probe_if_due(ctx: Context, command: StartJob) -> None:
    job = _startable(ctx, command.id)
    status = ctx.ledger.account_status[job.account_id]
    # The user may have changed the login since it was found to pay by use.
    unbounded = usage.lacks_money_ceiling(ctx.ledger.accounts[job.account_id], status.billing)
    if job.state is JobState.PENDING and (unbounded or admission.probes_first(status, ctx.now())):
        # A probe costs money, so it is sent only if nothing but a hold is in the way.
        held = HOLDS | {ReasonCode.NEEDS_CEILING}
        admission.admit(job, ctx.world(), ctx.now(), end_frozen=command.end_frozen, ignoring=held)
        await ctx.health.probe(job.account_id)


@handler
async def stop_job(ctx: Context, command: StopJob) -> JobDetail:
    job = ctx.require(Action.STOP, ctx.job_to_change(command.id))
    if run := ctx.ledger.execution_of(job.id):
        await ctx.runs.stop_and_wait(run, Stop(Cause.STOPPED, "You stopped it"))
    elif job.is_mending:
        change_job(ctx, mending.withdraw(job), "You took it back")
    return ctx.detail(job.id)


@handler
async def await_run(ctx: Context, command: AwaitRun) -> JobDetail:
    await ctx.runs.ended(command.run_id)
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
    await ctx.survey.look_at_bases()  # or it could end as empty with an Inspection due
    ledger, account_id = ctx.ledger, _account_id(ctx, command.account)
    ends = [each.until for each in ledger.mode.shifts if each.account_id == account_id]
    shift = Shift(account_id, max([ctx.now(), *ends]) + command.seconds, command.until_empty)
    others = (each for each in ledger.mode.shifts if each.account_id != account_id)
    ledger.set_mode(replace(ledger.mode, shifts=(*others, shift)))
    for run in ledger.executions:
        its_account = run.account_id or ledger.projects[run.project_id].account_id
        if run.launch is Launch.IDLE and shift.covers(its_account):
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
