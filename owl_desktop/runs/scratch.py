"""Folders that last only as long as one piece of work."""

import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import Git
from owl_desktop.git.worktree import Worktree
from owl_desktop.system.folders import delete_folder, make_private_folder

_REPOSITORY = "repository"  # names the repository of a worktree that an earlier Owl left


class Scratch:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = threading.Lock()
        self._in_use: set[Path] = set()

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with self._lock:
            make_private_folder(self.root)
            folder = self.root / secrets.token_hex(4)
            folder.mkdir()  # `mkdtemp` has the fault that `make_private_folder` avoids on Windows
            self._in_use.add(folder)
        try:
            yield folder
        finally:
            with suppress(OSError):  # left for the next sweep
                delete_folder(folder)
            self._in_use.discard(folder)

    def sweep(self, git: Git) -> None:
        with self._lock:
            abandoned = [path for path in self.root.glob("*") if path not in self._in_use]
        for folder in abandoned:
            with suppress(OSError, OwlError):
                repository = Path(os.fsdecode((folder / _REPOSITORY).read_bytes()))
                _worktree_in(folder, Repo(git.at(repository))).unregister()
            with suppress(OSError):
                delete_folder(folder)


def _worktree_in(folder: Path, repo: Repo) -> Worktree:
    return Worktree(repo, folder / f"owl-{folder.name}")
