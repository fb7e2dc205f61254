"""The files that setup made and the repository does not ignore. They are not the Job's work."""

import os
from collections import Counter
from collections.abc import Collection

from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.loose_files import folders_of

# A folder in which setup made more files than this is taken to be all generated.
_FILES_IN_A_GENERATED_FOLDER = 50


class Leftovers:
    def __init__(self, worktree: Worktree) -> None:
        self._worktree = worktree
        self._file = worktree.private / "leftovers"

    @property
    def paths(self) -> list[str]:
        listed = os.fsdecode(self._file.read_bytes()) if self._file.exists() else ""
        return [path for path in listed.split("\0") if path]

    def add(self, untracked: Collection[str], *, beside: Collection[str]) -> None:
        """`beside` has the user's new files. A folder that holds one is not all generated."""
        if not untracked:
            return
        listing = ("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        tops = set(self._worktree.git(*listing).split("\0"))
        tops -= {folder for path in beside for folder in folders_of(path)}
        top_of = {
            path: next((folder for folder in folders_of(path) if folder in tops), path)
            for path in untracked
        }
        sizes = Counter(top_of.values())
        found = [
            top if sizes[top] > _FILES_IN_A_GENERATED_FOLDER else path
            for path, top in top_of.items()
        ]
        self._file.write_bytes(os.fsencode("\0".join(dict.fromkeys(self.paths + found))))
