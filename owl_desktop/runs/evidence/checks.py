"""Runs a Project's checks on a Job's commit."""

from collections.abc import Sequence

from owl_desktop.core.work import StepResult
from owl_desktop.runs.branches.checkpoint import Borrower, Checkpointer
from owl_desktop.runs.execution.commands import Commands


def run_checks(
    checkpointer: Checkpointer, head: str, checks: Sequence[str], commands: Commands
) -> tuple[StepResult, ...] | None:
    """Runs every check in the Job's worktree, and then undoes what they changed.

    `None` if the user changed the worktree meanwhile, so that they did not run on `head`.
    """
    checkpointer.loan.begin(Borrower.CHECKS, head)
    results = commands.check(checks, checkpointer.worktree.path)
    commands.control.wait_for_thaw()
    return None if checkpointer.loan.end() else tuple(results)
