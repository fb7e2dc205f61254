"""Gives up a worktree that git can make again, and makes it again when the user wants it."""

from owl_desktop.core.errors import OwlError
from owl_desktop.git import submodules
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.workshop import Work


def give_up(repo: Repo, work: Work) -> bool:
    """Removes it only if it holds nothing but the Job's commit and caches. Says whether it did."""
    tree = JobTree(repo, work.workspace, work.title)
    worktree = tree.worktree
    if not (work.changes and worktree.exists and worktree.is_registered):
        return False
    status = worktree.status()
    is_at_commit = status.clean and status.head == work.changes.head and not tree.is_adrift(status)
    if not is_at_commit or submodules.declared(worktree.git) or tree.loose.find():
        return False
    worktree.remove()
    return True


def bring_back(repo: Repo, work: Work) -> None:
    tree = JobTree(repo, work.workspace, work.title)
    if tree.mend():
        return
    if not tree.branch.exists or tree.branch.is_taken():
        raise OwlError(
            f"#{work.job_id} has no worktree, and its branch {tree.branch.name} is gone or in use."
        )
    tree.recreate(work.changes)
