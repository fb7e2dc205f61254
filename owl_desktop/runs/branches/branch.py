"""A Job's branch, and the hidden refs that say where it forked and keep its commits."""

from typing import NamedTuple

from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.worktree import Worktree

_REBASE_SETTINGS = {
    "rebase.backend": "merge",
    "rebase.autoSquash": "false",
    "rebase.autoStash": "false",
    "rebase.rebaseMerges": "false",
    "rebase.updateRefs": "false",  # it would move the user's branches too
    "notes.rewrite.rebase": "false",
}


class Conflict(NamedTuple):
    """A rebase that Owl could not make."""

    fork: str
    onto: str
    paths: list[str]


class Position(NamedTuple):
    fork: str
    head: str


class JobBranch:
    def __init__(self, repo: Repo, workspace: Workspace) -> None:
        self.repo = repo
        self.name = workspace.branch
        self.ref = HEADS + workspace.branch
        self.hidden = workspace.refs
        self.fork_ref = f"{workspace.refs}/fork"
        self.head_ref = f"{workspace.refs}/head"  # outlives a branch that is dropped or deleted
        self.upstream_ref = f"{workspace.refs}/upstream"
        self._onto_ref = f"{workspace.refs}/onto"  # where a rebase, Owl's or the Agent's, is bound
        self._base_ref = HEADS + workspace.base
        self._recorded: Position | None = None  # what the hidden refs were last seen to hold

    def position(self) -> Position | None:
        """Where the Job's own work starts and ends now. `None` if the branch was never made."""
        refs = self.repo.refs(self.hidden, self.ref, self._base_ref)
        if self.fork_ref not in refs:
            return None
        recorded = refs[self.fork_ref].commit
        if self.head_ref in refs:
            self._recorded = Position(recorded, refs[self.head_ref].commit)
        head = (refs.get(self.ref) or refs.get(self.head_ref) or refs[self.fork_ref]).commit
        bases = [refs[name].commit for name in (self._onto_ref, self._base_ref) if name in refs]
        return Position(self._fork_of(head, recorded, bases), head)

    def _fork_of(self, head: str, recorded: str, bases: list[str]) -> str:
        """The recorded fork is out of date once anyone has rebased the branch or merged into it."""
        if head == recorded:
            return recorded
        return self.repo.merge_base(head, recorded, *bases) or recorded

    def rediscover(self) -> Position | None:
        """For a branch that is known to be the Job's, though the hidden refs were deleted."""
        head = self.repo.commit_at(self.ref)
        fork = head and self.repo.merge_base(head, self._base_ref)
        if not (head and fork):
            return None
        self.record(Position(fork, head))
        return Position(fork, head)

    def record(self, position: Position) -> None:
        if position != self._recorded:
            self.repo.set_refs({self.fork_ref: position.fork, self.head_ref: position.head})
            self._recorded = position

    def create(self, position: Position) -> None:
        # The fork comes first, since it is what shows that the branch is Owl's.
        fork, head = position
        self.repo.set_refs({self.fork_ref: fork, self.head_ref: head, self.ref: head})

    @property
    def exists(self) -> bool:
        return self.repo.commit_at(self.ref) is not None

    def is_checked_out_beside(self, worktree: Worktree) -> bool:
        """If so it is the user's to move, not Owl's."""
        return any(path != worktree.path.resolve() for path in self.repo.checkouts_of(self.name))

    def clear_locks(self) -> None:
        self.repo.clear_ref_locks(self.ref, self.hidden)

    def unresolved(self, conflict: Conflict, changes: Changes) -> list[str]:
        """The paths of a conflict that an Agent was handed, and has not resolved."""
        if changes.fork == conflict.fork or not self.repo.contains(changes.head, conflict.onto):
            return conflict.paths
        search = ("--literal-pathspecs", "grep", "-lzE", "^(<{7}|>{7}) ", changes.head, "--")
        marked = self.repo.git.attempt(*search, *conflict.paths).out.split("\0")
        return [entry.partition(":")[2] for entry in marked if entry]

    def rebase(self, worktree: Worktree, position: Position, onto: str) -> Conflict | None:
        """Moves the Job's own commits onto a new base, or else changes nothing."""
        self.repo.set_refs({self._onto_ref: onto})
        git = worktree.committer.using(_REBASE_SETTINGS)
        rebase = ("rebase", "--quiet", "--onto", onto, position.fork)
        answer = git.attempt(*rebase, seconds=LONG_DEADLINE_SECONDS)
        if answer.status == 0:
            self.record(Position(onto, git("rev-parse", "HEAD")))
            worktree.settle()
            return None
        paths = worktree.status().conflicts
        worktree.reset(self.name, position.head)
        if not paths:
            raise git.failure("rebase", answer)
        return Conflict(position.fork, onto, paths)
