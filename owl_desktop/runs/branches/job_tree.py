"""A Job's branch and worktree together, and the ways to clear the worktree that lose nothing."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from owl_desktop.agents.registry import DRIVERS
from owl_desktop.core.projects import at_each_level
from owl_desktop.core.text import first_line, name_paths
from owl_desktop.core.work import Changes, Omission, Workspace
from owl_desktop.git import hook_backup, private_stash, submodules
from owl_desktop.git.repo import Repo, UnfitError
from owl_desktop.git.staging import is_within, stage_everything
from owl_desktop.git.status import Status
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.handoff import OWN_FILES
from owl_desktop.runs.branches.kept import Kept
from owl_desktop.runs.branches.loose_files import LooseFiles, is_cache
from owl_desktop.runs.branches.remarks import Remarks
from owl_desktop.runs.branches.setup_files import Leftovers
from owl_desktop.runs.branches.withholding import Withholding
from owl_desktop.system.folders import delete_folder


class JobTree:
    def __init__(self, repo: Repo, workspace: Workspace, title: str = "") -> None:
        self.repo = repo
        self.copied = workspace.copied
        self.branch = JobBranch(repo, workspace)
        self.worktree = Worktree(repo, Path(workspace.path))
        self.kept = Kept(workspace)
        self.loose = LooseFiles(self.worktree)
        self.remarks = Remarks(workspace)
        self.leftovers = Leftovers(self.worktree)
        self.withholding = Withholding(self.worktree, workspace.copied)
        self.never_committed = (*workspace.copied, *OWN_FILES)
        self._start_folder = workspace.folder
        self.message = first_line(title) or f"Save the work on {workspace.branch}"

    @property
    def ignored(self) -> list[str]:
        """The files that were copied in or withheld, those that setup left, and Owl's own."""
        return [*self.never_committed, *self.leftovers.paths, *self.withholding.paths]

    def placeholders(self, untracked: Iterable[str]) -> set[str]:
        """The empty files that a sandbox makes while a command runs, to mount others over."""
        names = [name for driver in DRIVERS for name in driver.placeholders]
        names = at_each_level(names, self._start_folder)
        empty = set()
        for path in (each for each in untracked if is_within(each, names)):
            with suppress(FileNotFoundError):  # the command may just have ended
                if (file := self.worktree.path / path).is_file() and not file.stat().st_size:
                    empty.add(path)
        return empty

    def exclude(self) -> None:
        self.worktree.exclude(self.ignored)

    def position(self) -> Position | None:
        """`None` if the branch was never made."""
        position = self.branch.position()
        if position or not self.worktree.exists:
            return position
        if self.worktree.is_registered and (position := self.branch.rediscover()):
            return position
        raise UnfitError(
            f"{self.repo.path} no longer has this Job's commits, as if it had been cloned "
            f"afresh. Take what you need from {self.worktree.path}, then delete that folder."
        )

    def mend(self) -> bool:
        """Makes the worktree usable, and says whether there is one."""
        if not self.worktree.exists:
            return False
        if not self.worktree.is_registered:
            self.position()  # refuses to tie the worktree to a repository that never had it
        if (self.worktree.path / ".git").is_dir():  # `git init` was run over it
            self.kept.move("replaced.git", self.worktree.path / ".git")
            self.remarks.add(f"A git folder made over the worktree is in {self.kept.folder}")
        self.worktree.repair(self.branch.name)
        self.exclude()
        return True

    def recreate(self, changes: Changes | None) -> None:
        """Makes the worktree of a branch that exists, with the ignored files that were kept."""
        self.worktree.create(self.branch.name)
        left_out = changes.left_out if changes else ()
        self.kept.bring_back([each.path for each in left_out if each.why is Omission.IGNORED])

    def is_adrift(self, status: Status) -> bool:
        return status.branch != self.branch.name or not status.head or bool(self.worktree.operation)

    def stage(self, status: Status) -> None:
        """Stages all that is work."""
        withheld = self.withholding.judge(status) | self.withholding.paths
        self.withholding.record(withheld)
        submodules.commit_within(self.worktree.committer, status.submodules, self.message)
        submodules.keep_commits(self.worktree, status.submodules, self.branch.hidden)
        stage_everything(self.worktree.git, status, self.never_committed, unread=withheld)
        self.exclude()

    def set_aside(self, status: Status, *others: str) -> str:
        """Commits the files under a hidden ref, with every commit that only the worktree holds."""
        git, head = self.worktree.git, list(filter(None, [status.head]))
        parents = [*head, *others, *self.worktree.pending_commits()]
        # A staged version may differ from the file. There is none while paths conflict.
        staged = git("write-tree") if status.changed and not status.conflicts else None
        self.stage(status)
        tree = git("write-tree")
        if staged and staged != tree:
            parents.append(self.repo.commit_tree(staged, head, f"Staged: {self.message}"))
        return self.branch.keep(self.repo.commit_tree(tree, parents, self.message))

    def rescue_from_hooks(self) -> None:
        """A hook that was ended in the middle may have left the only copy of a change aside."""
        for commit in private_stash.entries(self.worktree):
            self.remarks.add(f"A stash that a hook left is saved as {self.branch.keep(commit)}")
        private_stash.clear(self.worktree)
        for tree, head in hook_backup.restore(self.worktree):
            ref = self.branch.keep(self.repo.commit_tree(tree, [head], self.message))
            self.remarks.add(f"The files as they were before a hook was killed are saved as {ref}")
        hook_backup.clear(self.worktree)

    def reset(self, status: Status, head: str) -> None:
        """Returns to `head` on the branch. The caller has set the tracked files aside."""
        grown = [
            path for path, why in self.withholding.paths.items() if why is Omission.FILLED_DISK
        ]
        self.move_out([path for path in grown if path in status.changed])
        self.worktree.reset(self.branch.name, head)
        submodules.discard_within(self.worktree.git, status.submodules)

    def move_out_untracked(self) -> None:
        """After a reset, these are the files whose ignore rule went with it."""
        self.move_out(self.worktree.status().untracked)

    def move_out(self, paths: list[str]) -> None:
        """Moves these to the kept folder, and says so. Caches are deleted."""
        made = [path for path in paths if not is_cache(path)]
        for path in paths:
            file = self.worktree.path / path
            if not is_cache(path):
                self.kept.move(path.rstrip("/"))
            elif path.endswith("/"):
                delete_folder(file)
            else:
                file.unlink()
            with suppress(OSError):  # up to the first that holds something
                os.removedirs(file.parent)
        if made:
            self.remarks.add(f"Owl moved {name_paths(made)} to {self.kept.folder}")
