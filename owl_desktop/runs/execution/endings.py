"""Puts the end of a Run into words, and saves its work on the way."""

import errno
import logging
import os
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.driver import Finished
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import WORTH_RETRYING, Cause, Ending
from owl_desktop.core.text import counted, first_line
from owl_desktop.core.work import Changes, StepResult, Workspace
from owl_desktop.git.changes import as_text
from owl_desktop.git.merging import name_paths
from owl_desktop.git.repo import Repo, UnfitError
from owl_desktop.git.runner import CutShortError, GitError
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.branch import Conflict
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.execution.commands import disk_full
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.output import without_secret
from owl_desktop.runs.identities import MissingSecretError

_log = logging.getLogger(__name__)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_CAUSES = {
    UnfitError: Cause.REPOSITORY_UNFIT,
    GitError: Cause.GIT_FAILED,
    MissingSecretError: Cause.SIGN_IN,
    CutShortError: Cause.QUIT,
}
_DENIALS_NAMED = 10


def ending_for(error: Exception, data_folder: Path) -> Ending:
    if _is_for_lack_of_room(error):
        error = disk_full(data_folder)
    if isinstance(error, EndedError):
        return Ending(error.cause, error.detail, resets_at=error.resets_at)
    if isinstance(error, OwlError):
        return Ending(_CAUSES.get(type(error), Cause.OWL_ERROR), error.message)
    _log.error("A Run met an unexpected error", exc_info=error)
    return Ending(Cause.OWL_ERROR, f"Owl met an unexpected error, which its log describes: {error}")


def _is_for_lack_of_room(error: Exception) -> bool:
    if isinstance(error, OwlError):
        return any(os.strerror(number) in error.message for number in _NO_ROOM)
    return isinstance(error, OSError) and error.errno in _NO_ROOM


def excused_by_quit(ending: Ending, ended: EndedError | None) -> Ending:
    """A logout signals every process, so what fails just as Owl quits is no failure of the Job."""
    if ended and ended.cause is Cause.QUIT and ending.cause in WORTH_RETRYING:
        return replace(ending, cause=Cause.QUIT, detail=ended.detail)
    return ending


def after_checks(checks: list[StepResult], base: str) -> Ending:
    failed = [check for check in checks if not check.passed]
    commands = ", ".join(first_line(check.command, 80) for check in failed)
    if not failed:
        detail = f"{counted(len(checks), 'check')} passed." if checks else "There are no checks."
        return Ending(Cause.PASSED, detail, checks=tuple(checks))
    if any(check.base_passed is not False for check in failed):
        detail = f"{len(failed)} of {counted(len(checks), 'check')} failed: {commands}"
        return Ending(Cause.CHECK_FAILED, detail, checks=tuple(checks))
    detail = (
        f"The checks that failed also fail on {base}, without this Job's changes: {commands}\n"
        "Fix them there, or change the Project's checks, then retry the Job."
    )
    return Ending(Cause.BASE_FAILS, detail, checks=tuple(checks))


def after_planning(written: str, verdict: Finished) -> Ending:
    """An Agent that could not write the handoff may have put its plan in its last message."""
    if verdict.denials and not written:
        return denied(verdict.denials)
    if plan := written or verdict.summary:
        return Ending(Cause.PLANNED, "The plan is written. The next Run follows it.", handoff=plan)
    return Ending(Cause.AGENT_ERROR, f"The Agent wrote no plan in {handoff.HANDOFF}.")


def denied(denials: tuple[str, ...]) -> Ending:
    lines = [
        f"The Agent changed nothing, and was denied {counted(len(denials), 'tool call')}.",
        *list(dict.fromkeys(denials))[:_DENIALS_NAMED],
        "Allow what it needs in the Project's sandbox settings, then retry the Job.",
    ]
    return Ending(Cause.DENIED, "\n".join(lines))


def remaining_conflict(
    site: Checkpointer, changes: Changes, handed: Conflict | None, base: str
) -> Ending | None:
    if site.unfinished:
        where = f", with conflicts in {name_paths(site.conflicts)}" if site.conflicts else ""
        return Ending(Cause.CONFLICT, f"The Agent left a {site.unfinished} unfinished{where}.")
    if handed is None:
        return None
    repo = site.branch.repo
    paths = handed.paths
    if changes.fork != handed.fork and repo.contains(changes.head, handed.onto):
        search = ("--literal-pathspecs", "grep", "-lzE", "^(<{7}|>{7}) ", changes.head, "--")
        marked = repo.git.attempt(*search, *paths).out.split("\0")
        paths = [entry.partition(":")[2] for entry in marked if entry]
    detail = f"The branch still conflicts with {base} in {name_paths(paths)}."
    return Ending(Cause.CONFLICT, detail) if paths else None


def with_work_saved(ending: Ending, repo: Repo, workspace: Workspace) -> Ending:
    site = Checkpointer(repo, workspace)
    return with_evidence(ending, site, site.save())


def with_evidence(ending: Ending, site: Checkpointer, changes: Changes | None) -> Ending:
    if site.set_aside:
        ending = with_remark(ending, f"What the branch could not take is saved as {site.set_aside}")
    return replace(ending, changes=changes)


def unsaved(ending: Ending, error: Exception, workspace: Workspace) -> Ending:
    reason = ending_for(error, Path(workspace.path)).detail
    if reason in ending.detail:
        return ending
    return with_remark(ending, f"Uncommitted work, if any, is still in {workspace.path}. {reason}")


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
    """Valid text, and without the secret."""
    fields = ("detail", "summary", "handoff", "question")
    texts = {name: as_text(without_secret(getattr(ending, name), secret)) for name in fields}
    return replace(ending, **texts)
