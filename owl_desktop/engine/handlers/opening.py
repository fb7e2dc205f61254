"""Opening a Job's worktree in the user's editor, or in a terminal."""

from functools import partial
from pathlib import Path

from owl_desktop.control.command import Done
from owl_desktop.control.review import Destination, GetDestination, OpenJob
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.monitoring.cleanup import bring_back_worktree
from owl_desktop.system import editors


@handler
async def get_destination(ctx: Context, command: GetDestination) -> Destination:
    await bring_back_worktree(ctx, command.id)
    workspace = ctx.ledger.job(command.id).workspace
    if workspace is None or workspace.freed:
        why = "It has not run yet." if workspace is None else "It went when the Job was finished."
        raise OwlError(f"#{command.id} has no worktree. {why}")
    find = partial(editors.find_within, Path(workspace.path), command.path)
    path = await ctx.steps.elsewhere(find)
    return Destination(
        worktree=workspace.path, path=str(path) if path else None, editor=ctx.settings.editor
    )


@handler
async def open_job(ctx: Context, command: OpenJob) -> Done:
    to = await get_destination(ctx, GetDestination(id=command.id, path=command.path))
    if command.terminal:
        start = partial(editors.open_terminal, to.worktree)
    else:
        start = partial(editors.open_editor, to.worktree, to.path, command.line, to.editor)
    return Done(await ctx.steps.elsewhere(start))
