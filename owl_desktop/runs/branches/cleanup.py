"""What becomes of a Job's worktree and branch once it is accepted or dropped."""

from owl_desktop.core.errors import OwlError
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.workshop import Work


def free(repo: Repo, work: Work, *, drop_branch: bool) -> None:
    # What is saved now is soon the only copy, so it must be on the disk first.
    checkpointer = Checkpointer(
        repo.through(repo.git.using({"core.fsync": "committed"})), work.workspace
    )
    position = checkpointer.position()
    if position is None:  # the name was recorded, but a branch that has it is not Owl's
        checkpointer.worktree.remove()
    elif checkpointer.branch.is_checked_out_beside(checkpointer.worktree):
        checkpointer.branch.record(position)
        checkpointer.vacate()
    else:
        checkpointer.save()
        checkpointer.worktree.remove()
        if drop_branch:
            repo.set_refs({checkpointer.branch.ref: None})


def restore(repo: Repo, work: Work) -> None:
    branch = JobBranch(repo, work.workspace)
    position = branch.position()
    if position is None and work.changes:
        require_commits(repo, work, work.changes.head)
        position = Position(work.changes.fork, work.changes.head)
    if position and not branch.exists:
        branch.create(position)


def require_commits(repo: Repo, work: Work, head: str) -> None:
    if repo.commit_at(head) is None:
        raise OwlError(f"The commits of #{work.job_id} are no longer in {repo.path}.")


def forget(repo: Repo, work: Work) -> None:
    if refs := repo.refs(work.workspace.refs):
        repo.set_refs(dict.fromkeys(refs))
