"""Makes a Job's branch and worktree ready for a Run, from whatever state they are in."""

import hashlib
import itertools
import re
import secrets
import unicodedata
from collections.abc import Collection, Iterator
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core.runs import Cause, Phase
from owl_desktop.core.work import Workspace
from owl_desktop.git import remotes, submodules
from owl_desktop.git.repo import HEADS, Ref, Repo
from owl_desktop.git.worktree import private_folder
from owl_desktop.runs.branches import bases, copying
from owl_desktop.runs.branches.branch import Conflict, Position
from owl_desktop.runs.branches.checkpoint import Borrower, Checkpointer
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control, EndedError
from owl_desktop.runs.orders import PhaseBegan, Reporter, RunOrder, WorkspaceChanged

_SLUG_CHARS = 32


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
        self._short_name = f"{order.job.id}-{_slug(order.job.title)}"

    def prepare(self, repo: Repo) -> tuple[Position, Conflict | None]:
        """Leaves a clean worktree, on the freshest base unless that conflicts."""
        job_id = self._order.job.id
        patterns = ("[oO][wW][lL]", f"owl/{job_id}-*", f"owl/{job_id}-*/**", f"owl-{job_id}-*")
        refs = repo.refs(HEADS + self._base, *(HEADS + pattern for pattern in patterns))
        if HEADS + self._base not in refs:
            raise bases.missing_base(repo, self._base)
        position = None
        if self.workspace:
            position = self._resume(repo, refs)
        else:
            self._begin(refs)
        onto = self._foundation(repo, refs[HEADS + self._base])
        self._control.proceed()
        position = position or Position(onto, onto)
        checkpointer = self._check_out(repo, position)
        conflict = None
        if position.fork != onto:
            self._control.proceed()
            checkpointer.lend(Borrower.UPDATE, position.head)
            conflict = checkpointer.branch.rebase(checkpointer.worktree, position, onto)
            checkpointer.take_back()
            position = checkpointer.branch.position() or position
        self._control.proceed()
        if submodules.declared(checkpointer.worktree.git):
            checkpointer.lend(Borrower.UPDATE, position.head)
            submodules.check_out(checkpointer.worktree)
            checkpointer.take_back()
        self._copy_files(checkpointer)
        return position, conflict

    def set_up(self, repo: Repo, commands: Commands, position: Position) -> bool:
        """Runs the setup commands, and says whether it had to.

        It need not if they have succeeded for this base in this worktree.
        """
        setup = self._order.project.setup
        inputs = (position.fork, setup, *self._order.project.folders_from_top[1:])
        wanted = hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
        if not setup or self._recorded.set_up_for == wanted:
            return False
        self._reporter.tell(PhaseBegan(Phase.SETUP))
        self._change(set_up_for=None)
        checkpointer = Checkpointer(repo, self._recorded)
        checkpointer.lend(Borrower.SETUP, position.head)
        last = commands.set_up(setup, checkpointer.worktree.path)[-1]
        checkpointer.take_back()
        if not last.passed:
            detail = f"Setup failed: {last.command}\n\n{last.output}"
            raise EndedError(Cause.SETUP_FAILED, detail.rstrip())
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
        branch = self._free_branch(refs)
        self._record(Workspace(branch=branch, path=str(path), refs=hidden, base=self._base))

    def _resume(self, repo: Repo, refs: Collection[str]) -> Position | None:
        """Saves what earlier Runs and the user left. `None` if the branch was never made."""
        checkpointer = Checkpointer(repo, self._recorded)
        checkpointer.branch.clear_locks()
        if self._recorded.base != self._base:
            repo.set_refs({checkpointer.branch.upstream_ref: None})
        self._change(base=self._base)
        position = checkpointer.position()
        if position and not checkpointer.branch.is_checked_out_beside(checkpointer.worktree):
            changes = checkpointer.save()
            return Position(changes.fork, changes.head) if changes else None
        if position:  # the user has taken the branch, so the work goes on under another name
            checkpointer.branch.record(position)
            checkpointer.vacate()
        self._change(branch=self._free_branch(refs))
        return position

    def _free_path(self) -> Path:
        paths = (self._worktrees / name for name in _numbered(self._short_name))
        return next(path for path in paths if not (path.exists() or private_folder(path).exists()))

    def _free_branch(self, refs: Collection[str]) -> str:
        taken = [ref.removeprefix(HEADS).casefold() for ref in refs]
        # Git cannot keep branches under `owl/` beside one named `owl`.
        names = _numbered(("owl-" if "owl" in taken else "owl/") + self._short_name)
        return next(
            name for name in names if not any(f"{each}/".startswith(f"{name}/") for each in taken)
        )

    def _foundation(self, repo: Repo, local: Ref) -> str:
        fetched_ref = Checkpointer(repo, self._recorded).branch.upstream_ref
        if local.upstream:
            self._control.proceed()
            remotes.fetch_upstream(repo, self._base, fetched_ref)
        base = bases.freshest(repo, local, bases.upstream_tips(repo, local, fetched_ref))
        return bases.unmerged_tip(repo, self._order.parent, base) or base

    def _check_out(self, repo: Repo, position: Position) -> Checkpointer:
        checkpointer = Checkpointer(repo, self._recorded)
        worktree = checkpointer.worktree
        if not worktree.exists and worktree.path.parent != self._worktrees:
            worktree.remove()  # a new worktree does not go where an earlier Owl put them
            self._change(path=str(self._free_path()))
            checkpointer = Checkpointer(repo, self._recorded)
        if not checkpointer.worktree.exists:
            self._change(set_up_for=None, freed=False)
            checkpointer.branch.create(position)
            checkpointer.worktree.create(checkpointer.branch.name)
        return checkpointer

    def _copy_files(self, checkpointer: Checkpointer) -> None:
        project = self._order.project
        copied = copying.to_copy(project, checkpointer.worktree, self._recorded.copied)
        self._change(copied=copied, folder=project.folder, freed=False)
        checkpointer = Checkpointer(checkpointer.branch.repo, self._recorded)
        checkpointer.worktree.exclude(checkpointer.ignored)
        copying.copy_in(project, checkpointer.worktree, copied)


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", plain))
    if len(slug) > _SLUG_CHARS:
        slug = slug[: _SLUG_CHARS + 1].rpartition("-")[0] or slug[:_SLUG_CHARS]
    return slug or "job"


def _numbered(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
