"""Makes a Job's worktree again when the user wants to work in it."""

from owl_desktop.core.errors import OwlError
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.workshop import Work


def bring_back(repo: Repo, work: Work) -> None:
    tree = JobTree(repo, work.workspace, work.title)
    if tree.mend():
        return
    if not tree.branch.exists or tree.branch.is_taken():
        raise OwlError(
            f"#{work.job_id} has no worktree, and its branch {tree.branch.name} is gone or in use."
        )
    tree.recreate(work.changes)
