"""Where in a worktree the Agent, setup and checks start."""

from pathlib import Path

from owl_desktop.core.runs import Cause
from owl_desktop.runs.execution.control import EndedError


def start_folder(worktree: Path, folder: str) -> Path:
    """Refuses a folder that the branch lacks, or has replaced with a link out of the worktree."""
    start = worktree / folder
    if folder and not (start.is_dir() and start.resolve().is_relative_to(worktree.resolve())):
        raise EndedError(
            Cause.REPOSITORY_UNFIT,
            f"The Project starts in “{folder}”, and this branch has no such folder. "
            "If it has moved, change where the Project starts.",
        )
    return start
