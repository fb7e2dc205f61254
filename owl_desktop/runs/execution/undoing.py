"""Takes back a Run that was to mend a reviewer's findings, and did not succeed."""

from collections.abc import Callable
from pathlib import Path

from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.work import Workspace
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches import handoff
from owl_desktop.runs.branches.branch import Position
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.branches.shelter import Shelter
from owl_desktop.runs.execution import endings
from owl_desktop.runs.execution.briefing import last_handoff
from owl_desktop.runs.orders import RunOrder

LEFT_TO_THE_USER = Ending(Cause.STOPPED, "You have edited its work, so Owl left that alone.")


def undone(
    ending: Ending, order: RunOrder, workspace: Workspace, open_repo: Callable[[], Repo]
) -> Ending:
    """Returns the branch and the worktree to the Job's earlier commit. Safe to repeat."""
    try:
        remark = _undo(Checkpointer(open_repo(), workspace, order.job.title), order)
    except Exception as error:
        failure = endings.ending_for(error, Path(workspace.path)).detail
        remark = f"The attempt is still on {workspace.branch}, after the work in review. {failure}"
    return endings.with_remarks(
        endings.with_remark(ending, remark) if remark else ending, workspace
    )


def _undo(tree: Checkpointer, order: RunOrder) -> str:
    assert order.job.changes, "a reviewer has read it"
    earlier = Position(order.job.changes.fork, order.job.changes.head)
    ref = f"{tree.branch.hidden}/attempt-{order.run.number}"
    attempt = tree.save()
    if attempt and attempt.head != earlier.head:
        tree.repo.set_refs({ref: attempt.head})
        if tree.branch.is_taken():
            return f"The attempt is still on {tree.branch.name}, which is checked out elsewhere."
        if tree.worktree.exists:
            with Shelter(tree).holding():
                tree.reset(tree.worktree.status(), earlier.head)
            tree.move_out_untracked()
        else:
            tree.branch.move(earlier.head)
    tree.branch.record(earlier)
    if tree.worktree.exists:
        handoff.put_back(tree.worktree.path, last_handoff(order.earlier))
    is_kept = tree.repo.commit_at(ref)
    return f"Owl took this Run's work off the branch, and kept it as {ref}" if is_kept else ""
