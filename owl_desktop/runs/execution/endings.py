"""Turns an error into the Ending of a Run, and adds the saved work to an Ending."""

import logging
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.work import Workspace
from owl_desktop.git.repo import UnfitError
from owl_desktop.git.runner import CutShortError, GitError
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.branches.remarks import Remarks
from owl_desktop.runs.execution.commands import disk_full
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.disk_watch import is_for_lack_of_room
from owl_desktop.runs.execution.output import storable
from owl_desktop.runs.identities import MissingSecretError

_log = logging.getLogger(__name__)
_CAUSES = {
    UnfitError: Cause.REPOSITORY_UNFIT,
    GitError: Cause.GIT_FAILED,
    MissingSecretError: Cause.SIGN_IN,
    CutShortError: Cause.QUIT,
}


def ending_for(error: Exception, data_folder: Path) -> Ending:
    if is_for_lack_of_room(error) and not isinstance(error, EndedError):
        error = disk_full(data_folder)
    if isinstance(error, EndedError):
        return Ending(
            error.cause, error.detail, resets_at=error.resets_at, limited_model=error.limited_model
        )
    if isinstance(error, OwlError):
        return Ending(_CAUSES.get(type(error), Cause.OWL_ERROR), error.message)
    _log.error("A Run met an unexpected error", exc_info=error)
    return Ending(Cause.OWL_ERROR, f"Owl met an unexpected error, which its log describes: {error}")


def with_work_saved(ending: Ending, checkpointer: Checkpointer) -> Ending:
    return replace(ending, changes=checkpointer.save())


def with_remarks(ending: Ending, workspace: Workspace) -> Ending:
    """Says where Owl put what it had to move."""
    with suppress(OSError):
        if remarks := Remarks(workspace).take():
            return with_remark(ending, remarks)
    return ending


def unsaved(ending: Ending, error: Exception, workspace: Workspace) -> Ending:
    """Says where the work is, when saving it failed."""
    failure = ending_for(error, Path(workspace.path))
    if failure.cause is ending.cause is Cause.REPOSITORY_UNFIT:
        return ending  # the same fault stopped both, and it has been explained
    remark = f"Uncommitted work, if any, is still in {workspace.path}. {failure.detail}"
    return with_remark(ending, remark)


def with_remark(ending: Ending, remark: str) -> Ending:
    return replace(ending, detail=f"{ending.detail}\n\n{remark}".lstrip())


def with_agent_files(ending: Ending, workspace: Workspace) -> Ending:
    worktree = Path(workspace.path)
    return replace(
        ending,
        handoff=ending.handoff or handoff.read(worktree, handoff.HANDOFF),
        question=handoff.read(worktree, handoff.QUESTION),
    )


def fit_to_store(ending: Ending, secret: str | None) -> Ending:
    fields = ("detail", "summary", "handoff", "question")
    texts = {name: storable(getattr(ending, name), secret) for name in fields}
    return replace(ending, **texts)
