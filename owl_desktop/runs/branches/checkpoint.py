"""Saves what is in a Job's worktree, and keeps out of its branch what is not the Job's work."""

from enum import StrEnum
from pathlib import Path

from owl_desktop.agents.registry import DRIVERS
from owl_desktop.core.projects import at_each_level
from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git import submodules
from owl_desktop.git.changes import Entry, entries_between, summarise
from owl_desktop.git.repo import Repo, UnfitError, git_folder
from owl_desktop.git.staging import is_within, stage_everything, unstage
from owl_desktop.git.status import Status
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.handoff import OWN_FILES
from owl_desktop.runs.branches.setup_files import Leftovers

_COMMITS_THAT_WRITE = (
    *("log", "--stdin", "--full-history", "--diff-merges=first-parent", "--no-renames"),
    *("--diff-filter=AM", "--no-patch", "--no-show-signature", "--format=%H"),
)


class Borrower(StrEnum):
    """Something other than the Agent that writes in the worktree."""

    UPDATE = "update"  # Owl's own rebase, or its checkout of submodules
    SETUP = "setup"
    CHECKS = "checks"


class Checkpointer:
    def __init__(self, repo: Repo, workspace: Workspace) -> None:
        self.branch = JobBranch(repo, workspace)
        self.worktree = Worktree(repo, Path(workspace.path))
        self.withheld = (*workspace.copied, *OWN_FILES)
        self._start_folder = workspace.folder
        self.unfinished: str | None = None  # the rebase or merge that the last save abandoned
        self.conflicts: list[str] = []  # the paths that it had left unresolved
        self.set_aside: str | None = None  # the ref that holds what the branch could not take
        self._repo = repo
        self._message = f"Save the work on {workspace.branch}\n\nOwl committed what was left over."
        self._copied = workspace.copied
        self._loan = self.worktree.private / "loan"
        self._leftovers = Leftovers(self.worktree)

    @property
    def ignored(self) -> list[str]:
        """The files that were copied in, those that setup left, and Owl's own."""
        return [*self.withheld, *self._leftovers.paths]

    def position(self) -> Position | None:
        """`None` if the branch was never made."""
        position = self.branch.position()
        if position or not self.worktree.exists:
            return position
        if self.worktree.is_registered and (position := self.branch.rediscover()):
            return position
        raise UnfitError(
            f"{self._repo.path} no longer has this Job's commits, as if it had been cloned "
            f"afresh. Take what you need from {self.worktree.path}, then delete that folder."
        )

    def lend(self, borrower: Borrower, head: str) -> None:
        """Until `take_back`, what changes is not the Job's work. This holds across a crash."""
        self._loan.write_text(f"{borrower} {head}")

    def take_back(self, *, keep_copy: bool = False) -> None:
        """Undoes what the borrower changed. New files from setup stay, but are ignored."""
        borrower, head = self._loan.read_text().split()
        if borrower == Borrower.SETUP:
            self._leftovers.add_untracked()
            self.worktree.exclude(self.ignored)
        elif borrower == Borrower.UPDATE:
            head = self._repo.commit_at(self.branch.ref) or head
        status = self.worktree.status()
        if not status.clean or status.head != head or self._is_adrift(status):
            if keep_copy:
                self._set_aside(status)
            self._reset(status, head)
        self._loan.unlink()

    def save(self) -> Changes | None:
        """Commits what is uncommitted, and measures the branch. `None` if it was never made."""
        self.branch.clear_locks()
        present = self._mend()
        if present:
            self._save_files()
        position = self.position()
        if position is None:
            return None
        entries = entries_between(self._repo, *position)
        if present and any([self._correct(entries), self._expunge_copies(position)]):
            position = position._replace(head=self.worktree.git("rev-parse", "HEAD"))
            entries = entries_between(self._repo, *position)
        self.branch.record(position)
        return summarise(self._repo, *position, entries)

    def vacate(self) -> None:
        """Saves the worktree's files under a hidden ref, leaving the branch alone."""
        if self._mend():
            self._set_aside(self.worktree.status())
        self.worktree.remove()

    def _mend(self) -> bool:
        if not self.worktree.exists:
            return False
        if not self.worktree.is_registered:
            self.position()  # refuses to tie the worktree to a repository that never had it
        self.worktree.repair(self.branch.name)
        self.worktree.exclude(self.ignored)
        return True

    def _save_files(self) -> None:
        if self._loan.exists() and self._loan.stat().st_size:
            self.take_back(keep_copy=True)  # the user may have been there too by now
            self.set_aside = None
            return
        status = self._without_placeholders(self.worktree.status())
        if not status.conflicts:
            self.worktree.forget_last_pick()
        if self._is_adrift(status) and not self._return_to_branch(status):
            return
        if not status.clean:
            self._commit(status)

    def _is_adrift(self, status: Status) -> bool:
        return bool(self.worktree.operation or status.branch != self.branch.name or not status.head)

    def _return_to_branch(self, status: Status) -> bool:
        """Whether the files came along. If not, they are under a hidden ref."""
        position = self.position()
        assert position, "a worktree is made only after its branch"
        self.unfinished, self.conflicts = self.worktree.operation, status.conflicts
        deleted = status.branch == self.branch.name and not status.head
        if not deleted:
            self._set_aside(status, position.head)
        if self.branch.is_checked_out_beside(self.worktree):
            return False
        ahead = status.head and self._repo.contains(status.head, position.head)
        if self.unfinished or not (ahead or deleted):
            self._reset(status, position.head)
            return False
        self._repo.set_refs({self.branch.ref: status.head or position.head})
        self.worktree.attach(self.branch.name)
        self.set_aside = None
        return True

    def _reset(self, status: Status, head: str) -> None:
        self.worktree.reset(self.branch.name, head)
        submodules.discard_within(self.worktree.git, status.submodules)

    def _stage(self, status: Status) -> None:
        submodules.commit_within(self.worktree.committer, status.submodules, self._message)
        submodules.keep_commits(self.worktree, status.submodules, self.branch.hidden)
        stage_everything(self.worktree.git, status, self.withheld)

    def _commit(self, status: Status) -> None:
        self._stage(status)
        git = self.worktree.committer
        answer = git.attempt(
            "commit", "--quiet", "--untracked-files=no", "--message", self._message
        )
        # It also fails if all that was uncommitted is withheld.
        if answer.status and git.attempt("diff-index", "--cached", "--quiet", "HEAD").status:
            raise git.failure("commit", answer)

    def _set_aside(self, status: Status, *others: str) -> None:
        self._stage(status)
        parents = [*filter(None, [status.head]), *others, *self.worktree.pending_commits()]
        commit = self._repo.commit_tree(self.worktree.git("write-tree"), parents, self._message)
        self.set_aside = f"{self.branch.hidden}/saved-{commit[:12]}"
        self._repo.set_refs({self.set_aside: commit})

    def _correct(self, entries: list[Entry]) -> bool:
        """Takes out the withheld files, and the bare pointers to repositories made in the worktree.

        Their files would be lost with the worktree, so those are committed in their place.
        """
        added = [entry for entry in entries if entry.change.status in ("added", "renamed")]
        wrong = [entry.path for entry in added if is_within(entry.path, self.withheld)]
        if pointers := [entry.path for entry in entries if entry.is_repository]:
            submodules.keep_commits(self.worktree, pointers, self.branch.hidden)
            declared = submodules.declared(self.worktree.git)
            made_here = [path for path in pointers if git_folder(self.worktree.path / path)]
            wrong += [path for path in made_here if path not in declared]
        if not wrong or self._is_adrift(self.worktree.status()):
            return False
        unstage(self.worktree.git, wrong)
        self._commit(self.worktree.status())
        return True

    def _expunge_copies(self, position: Position) -> bool:
        """Squashes a branch that has a copied file in its history, where a push would carry it."""
        if not self._copied or position.fork == position.head:
            return False
        git, span = self.worktree.git, f"{position.fork}..{position.head}"
        paths = "".join(f":(literal){path}\n" for path in self._copied if "\n" not in path)
        holding = paths and git(*_COMMITS_THAT_WRITE, stdin=f"{span}\n--\n{paths}")
        if not holding or self._is_adrift(self.worktree.status()):
            return False
        message = git("rev-list", "--reverse", "--no-commit-header", "--format=%B", span)
        squashed = self._repo.commit_tree(f"{self.branch.ref}^{{tree}}", [position.fork], message)
        self._repo.set_refs({self.branch.ref: squashed})
        return True

    def _without_placeholders(self, status: Status) -> Status:
        """Deletes the empty files that a killed sandbox left."""
        names = [name for driver in DRIVERS for name in driver.placeholders]
        names = at_each_level(names, self._start_folder)
        files = [self.worktree.path / path for path in status.untracked if is_within(path, names)]
        empty = [file for file in files if file.is_file() and not file.stat().st_size]
        for file in empty:
            file.unlink()
        return self.worktree.status() if empty else status
