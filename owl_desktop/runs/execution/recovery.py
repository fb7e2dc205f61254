"""Closes a Run that a dead Owl left open."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from owl_desktop.core.judging import AgentResult
from owl_desktop.core.runs import Cause, Ending, Execution, Phase, Run, StageResult
from owl_desktop.git.repo import Repo
from owl_desktop.git.shared_files import SharedFiles
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.branches.loans import IsUsers
from owl_desktop.runs.execution import endings, resuming, undoing
from owl_desktop.runs.execution.briefing import last_handoff
from owl_desktop.runs.execution.stages import AGENT
from owl_desktop.runs.orders import RunOrder
from owl_desktop.runs.tools import Tools, open_repo
from owl_desktop.system.processes import end_leftovers

_SECONDS_BETWEEN_SIGNS = 1.5


def recover(tools: Tools, order: RunOrder, cancelled: Callable[[], bool]) -> Ending:
    ending = Ending(Cause.CRASHED, "Owl stopped unexpectedly during this Run.")
    folder = tools.paths.run_folder(order.job.id, order.run.number)
    last_seen_at = last_sign_of_life(folder) or order.run.started_at
    end_processes(order.run)
    if workspace := order.job.workspace:
        try:
            repo = open_repo(order.project, cancelled)
            worktree = Path(workspace.path) if order.run.phase is Phase.AGENT else None
            put_back_shared_files(repo, folder, last_seen_at, worktree)
            checkpointer = Checkpointer(repo, workspace, order.job.title, _since_freeze(order.run))
            ending = endings.with_work_saved(ending, checkpointer)
        except Exception as error:
            ending = endings.unsaved(ending, error, workspace)
        ending = endings.with_remarks(endings.with_agent_files(ending, workspace), workspace)
        if order.job.is_mending:
            repo_of = partial(open_repo, order.project, cancelled)
            ending = undoing.undone(ending, order, workspace, repo_of)
    ending = replace(
        resuming.with_results(ending, _results(order, folder)),
        handoff=ending.handoff or last_handoff(order.earlier),
        worked_seconds=order.run.worked_seconds(last_seen_at),
    )
    return endings.fit_to_store(ending, _secret(tools, order, cancelled))


def _since_freeze(run: Run) -> IsUsers | None:
    """Without a freeze, nothing tells the user's files from those of setup or a check."""
    freeze = run.freeze
    return (lambda moment: moment >= freeze.since) if freeze else None


def end_processes(execution: Execution) -> None:
    if execution.processes:
        with suppress(Exception):  # whatever is left of it, the work is still to be saved
            end_leftovers(execution.processes)


def put_back_shared_files(
    repo: Repo, folder: Path, last_seen_at: float, worktree: Path | None = None
) -> None:
    def is_users(moment: float) -> bool:  # the Run's processes died with Owl
        return moment > last_seen_at + _SECONDS_BETWEEN_SIGNS

    SharedFiles(repo, folder, is_users, only_naming=worktree).put_back()


def last_sign_of_life(folder: Path) -> float | None:
    """A Run touches its folder of logs each second while one of its commands works."""
    with suppress(OSError):
        return max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
    return None


def _results(order: RunOrder, folder: Path) -> tuple[StageResult, ...]:
    run = order.run
    # Format 0001 had no stages. It wrote this file once only the checks were left.
    with suppress(OSError):
        summary = (folder / "summary.md").read_text("utf-8", errors="replace")
        value = msgspec.json.encode(AgentResult(summary=summary)).decode()
        return (StageResult(AGENT.name, "", value),)
    return resuming.results_that_hold(order, run.stages, run.phase)


def _secret(tools: Tools, order: RunOrder, cancelled: Callable[[], bool]) -> str | None:
    """The Agent may have written it into its handoff. A locked keyring is not waited for."""
    give_up_at = tools.clock.awake() + 2
    with suppress(Exception):
        return tools.identities.signed_in(
            order.account, lambda: cancelled() or tools.clock.awake() > give_up_at
        ).secret
    return None
