"""The two versions that a diff of a Job's work compares."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.core.review.records import Review, View
from owl_desktop.git.merging import replayed_tree
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.cleanup import require_commits
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.orders import Work
from owl_desktop.runs.review.uncommitted import snapshot


class Span(NamedTuple):
    repo: Repo  # the one that can read `after`
    fork: str
    before: str
    after: str
    is_live: bool = False
    conflicts: Sequence[str] = ()


def position_of(repo: Repo, work: Work) -> Position | None:
    """That of `work.changes`, or without them of the branch as it is now."""
    span = work.changes or JobBranch(repo, work.workspace).position()
    if span is None:
        return None
    require_commits(repo, work, span.head)
    return Position(span.fork, span.head)


def keep_review(repo: Repo, work: Work) -> None:
    """Keeps the reviewed commit from git's gc, since the next Run may rebase the branch."""
    if work.changes:
        head = work.changes.head
        repo.set_refs({f"{work.workspace.refs}/reviewed-{head[:12]}": head})


@contextmanager
def span_of(repo: Repo, work: Work, view: View) -> Iterator[Span | None]:
    position = position_of(repo, work)
    if position is None:
        yield None
        return
    (fork, after), reader = position, repo
    tree = JobTree(repo, work.workspace)
    is_live = view.uncommitted and tree.worktree.exists and tree.worktree.is_registered
    with ExitStack() as stack:
        if is_live:
            # During a rebase, the files are on the new base and the branch is not.
            head = repo.commit_at(f"worktrees/{tree.worktree.admin.name}/HEAD")
            fork = tree.branch.fork_of(head, fork) if head else fork
            reader, after = stack.enter_context(snapshot(tree))
        before, conflicts = _reviewed(repo, work, view.since, fork) if view.since else (fork, [])
        yield Span(reader, fork, before, after, is_live, conflicts)


def _reviewed(repo: Repo, work: Work, review: Review, fork: str) -> tuple[str, list[str]]:
    """The reviewed work as it would be on today's fork, and the paths that conflict there."""
    if repo.commit_at(review.head) is None:
        raise OwlError(f"The commit of your last review of #{work.job_id} is no longer in git.")
    if review.fork == fork:
        return review.head, []
    return replayed_tree(repo, review.fork, review.head, fork)
