"""The folder that keeps what no commit holds, after the Job's worktree is gone."""

import filecmp
import itertools
import os
import shutil
from collections.abc import Collection
from pathlib import Path

from owl_desktop.core.limits import MAX_KEPT_BYTES
from owl_desktop.core.work import Workspace
from owl_desktop.git.changes import as_text
from owl_desktop.git.staging import is_within
from owl_desktop.runs.branches.loose_files import Files, walk
from owl_desktop.system.folders import delete_folder, long_path, make_private_folder


class Kept:
    """Files have the paths that they had in the worktree. An older version ends in `.~1~`."""

    def __init__(self, workspace: Workspace) -> None:
        self.folder = Path(workspace.kept)
        self._worktree = Path(workspace.path)

    def copy(self, files: Files) -> None:
        """Copies the smallest, up to the limit."""
        for path in _fitting(files, MAX_KEPT_BYTES):
            source = long_path(self._worktree / path)
            if target := self._make_room(source, path):
                shutil.copy2(source, target, follow_symlinks=False)

    def take(self, files: Files, limit: int) -> set[str]:
        """As `copy`, for a worktree that is about to go. It needs no room. Returns the others."""
        fitting = _fitting(files, limit)
        for path in fitting:
            source = long_path(self._worktree / path)
            if target := self._make_room(source, path):
                # Not a move: after a crash here, the next save would commit the file's absence.
                try:
                    os.link(source, target, follow_symlinks=False)
                except (OSError, NotImplementedError):
                    shutil.copy2(source, target, follow_symlinks=False)
        return files.keys() - fitting

    def move(self, path: str, source: Path | None = None) -> None:
        """Takes a file or a folder out of the worktree, whatever its size."""
        source = long_path(source or self._worktree / path)
        if target := self._make_room(source, path):
            shutil.move(source, target)
        else:
            source.unlink()

    def bring_back(self, places: Collection[str]) -> None:
        """Copies what is kept of these places into a new worktree, over nothing."""
        top = self._worktree.resolve()
        for path, entry in walk(self.folder) if places else ():
            target = top / path
            if is_within(as_text(path), places) and is_free(target) and not path.endswith("~"):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(entry.path, target, follow_symlinks=False)

    def delete(self) -> None:
        delete_folder(self.folder)

    def _make_room(self, source: Path, path: str) -> Path | None:
        """Where the file goes, or `None` if the same is there already."""
        make_private_folder(self.folder)
        target = long_path(self.folder)
        for name in path.split("/")[:-1]:
            target /= name
            if target.is_symlink() or target.is_file():
                _number(target)
            target.mkdir(exist_ok=True)
        target /= path.rpartition("/")[2]
        if _are_same(source, target):
            return None
        if os.path.lexists(target):
            _number(target)
        return target


def is_free(file: Path) -> bool:
    """Whether a file can be put here without replacing anything or following a link."""
    is_behind_a_link = file.resolve() != file
    return not (os.path.lexists(file) or is_behind_a_link or any(map(Path.is_file, file.parents)))


def _are_same(one: Path, other: Path) -> bool:
    if one.is_symlink() or other.is_symlink():
        return one.is_symlink() and other.is_symlink() and one.readlink() == other.readlink()
    return one.is_file() and other.is_file() and filecmp.cmp(one, other, shallow=False)


def _number(older: Path) -> None:
    names = (older.with_name(f"{older.name[:200]}.~{number}~") for number in itertools.count(1))
    older.rename(next(name for name in names if not os.path.lexists(name)))


def _fitting(files: Files, limit: int) -> list[str]:
    paths = sorted(files, key=lambda path: files[path].size)
    totals = itertools.accumulate(files[path].size for path in paths)
    return paths[: sum(total <= limit for total in totals)]
