"""Gives an accepted Job its branch back, and takes its merge off the base."""

from owl_desktop.core.errors import OwlError
from owl_desktop.core.landing.unmerging import Unmerge
from owl_desktop.core.work import Workspace
from owl_desktop.git import unmerging
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches import bases, cleanup
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.workshop import Work


def reopen(repo: Repo, work: Work) -> Workspace:
    workspace = cleanup.restore(repo, work)
    branch = JobBranch(repo, workspace)
    position = branch.position()
    # Once merged, the branch was recorded as forking at its own tip. If the merge were taken
    # off, the Job would seem to have no work, and its next rebase would drop all of it.
    if work.changes and position and repo.contains(position.head, work.changes.fork):
        branch.record(Position(work.changes.fork, position.head))
    return workspace


def require_unmergeable(repo: Repo, work: Work, move: Unmerge) -> None:
    base = work.workspace.base
    local = bases.local_base(repo, base)
    on_hosts = [f"refs/remotes/{remote}/{base}" for remote in repo.remotes]
    tips = bases.upstream_tips(repo, local, JobBranch(repo, work.workspace).upstream_ref)
    tips += [ref.commit for ref in repo.refs(*on_hosts).values()] if on_hosts else []
    if any(repo.contains(tip, move.lowest) for tip in tips):
        raise OwlError(
            f"The merge of #{move.jobs[0]} has been pushed, so {base} stays as it is. "
            "Revert it with git, or reopen the Job without unmerging."
        )
    unmerging.require_clear_way(repo, base, move.tip, move.target)


def unmerge(repo: Repo, work: Work, move: Unmerge) -> str:
    """Returns the ref that keeps the old tip."""
    kept = JobBranch(repo, work.workspace).keep_undone(move.tip)
    unmerging.move_back(repo, work.workspace.base, move.tip, move.target)
    return kept
