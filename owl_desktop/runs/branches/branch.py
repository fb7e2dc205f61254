"""A Job's branch, and the hidden refs that say where it forked and keep its commits."""

from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.worktree import CONFLICT_MARKER, Worktree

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
        self.checkpoint_ref = f"{workspace.refs}/checkpoint"  # the last commit that Owl made
        self.is_foreign = False  # at the last look, the name belonged to someone else's branch
        self.saved: tuple[str, ...] = ()  # the refs that `keep` has made
        self._worktree = Path(workspace.path)
        self._signature = f"owl {workspace.refs}"  # in the reflog, which dies with its branch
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
        head = (refs.get(self.head_ref) or refs[self.fork_ref]).commit
        self.saved = tuple(name for name in refs if name.startswith(f"{self.hidden}/saved-"))
        tip = refs[self.ref].commit if self.ref in refs else None
        self.is_foreign = tip is not None and not self.is_own(tip, Position(recorded, head))
        head = tip if tip and not self.is_foreign else head
        bases = [refs[name].commit for name in (self._onto_ref, self._base_ref) if name in refs]
        return Position(self._fork_of(head, recorded, bases), head)

    def is_own(self, tip: str, last: Position) -> bool:
        """Whether the branch at `tip` is the one that was last seen at `last`."""
        has_work = last.head != last.fork
        if has_work and tip == last.head:
            return True
        if signatures := [why for why in self.repo.reflog(self.ref) if why.startswith("owl refs/")]:
            return signatures[-1] == self._signature
        is_in_worktree = self._worktree.resolve() in self.repo.checkouts_of(self.name)
        return is_in_worktree or (has_work and self.repo.contains(tip, last.head))

    def tip(self) -> str | None:
        """`None` if the branch is gone, or someone else's has its name."""
        commit = self.repo.commit_at(self.ref)
        return None if commit and self.position() and self.is_foreign else commit

    def _fork_of(self, head: str, recorded: str, bases: list[str]) -> str:
        """The recorded fork is out of date once anyone has rebased the branch or merged into it."""
        if head == recorded:
            return recorded
        return self.repo.merge_base(head, recorded, *bases) or recorded

    def fork_of(self, head: str, recorded: str) -> str:
        """Where a commit that is not on the branch forked."""
        names = (self._onto_ref, self._base_ref)
        bases = [ref.commit for name, ref in self.repo.refs(*names).items() if name in names]
        return self._fork_of(head, recorded, bases)

    def rediscover(self) -> Position | None:
        """For a branch that is known to be the Job's, though the hidden refs were deleted."""
        head = self.repo.commit_at(self.ref)
        fork = head and self.repo.merge_base(head, self._base_ref)
        if not (head and fork):
            return None
        self.record(Position(fork, head))
        return Position(fork, head)

    def record(self, position: Position, *, is_checkpoint: bool = False) -> None:
        if position != self._recorded or is_checkpoint:
            refs = {self.fork_ref: position.fork, self.head_ref: position.head}
            self.repo.set_refs(
                refs | ({self.checkpoint_ref: position.head} if is_checkpoint else {})
            )
            self._recorded = position

    def create(self, position: Position, *, is_new: bool = False) -> None:
        """Fails if someone else's branch has the name."""
        # The fork comes first, since it is what shows that the branch is Owl's.
        fork, head = position
        refs = {self.fork_ref: fork, self.head_ref: head, self.ref: head}
        expecting = {self.ref: None if is_new else self.tip()}
        self.repo.set_refs(refs, expecting=expecting, reason=self._signature)

    def move(self, commit: str) -> None:
        self.repo.set_refs({self.ref: commit}, reason=self._signature)

    def delete(self, tip: str) -> None:
        self.repo.set_refs({self.ref: None}, expecting={self.ref: tip})

    def undone_ref(self, commit: str) -> str:
        return f"{self.hidden}/undone-{commit[:12]}"

    def keep_undone(self, commit: str) -> str:
        """Keeps a commit that is about to leave the branch, and returns its ref."""
        self.repo.set_refs({self.undone_ref(commit): commit})
        return self.undone_ref(commit)

    def keep(self, commit: str) -> str:
        """Gives a commit that the branch cannot take a ref of its own, and returns that."""
        ref = f"{self.hidden}/saved-{commit[:12]}"
        self.repo.set_refs({ref: commit})
        return ref

    @property
    def exists(self) -> bool:
        return self.repo.commit_at(self.ref) is not None

    def is_taken(self) -> bool:
        """Whether it is not Owl's to move: someone else's, or checked out by the user.

        Call `position` first.
        """
        own = self._worktree.resolve()
        return self.is_foreign or any(path != own for path in self.repo.checkouts_of(self.name))

    def clear_locks(self) -> None:
        self.repo.clear_ref_locks(self.hidden)
        if (self.repo.common / f"{self.ref}.lock").exists():
            self.position()
            self.repo.clear_ref_locks(*([] if self.is_foreign else [self.ref]))

    def unresolved(self, conflict: Conflict, changes: Changes) -> list[str]:
        """The paths of a conflict that an Agent was handed, and has not resolved."""
        if changes.fork == conflict.fork or not self.repo.contains(changes.head, conflict.onto):
            return conflict.paths
        search = ("--literal-pathspecs", "grep", "-lzE", CONFLICT_MARKER, changes.head, "--")
        marked = self.repo.git.attempt(*search, *conflict.paths).out.split("\0")
        return [entry.partition(":")[2] for entry in marked if entry]

    def rebase(self, worktree: Worktree, position: Position, onto: str) -> Conflict | None:
        """Moves the Job's own commits onto a new base. If that fails, the caller cleans up."""
        self.repo.set_refs({self._onto_ref: onto})
        git = worktree.committer.using(_REBASE_SETTINGS)
        rebase = ("rebase", "--quiet", "--onto", onto, position.fork)
        answer = git.attempt(*rebase, seconds=LONG_DEADLINE_SECONDS)
        if answer.status == 0:
            self.record(Position(onto, git("rev-parse", "HEAD")))
            worktree.settle()
            return None
        paths = worktree.status().conflicts
        if not paths:
            raise git.failure("rebase", answer)
        return Conflict(position.fork, onto, paths)
