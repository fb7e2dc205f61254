"""What the user can do to Jobs, wherever in the window they are shown."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from owl_desktop.control.command import Command
from owl_desktop.control.jobs import (
    FROZEN_RUN_HOLDS_SLOT,
    AwaitInspection,
    CheckJob,
    DropJob,
    EditJob,
    ExtendJob,
    FreeJob,
    JobDetail,
    JobOptions,
    MoveJobs,
    RestoreJob,
    RetryJob,
    ShowJob,
    StartJob,
    StopJob,
)
from owl_desktop.control.review import ReviewJob
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import counted, first_line, name_jobs
from owl_desktop.gui.context import Context
from owl_desktop.gui.widgets.dialogs import confirm

USUAL_EXTENSION = ExtendJob(0).ttl


def start(context: Context, parent: QWidget, job_id: int) -> None:
    """If a frozen Run holds the slot, offers to end that one."""

    def on_refusal(error: OwlError) -> None:
        if error.code == FROZEN_RUN_HOLDS_SLOT:
            offer_to_end_frozen(parent, job_id, error, context.link.send)
        else:
            context.link.refused.emit(error)

    context.link.send(StartJob(job_id), on_error=on_refusal)


def offer_to_end_frozen(
    parent: QWidget, job_id: int, refusal: OwlError, send: Callable[[StartJob], object]
) -> None:
    insist = partial(send, StartJob(job_id, end_frozen=True))
    confirm(parent, "End the frozen Run?", refusal.message, f"End it and start #{job_id}", insist)


def stop(context: Context, ids: Sequence[int]) -> None:
    context.toast(f"Stopping {_named(ids)}…")
    said = f"Stopped {_named(ids)}. The work so far is kept."
    _in_turn(context, map(StopJob, ids), lambda: context.toast(said))


def check(context: Context, job_id: int) -> None:
    _inspect(context, CheckJob(job_id))


def review(context: Context, job_id: int) -> None:
    _inspect(context, ReviewJob(job_id))


def _inspect(context: Context, command: CheckJob | ReviewJob) -> None:
    """Says how it ended, since the Job may then have moved to another page."""
    job_id = command.id

    def ended(job: JobDetail) -> None:
        context.toast(f"#{job_id}: {first_line(job.inspections[-1].detail)}")

    def began(job: JobDetail) -> None:
        context.link.send(AwaitInspection(job_id, job.inspections[-1].id), ended)

    context.link.send(command, began)


def extend(context: Context, ids: Sequence[int], runs: int = USUAL_EXTENSION) -> None:
    said = f"Gave {_named(ids)} {counted(runs, 'more Run')}."
    _in_turn(context, (ExtendJob(each, runs) for each in ids), lambda: context.toast(said))


def retry(context: Context, job_id: int) -> None:
    context.decision_begun.emit()
    context.link.send(RetryJob(job_id), lambda _: context.toast(f"#{job_id} is queued again."))


def set_manual(context: Context, ids: Sequence[int], manual: bool) -> None:
    said = f"Moved {_named(ids)} to the {'Backlog' if manual else 'queue'}."
    edits = (EditJob(id=each, options=JobOptions(manual=manual)) for each in ids)
    _in_turn(
        context, edits, lambda: context.toast(said, lambda: set_manual(context, ids, not manual))
    )


def drop(context: Context, ids: Sequence[int]) -> None:
    said = f"Dropped {_named(ids)}."
    context.decision_begun.emit()
    _in_turn(context, map(DropJob, ids), lambda: context.toast(said, lambda: restore(context, ids)))


def ask_if_at_work(
    context: Context, parent: QWidget, ids: Sequence[int], then_drop: Callable[[], object]
) -> None:
    """Undo brings a dropped Job back, but not the Run that dropping it ended."""
    running = {run.job_id for run in context.link.snapshot.world.runs}
    if not (at_work := [each for each in ids if each in running]):
        then_drop()
        return
    verb = "is" if len(at_work) == 1 else "are"
    text = (
        f"{name_jobs(at_work)} {verb} at work. Dropping a Job ends its Run. The work so far is "
        "kept, and you can restore the Job from History."
    )
    confirm(parent, f"Drop {_named(ids)}?", text, "Drop", then_drop)


def move(context: Context, order: Sequence[int], command: MoveJobs) -> None:
    """Offers to put the Jobs back as they are in `order`."""
    moved, follower = set(command.ids), None
    before: dict[int | None, list[int]] = {}  # the moved Jobs, by the first below that stays
    for each in reversed(order):
        if each in moved:
            before.setdefault(follower, []).append(each)
        else:
            follower = each
    if list(before) == [command.before]:
        return

    def undo() -> None:
        moves = (MoveJobs(tuple(ids), below) for below, ids in before.items())
        _in_turn(context, moves, lambda: context.toast(f"Moved {_named(command.ids)} back."))

    context.link.send(command, lambda _: context.toast(f"Moved {_named(command.ids)}.", undo))


def restore(context: Context, ids: Sequence[int]) -> None:
    _in_turn(context, map(RestoreJob, ids), lambda: context.toast(f"Restored {_named(ids)}."))


def add_again(context: Context, job_id: int) -> None:
    """Opens the form of a new Job, with this one's prompt and Project."""
    context.link.send(ShowJob(job_id), lambda job: context.new_job(job.prompt, job.project))


def _named(ids: Sequence[int]) -> str:
    return f"#{ids[0]}" if len(ids) == 1 else counted(len(ids), "Job")


def _in_turn(
    context: Context, commands: Iterable[Command[Any]], on_done: Callable[[], object]
) -> None:
    """One at a time, so that thousands swamp nothing. The first refusal ends it."""
    waiting = deque(commands)

    def send_next(_reply: object = None) -> None:
        if waiting:
            context.link.send(waiting.popleft(), send_next)
        else:
            on_done()

    send_next()


def fate(job: JobDetail) -> str:
    """What became of a finished Job's worktree, if the user should look."""
    if Action.FREE in job.actions:
        return "Its worktree stays; see History"
    return "History says where its uncommitted files went" if job.worktree_remark else ""


def offer_to_free(context: Context, parent: QWidget, job_id: int) -> None:
    def ask(job: JobDetail) -> None:
        title, free = f"Remove the worktree of #{job_id}?", FreeJob(job_id)
        confirm(parent, title, job.worktree_remark, "Remove", lambda: context.link.send(free))

    context.link.send(ShowJob(job_id), ask)
