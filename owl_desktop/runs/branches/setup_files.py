"""The files that setup made and the repository does not ignore. They are not the Job's work."""

import os
from collections import Counter

from owl_desktop.git.worktree import Worktree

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

    def add_untracked(self) -> None:
        listed = self._worktree.git(
            "ls-files", "-z", "--others", "--exclude-standard", "--directory"
        )
        tops = set(listed.split("\0"))
        top_of = {path: _folder_among(path, tops) for path in self._worktree.status().untracked}
        sizes = Counter(top_of.values())
        found = [
            top if sizes[top] > _FILES_IN_A_GENERATED_FOLDER else path
            for path, top in top_of.items()
        ]
        self._file.write_bytes(os.fsencode("\0".join(dict.fromkeys(self.paths + found))))


def _folder_among(path: str, folders: set[str]) -> str:
    """The one of `folders` that holds the path, or else the path."""
    prefixes = (path[: index + 1] for index, letter in enumerate(path) if letter == "/")
    return next((prefix for prefix in prefixes if prefix in folders), path)
