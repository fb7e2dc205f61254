"""Lends a worktree to setup or a rebase, and takes back only what they changed."""

from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from owl_desktop.core.text import name_paths
from owl_desktop.git import submodules
from owl_desktop.git.staging import restore_paths
from owl_desktop.git.status import Status
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.loose_files import Stamp, folders_of, walk
from owl_desktop.runs.branches.shelter import Shelter

# Whether what was written at a moment is the user's, as it is while a Run is frozen.
IsUsers = Callable[[float], bool]


class Borrower(StrEnum):
    """Something other than the Agent that writes in the worktree."""

    UPDATE = "update"  # Owl's own rebase, or its checkout of submodules
    SETUP = "setup"
    CHECKS = "checks"  # only in a loan that an earlier Owl left open


class Loan:
    """It is on the disk, so it holds across a crash. Without `is_users`, nothing is assumed."""

    def __init__(self, tree: JobTree, is_users: IsUsers | None) -> None:
        self._tree = tree
        self._worktree = tree.worktree
        self._is_users = is_users
        self._file = tree.worktree.private / "loan"
        self._shelter = Shelter(tree)

    @property
    def is_open(self) -> bool:
        return self._file.exists() and self._file.stat().st_size > 0

    def begin(self, borrower: Borrower, head: str) -> None:
        self._shelter.fill()
        self._file.write_text(f"{borrower} {head}")

    def end(self) -> bool:
        """Undoes what the borrower changed. Says whether the user changed something meanwhile."""
        name, head = self._file.read_text().split()
        borrower, tree = Borrower(name), self._tree
        if borrower is Borrower.UPDATE:
            head = tree.repo.commit_at(tree.branch.ref) or head
        status = self._worktree.status()
        has_moved = status.head != head or tree.is_adrift(status)
        if has_moved:
            disturbed = self._undo_commits(borrower, status, head)
        else:
            disturbed = self._undo_files(borrower, status, head)
        earlier = self._shelter.empty()
        if has_moved and not disturbed:
            tree.move_out_untracked()
        if borrower is not Borrower.UPDATE and self._is_users:
            self._claim_output(earlier)
        self._file.unlink()
        return disturbed

    def _undo_commits(self, borrower: Borrower, status: Status, head: str) -> bool:
        is_users = self._is_users or (lambda moment: False)
        if borrower is not Borrower.UPDATE and is_users(self._worktree.git_last_used_at):
            return True
        is_conflict = borrower is Borrower.UPDATE and self._is_users is not None
        if not is_conflict or any(map(self._is_by_user, status.changed + status.untracked)):
            ref = self._tree.set_aside(status, head)
            self._tree.remarks.add(f"What the branch could not take is saved as {ref}")
        self._tree.reset(status, head)
        return False

    def _undo_files(self, borrower: Borrower, status: Status, head: str) -> bool:
        tree = self._tree
        users = set(filter(self._is_by_user, status.changed + status.untracked))
        users |= {path for path in status.submodules if self._holds_users(path)}
        untracked = [path for path in status.untracked if path not in users]
        if borrower is Borrower.SETUP:
            tree.leftovers.add(untracked, beside=users)
            tree.exclude()
        else:
            tree.move_out(untracked)
        modules = [path for path in status.submodules if path not in users]
        changed = [path for path in status.changed if path not in {*users, *modules}]
        self._restore(borrower, changed, head)
        tree.kept.copy(self._stamps(submodules.uncommitted(self._worktree.git, modules)))
        submodules.discard_within(self._worktree.git, modules)
        return bool(users)

    def _restore(self, borrower: Borrower, paths: list[str], head: str) -> None:
        # A copy is kept, since a user who is present may have saved one of them too.
        tree, edited = self._tree, self._stamps(paths)
        tree.kept.copy(edited)
        restore_paths(self._worktree.git, head, paths)
        if edited:
            self._worktree.settle()
            tree.remarks.add(
                f"Owl undid the changes to {name_paths(list(edited))} made during the {borrower}. "
                f"The changed files are in {tree.kept.folder}"
            )

    def _stamps(self, paths: list[str]) -> dict[str, Stamp]:
        files = {path: self._worktree.path / path for path in paths}
        return {
            path: Stamp.of(file.lstat())
            for path, file in files.items()
            if file.is_symlink() or file.is_file()
        }

    def _claim_output(self, earlier: set[str]) -> None:
        found = self._tree.loose.find().items()
        self._tree.loose.claim(
            {
                path: stamp
                for path, stamp in found
                if not (path in earlier or self._is_by_user(path))
            }
        )

    def _holds_users(self, folder: str) -> bool:
        return any(self._is_by_user(path) for path, _ in walk(self._worktree.path, f"{folder}/"))

    def _is_by_user(self, path: str) -> bool:
        """A file that is gone is dated by the nearest folder that held it."""
        if self._is_users is None:
            return False
        for place in (path, *reversed(folders_of(path)), ""):
            with suppress(FileNotFoundError, NotADirectoryError):
                stat = (self._worktree.path / place).lstat()
                return self._is_users(max(stat.st_mtime, stat.st_ctime))
        return False
