"""Runs a Project's checks on a Job's commit."""

from collections.abc import Sequence

from owl_desktop.core.work import StepResult
from owl_desktop.runs.branches.checkpoint import Borrower, Checkpointer
from owl_desktop.runs.execution.commands import Commands


def run_checks(
    checkpointer: Checkpointer, head: str, checks: Sequence[str], commands: Commands
) -> tuple[StepResult, ...]:
    """Runs every check in the Job's worktree, and then undoes what they changed."""
    checkpointer.lend(Borrower.CHECKS, head)
    results = commands.check(checks, checkpointer.worktree.path)
    checkpointer.take_back()
    return tuple(results)
