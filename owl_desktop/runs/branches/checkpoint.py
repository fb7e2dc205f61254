"""Saves what is in a Job's worktree, and keeps out of its branch what is not the Job's work."""

from contextlib import suppress

from msgspec.structs import replace

from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.work import Changes, LeftOut, Omission, SubmoduleWork, Workspace
from owl_desktop.git import masked, submodules
from owl_desktop.git.changes import Entry, as_text, entries_between, summarise
from owl_desktop.git.merging import MergeConflictError, applied_tree
from owl_desktop.git.repo import Repo, git_folder
from owl_desktop.git.staging import is_within, unstage
from owl_desktop.git.status import Status
from owl_desktop.git.trees import tree_of
from owl_desktop.runs.branches import history
from owl_desktop.runs.branches.branch import Position
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.loans import Borrower, IsUsers, Loan
from owl_desktop.runs.branches.loose_files import Files
from owl_desktop.runs.branches.shelter import Shelter

__all__ = ["Borrower", "Checkpointer"]


class Checkpointer(JobTree):
    def __init__(
        self, repo: Repo, workspace: Workspace, title: str = "", is_users: IsUsers | None = None
    ) -> None:
        super().__init__(repo, workspace, title)
        self.loan = Loan(self, is_users)
        self.unfinished: str | None = None  # the rebase or merge that the last save abandoned
        self.conflicts: list[str] = []  # the paths that it had left unresolved
        self.loose_files: Files = {}  # as the last save found them
        self.has_committed = False
        self._handed_over = workspace.handed_over
        self._replaceable: str | None = None

    def save(self, *, replacing: str | None = None) -> Changes | None:
        """Commits what is uncommitted, and measures the branch. `None` if it was never made.

        If the branch is still at the checkpoint `replacing`, the new commit takes its place.
        """
        self._replaceable, self.has_committed = replacing, False
        self.branch.clear_locks()
        present = self.mend()
        if present:
            self._save_files()
        position = self.position()
        if position is None:
            return None
        if not present:
            position = history.restore_checkpoint(self.branch, position)
        entries = entries_between(self.repo, *position)
        if present and self._correct(entries):
            position = position._replace(head=self.worktree.git("rev-parse", "HEAD"))
            entries = entries_between(self.repo, *position)
        changes = self._measure(position, entries, may_squash=present)
        self.branch.record(Position(changes.fork, changes.head), is_checkpoint=self.has_committed)
        changes = replace(changes, only_handed_over=self._is_only_handed_over(changes))
        left_out = self._note_loose_files() if present else ()
        inner = self._submodule_work(changes.fork, entries)
        return replace(changes, left_out=left_out, set_aside=self.branch.saved, submodules=inner)

    def vacate(self) -> None:
        """Saves the worktree's files under a hidden ref, leaving the branch alone."""
        if not self.mend():
            return
        self._end_loan()
        status = self.worktree.status()
        ref = self.set_aside(status)
        if not status.clean:
            self.remarks.add(f"The worktree's uncommitted changes are saved as {ref}")
        self._note_loose_files()

    def _end_loan(self) -> None:
        masked.unmask(self.worktree)
        if self.loan.is_open:
            self.loan.end()
        Shelter(self).empty()
        self.rescue_from_hooks()
        # The files are judged afresh, but what filled the disk stays out while it is there.
        withheld = self.withholding.paths.items()
        self.withholding.record(
            {
                path: why
                for path, why in withheld
                if why is Omission.FILLED_DISK and (self.worktree.path / path).exists()
            }
        )
        self.exclude()

    def _save_files(self) -> None:
        self._end_loan()
        status = self._without_placeholders(self.worktree.status())
        operation = self.worktree.operation
        if operation == "cherry-pick" and not status.conflicts:
            self.worktree.forget_finished_pick()
            operation = self.worktree.operation
        if not operation and self.worktree.has_conflict_markers(status.conflicts):
            operation = "merge"  # as `git stash pop` or `git apply --3way` leaves it
        is_adrift = operation or status.branch != self.branch.name or not status.head
        if is_adrift and not self._return_to_branch(status, operation):
            return
        if not status.clean:
            self._commit(status)

    def _return_to_branch(self, status: Status, operation: str | None) -> bool:
        """Whether the files came along. If not, they are under a hidden ref."""
        position = self.position()
        assert position, "a worktree is made only after its branch"
        self.unfinished, self.conflicts = operation, status.conflicts
        is_taken = self.branch.is_taken()
        deleted = status.branch == self.branch.name and not status.head
        ahead = status.head and self.repo.contains(status.head, position.head)
        if not (operation or is_taken) and (ahead or deleted):
            self.branch.move(status.head or position.head)
            self.worktree.attach(self.branch.name)
            return True
        what = f"An unfinished {operation}" if operation else "What the branch could not take"
        self.remarks.add(f"{what} is saved as {self.set_aside(status, position.head)}")
        if not is_taken:
            with Shelter(self).holding():
                self.reset(status, position.head)
            self.move_out_untracked()
        return False

    def _commit(self, status: Status) -> None:
        self.stage(status)
        git = self.worktree.committer
        options = ["--quiet", "--untracked-files=no", "--cleanup=whitespace"]
        if status.head and (self.has_committed or status.head == self._replaceable):
            self.branch.keep_undone(status.head)
            git("reset", "--quiet", "--soft", "HEAD^")
        answer = git.attempt("commit", *options, "--file=-", stdin=self.message)
        self.has_committed = not answer.status
        # It also fails if all that was uncommitted is withheld.
        if answer.status and git.attempt("diff-index", "--cached", "--quiet", "HEAD").status:
            raise git.failure("commit", answer)

    def _correct(self, entries: list[Entry]) -> bool:
        """Takes out the withheld files, and the bare pointers to repositories made in the worktree.

        Their files would be lost with the worktree, so those are committed in their place.
        """
        added = [entry for entry in entries if entry.change.status in ("added", "renamed")]
        wrong = [entry.path for entry in added if is_within(entry.path, self.never_committed)]
        if pointers := [entry.path for entry in entries if entry.is_repository]:
            submodules.keep_commits(self.worktree, pointers, self.branch.hidden)
            declared = submodules.declared(self.worktree.git)
            made_here = [path for path in pointers if git_folder(self.worktree.path / path)]
            wrong += [path for path in made_here if path not in declared]
        if not wrong or self.is_adrift(self.worktree.status()):
            return False
        unstage(self.worktree.git, wrong)
        self._commit(self.worktree.status())
        return True

    def _measure(self, position: Position, entries: list[Entry], *, may_squash: bool) -> Changes:
        """Squashes a branch that has a copied file in its history, where a push would carry it."""
        changes = summarise(self.repo, *position, entries)
        writes = history.unshown_writes(self.repo, position, entries) if changes.commits > 1 else []
        holds_secret = may_squash and history.holds_secret(self, writes)
        if holds_secret and not self.is_adrift(self.worktree.status()):
            self.has_committed = False  # the commit now holds the Agent's too
            return summarise(self.repo, *history.squash(self, position), entries)
        return replace(changes, history_only=history.names_of(writes))

    def _is_only_handed_over(self, changes: Changes) -> bool:
        """Compares files and not commits, since the branch may have been rebased or reworded."""
        given = self._handed_over
        if not (given and self.repo.commit_at(given.head)):
            return False
        try:
            as_given = applied_tree(self.repo, given.fork, given.head, changes.fork)
        except MergeConflictError:
            return False
        return as_given == tree_of(self.repo, changes.head)

    def _submodule_work(self, fork: str, entries: list[Entry]) -> tuple[SubmoduleWork, ...]:
        """The diff shows only the two commit ids of a submodule."""
        found = []
        for entry in [each for each in entries if each.is_repository]:
            if own := submodules.own_commit(self.worktree, entry.path, fork):
                commit, files = own
                named = tuple(map(as_text, files[:MAX_PATHS_LISTED]))
                found.append(SubmoduleWork(path=entry.change.path, commit=commit, files=named))
        return tuple(found)

    def _note_loose_files(self) -> tuple[LeftOut, ...]:
        withheld = self.withholding.paths
        filled_disk = Omission.FILLED_DISK in withheld.values()
        self.loose_files = self.loose.find(self.worktree.status().changed if filled_disk else ())
        if not filled_disk:
            with suppress(OSError):  # they are still in the worktree, and freeing it tries again
                self.kept.copy(self.loose_files)
        return self.loose.describe(self.loose_files, withheld, self.copied)

    def _without_placeholders(self, status: Status) -> Status:
        """Deletes the empty files that a killed sandbox left."""
        empty = self.placeholders(status.untracked)
        for path in empty:
            (self.worktree.path / path).unlink()
        return self.worktree.status() if empty else status
