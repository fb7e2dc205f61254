"""Makes a Job's branch and worktree ready for a Run, from whatever state they are in."""

import secrets
from collections.abc import Collection
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core.digests import digest
from owl_desktop.core.runs import Cause, Phase
from owl_desktop.core.text import name_paths
from owl_desktop.core.work import Workspace
from owl_desktop.git import remotes, submodules
from owl_desktop.git.repo import HEADS, Ref, Repo, UnfitError
from owl_desktop.git.worktree import private_folder
from owl_desktop.runs.branches import bases, copying, growth, history, naming
from owl_desktop.runs.branches.branch import Conflict, JobBranch, Position
from owl_desktop.runs.branches.checkpoint import Borrower, Checkpointer
from owl_desktop.runs.execution.commands import Commands, setup_failed
from owl_desktop.runs.execution.control import Control
from owl_desktop.runs.orders import PhaseBegan, Reporter, RunOrder, WorkspaceChanged


class Preparation:
    def __init__(
        self, order: RunOrder, worktrees: Path, control: Control, reporter: Reporter
    ) -> None:
        self.workspace = order.job.workspace  # the last that was recorded
        self._order = order
        self._worktrees = worktrees
        self._control = control
        self._reporter = reporter
        inherited = order.parent.workspace.base if order.parent else None
        self._base = order.job.base or inherited or order.project.base
        self._short_name = naming.short_name(order.job.id, order.job.title)
        self._checkpoint: str | None = None  # the branch's tip, if it may be undone
        self._freezes_seen = 0

    def checkpointer(self, repo: Repo) -> Checkpointer:
        title, is_users = self._order.job.title, self._control.was_frozen_at
        return Checkpointer(repo, self._recorded, title, is_users)

    def prepare(self, repo: Repo) -> tuple[Position, Conflict | None]:
        """Leaves a clean worktree, on the freshest base unless that conflicts."""
        refs = repo.refs(HEADS + self._base, *naming.rival_refs(self._order.job.id))
        if HEADS + self._base not in refs:
            raise bases.missing_base(repo, self._base)
        position = None
        if self.workspace:
            position = self._resume(repo, refs)
        else:
            self._begin(refs)
        onto = self._foundation(repo, refs[HEADS + self._base])
        self._control.proceed()
        is_new, position = not position, position or self._first_position(repo, onto)
        checkpointer = self._check_out(repo, position, is_new)
        conflict = None
        if position.fork != onto:
            position = self._saved_since_freezes(checkpointer, position)
            position, conflict = self._rebase(checkpointer, position, onto)
        self._control.proceed()
        if submodules.declared(checkpointer.worktree.git):
            position = self._saved_since_freezes(checkpointer, position)
            checkpointer.loan.begin(Borrower.UPDATE, position.head)
            submodules.check_out(checkpointer.worktree)
            checkpointer.loan.end()
        self._copy_files(checkpointer)
        return position, conflict

    def _first_position(self, repo: Repo, onto: str) -> Position:
        """Changes that the user handed over are the Job's first commit."""
        handover = self._order.job.handover
        if not (handover and (changes := handover.uncommitted)):
            return Position(onto, onto)
        if repo.commit_at(changes.head) is None:
            raise UnfitError(f"{repo.path} no longer has the changes that you handed over.")
        return Position(changes.fork, changes.head)

    def reopen_checkpoint(self, repo: Repo) -> None:
        """Hands the Agent the last checkpoint as uncommitted changes, so no history keeps it."""
        if self._checkpoint:
            tree = self.checkpointer(repo)
            status = tree.worktree.status()
            if self._open_checkpoint(tree, status.head) == self._checkpoint and not tree.is_adrift(
                status
            ):
                history.reopen(tree, self._checkpoint)

    def _open_checkpoint(self, tree: Checkpointer, head: str | None) -> str | None:
        endings = (*self._order.earlier, *self._order.inspected)
        passed = [each for each in endings if each.cause is Cause.PASSED]
        reviewed = [ending.changes.head for ending in passed if ending.changes]
        return head if head and history.is_open_checkpoint(tree.branch, head, reviewed) else None

    def _save(self, tree: Checkpointer, position: Position) -> Position:
        self._freezes_seen = self._control.freezes - self._control.is_frozen()
        changes = tree.save(replacing=self._open_checkpoint(tree, position.head))
        assert changes, "it has a position"
        self._checkpoint = self._open_checkpoint(tree, changes.head)
        return Position(changes.fork, changes.head)

    def _saved_since_freezes(self, tree: Checkpointer, position: Position) -> Position:
        """Git is about to overwrite the worktree, where the user may have been at work."""
        self._control.proceed()
        while self._control.freezes != self._freezes_seen:
            position = self._save(tree, tree.position() or position)
            self._control.proceed()
        return position

    def _rebase(
        self, tree: Checkpointer, position: Position, onto: str
    ) -> tuple[Position, Conflict | None]:
        tree.loan.begin(Borrower.UPDATE, position.head)
        conflict = tree.branch.rebase(tree.worktree, position, onto)
        tree.loan.end()
        moved = tree.branch.position() or position
        if self._checkpoint and not conflict:
            self._checkpoint = history.follow_rebase(tree.branch, self._checkpoint, moved)
        return moved, conflict

    def set_up(self, repo: Repo, commands: Commands, position: Position) -> bool:
        """Runs the setup commands, and says whether it had to.

        It need not if they have succeeded for this base in this worktree.
        """
        setup = self._order.project.setup
        wanted = digest(position.fork, setup, *self._order.project.folders_from_top[1:])
        if not setup or self._recorded.set_up_for == wanted:
            return False
        self._reporter.tell(PhaseBegan(Phase.SETUP))
        self._change(set_up_for=None)
        checkpointer = self.checkpointer(repo)
        checkpointer.loan.begin(Borrower.SETUP, position.head)
        last = commands.set_up(setup, checkpointer.worktree.path)[-1]
        self._control.wait_for_thaw()
        checkpointer.loan.end()
        if not last.passed:
            raise setup_failed(last)
        self._change(set_up_for=wanted)
        return True

    @property
    def _recorded(self) -> Workspace:
        assert self.workspace
        return self.workspace

    def _record(self, workspace: Workspace) -> None:
        if workspace != self.workspace:
            self._reporter.record(WorkspaceChanged(workspace))
            self.workspace = workspace

    def _change(self, **fields: object) -> None:
        self._record(replace(self._recorded, **fields))

    def _begin(self, refs: Collection[str]) -> None:
        path = self._free_path()
        hidden = f"refs/owl/{self._order.job.id}-{secrets.token_hex(4)}"
        branch, handover = self._free_branch(refs), self._order.job.handover
        workspace = Workspace(branch=branch, path=str(path), refs=hidden, base=self._base)
        self._record(replace(workspace, handed_over=handover.uncommitted if handover else None))

    def _resume(self, repo: Repo, refs: Collection[str]) -> Position | None:
        """Saves what earlier Runs and the user left. `None` if the branch was never made."""
        # With no `is_users`: an earlier Run's loan is judged without this Run's freezes.
        tree = Checkpointer(repo, self._recorded, self._order.job.title)
        tree.branch.clear_locks()
        if self._recorded.base != self._base:
            repo.set_refs({tree.branch.upstream_ref: None})
        self._change(base=self._base)
        position = tree.position()
        local = naming.branch_names(ref for ref in refs if ref.startswith(HEADS))
        name = tree.branch.name
        is_usable = name in local or naming.is_free(name, local)
        if position and is_usable and not tree.branch.is_taken():
            growth.release(tree)
            return self._save(tree, position)
        if position:  # the name has been taken, so the work goes on under another
            tree.branch.record(position)
            tree.vacate()
            self._make_way(tree)
        self._change(branch=self._free_branch(refs))
        return position

    def _make_way(self, tree: Checkpointer) -> None:
        """Removes a worktree that is to be made again. Nobody has agreed to lose what is in it."""
        for path in tree.loose_files:
            tree.kept.move(path)
        if tree.loose_files:
            tree.remarks.add(
                f"Owl moved {name_paths(list(tree.loose_files))} to {tree.kept.folder}"
            )
        tree.worktree.remove()

    def _free_path(self) -> Path:
        paths = (self._worktrees / name for name in naming.numbered(self._short_name))
        return next(path for path in paths if not (path.exists() or private_folder(path).exists()))

    def _free_branch(self, refs: Collection[str]) -> str:
        return naming.free_branch(self._short_name, naming.branch_names(refs))

    def _foundation(self, repo: Repo, local: Ref) -> str:
        fetched_ref, failure = JobBranch(repo, self._recorded).upstream_ref, ""
        if local.upstream:
            self._control.proceed()
            failure = remotes.fetch_upstream(repo, self._base, fetched_ref)
        self._change(unfetched=failure)
        base = bases.freshest(repo, local, bases.upstream_tips(repo, local, fetched_ref))
        return bases.unmerged_tip(repo, self._order.parent, base) or base

    def _check_out(self, repo: Repo, position: Position, is_new: bool) -> Checkpointer:
        tree = self.checkpointer(repo)
        if not tree.worktree.exists and tree.worktree.path.parent != self._worktrees:
            tree.worktree.remove()  # a new worktree does not go where an earlier Owl put them
            self._change(path=str(self._free_path()), kept_in=self._recorded.kept)
            tree = self.checkpointer(repo)
        if not tree.worktree.exists:
            self._change(set_up_for=None, freed=False, remark="")
            tree.branch.create(position, is_new=is_new)
            tree.recreate(self._order.job.changes)
            self._freezes_seen = self._control.freezes
        return tree

    def _copy_files(self, checkpointer: Checkpointer) -> None:
        project = self._order.project
        copied = copying.to_copy(project, checkpointer.worktree, self._recorded.copied)
        self._change(copied=copied, folder=project.folder, freed=False)
        tree = self.checkpointer(checkpointer.repo)
        tree.exclude()
        copying.refresh(project, tree)
