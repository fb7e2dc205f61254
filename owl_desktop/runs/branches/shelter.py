"""Guards the files that no commit holds while git, setup or a check is at work in the worktree."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from owl_desktop.core.text import name_paths
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.kept import is_free
from owl_desktop.runs.branches.loose_files import walk
from owl_desktop.system.folders import delete_folder, long_path


class Shelter:
    """Hard links to the loose files, since git and cleaning scripts delete ignored files freely."""

    def __init__(self, tree: JobTree) -> None:
        self._tree = tree
        self._folder = tree.worktree.private / "shelter"

    @contextmanager
    def holding(self) -> Iterator[None]:
        self.fill()
        yield
        self.empty()

    def fill(self) -> None:
        self.empty()
        for path in self._tree.loose.find():
            link = long_path(self._folder / path)
            link.parent.mkdir(parents=True, exist_ok=True)
            # Where a file system has no hard links, the copy from the last checkpoint remains.
            with suppress(OSError, NotImplementedError):
                os.link(long_path(self._tree.worktree.path / path), link, follow_symlinks=False)

    def empty(self) -> set[str]:
        """Puts back what was deleted, and keeps what was replaced. Returns what is in place."""
        top, in_place, replaced = self._tree.worktree.path.resolve(), set(), []
        for path, _ in walk(self._folder, caches=True):
            link, file = long_path(self._folder / path), top / path
            if os.path.lexists(file) and os.path.samestat(link.lstat(), file.lstat()):
                in_place.add(path)
            elif is_free(file):
                file.parent.mkdir(parents=True, exist_ok=True)
                link.rename(long_path(file))
                in_place.add(path)
            else:
                self._tree.kept.move(path, link)
                replaced.append(path)
        delete_folder(self._folder)
        if replaced:
            self._tree.remarks.add(
                f"Other files took the place of {name_paths(sorted(replaced))}. "
                f"The earlier ones are in {self._tree.kept.folder}"
            )
        return in_place
