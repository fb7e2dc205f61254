"""Hands a Job's conversation back to the user, and holds the Job while they talk."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.control.command import Done
from owl_desktop.control.conversations import BeginTalk, EndTalk, FollowTalk, OpenTalk, TalkView
from owl_desktop.core.actions import Action
from owl_desktop.core.conversations import carrying_on
from owl_desktop.core.conversations.records import Handover, ProcessId, Talk
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import is_review
from owl_desktop.core.jobs import Job
from owl_desktop.core.opinions import mending
from owl_desktop.core.plan import Stop
from owl_desktop.core.runs import Cause
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.monitoring.cleanup import bring_back_worktree
from owl_desktop.engine.monitoring.talks import end_finished_talks, set_talk
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.conversations import by_hand
from owl_desktop.system.processes.liveness import identify


@handler
async def begin_talk(ctx: Context, command: BeginTalk) -> TalkView:
    await _make_ready(ctx, command.id)
    if _talk_of(ctx, command.id, command.pid):  # its reply was lost
        set_talk(ctx, command.id, None)
    job = ctx.require(Action.TALK, ctx.job_to_change(command.id))
    set_talk(ctx, job.id, Talk(job.id, (_process(command.pid),)))
    with ctx.holding(job.id):
        inspection = ctx.world().inspection_of(job.id)
        if inspection and not is_review(inspection):  # a reviewer has a checkout of its own
            stop = Stop(Cause.REMOVED, "You took the conversation back")
            await ctx.runs.stop_and_wait(inspection, stop)
        return await _hand_back(ctx, ctx.ledger.job(job.id))


async def _hand_back(ctx: Context, job: Job) -> TalkView:
    project, account = ctx.ledger.projects[job.project_id], ctx.ledger.accounts[job.account_id]
    sources = list(carrying_on.to_take_back(job, ctx.store.runs_of(job.id)))
    view = await ctx.steps.elsewhere(
        partial(by_hand.prepare, ctx.paths, job, project, account, sources)
    )
    job = ctx.ledger.job(job.id)
    handover = replace(
        job.handover or Handover(),
        taken_back=view.conversation,
        taken_after_run=job.last_run_number,
    )
    if job.is_mending:  # a Run that mends is undone if it fails, and would take the talk with it
        job = mending.withdraw(job)
    change_job(ctx, replace(job, handover=handover), "You took the conversation back")
    return view


@handler
async def follow_talk(ctx: Context, command: FollowTalk) -> None:
    talk, tool = _talk_of(ctx, command.id, command.pid), identify(command.tool_pid)
    if talk and tool:
        set_talk(ctx, command.id, replace(talk, processes=(talk.processes[0], tool)))


@handler
async def end_talk(ctx: Context, command: EndTalk) -> None:
    if talk := _talk_of(ctx, command.id, command.pid):
        tools = talk.processes[1:]
        set_talk(ctx, command.id, replace(talk, processes=tools) if tools else None)
    end_finished_talks(ctx)


@handler
async def open_talk(ctx: Context, command: OpenTalk) -> Done:
    await _make_ready(ctx, command.id)
    job = ctx.require(Action.TALK, ctx.job_to_change(command.id))
    await ctx.steps.elsewhere(partial(by_hand.open_terminal, ctx.paths, job))
    return Done(f"Opened the conversation of #{job.id} in a terminal.")


async def _make_ready(ctx: Context, job_id: int) -> None:
    if ctx.ledger.job(job_id).has_conversation:
        await bring_back_worktree(ctx, job_id)
    end_finished_talks(ctx)


def _talk_of(ctx: Context, job_id: int, pid: int) -> Talk | None:
    """The Job's talk, if that process began it."""
    talk = ctx.ledger.mode.talk_in(job_id)
    return talk if talk and talk.processes[0].pid == pid else None


def _process(pid: int) -> ProcessId:
    if process := identify(pid):
        return process
    raise OwlError("Owl cannot see this process, so it could not tell when the talk is over.")
