"""Undoes what a Run's commands write into the hooks and config that all worktrees share.

`pre-commit install` and `git submodule update --init` write there directly, past the guard.
"""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from owl_desktop.core.text import name_paths
from owl_desktop.git.repo import Repo
from owl_desktop.system.folders import delete_folder

# The user's own git and editor write other keys at any time, such as those of branches.
_INSTALLED_KEYS = (
    *("core.hookspath", "core.worktree", "core.bare", "core.sparsecheckout"),
    *("submodule.", "filter.", "hook.", "include.", "maintenance.", "merge.", "diff."),
)


_lock = threading.RLock()
_watching: list["SharedFiles"] = []


class SharedFiles:
    """Works in `folder`, so that its copy outlasts a crash. What it undoes is kept there too."""

    def __init__(
        self,
        repo: Repo,
        folder: Path,
        is_users: Callable[[float], bool],
        *,
        only_naming: Path | None = None,
    ) -> None:
        """With `only_naming`, a change is undone only if it refers to that worktree."""
        self.undone: list[str] = []
        self.left: list[str] = []  # hooks that changed, and may be the user's doing
        self.kept = folder / "undone"
        self._repo = repo.through(repo.git.until(lambda: False))
        self._copy, self._draft = folder / "shared", folder / "shared.new"
        self._is_users = is_users
        self._mark = os.fsencode(only_naming.as_posix()) if only_naming else b""

    @property
    def remarks(self) -> Iterator[str]:
        if undone := name_paths(list(dict.fromkeys(self.undone))):
            yield f"Owl undid the changes to {undone} in your repository. They are in {self.kept}"
        if left := name_paths(list(dict.fromkeys(self.left))):
            yield f"{left} in your repository changed during the Run. Check that it was you."

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._begin()
        try:
            yield
        finally:
            self._end()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a freeze: the user finds their own files, and may change them."""
        self._end()
        try:
            yield
        finally:
            self._begin()

    def _begin(self) -> None:
        with _lock:
            for other in _watching:  # or this one would take another Run's changes for the user's
                if other._repo.common == self._repo.common:
                    other._undo()
            self._discard_copy()
            draft = self._draft
            (draft / "hooks").mkdir(parents=True)
            for name, hook in _hooks_in(self._repo.common).items():
                shutil.copy2(hook, draft / "hooks" / name, follow_symlinks=False)
            shutil.copyfile(self._repo.common / "config", draft / "config")
            draft.rename(self._copy)
            _watching.append(self)

    def _end(self) -> None:
        with _lock:
            if self in _watching:
                _watching.remove(self)
            self.put_back()

    def put_back(self) -> None:
        if self._copy.is_dir():
            self._undo()
            self._discard_copy()

    def _discard_copy(self) -> None:
        """In one step. After a crash, a hook that the copy had lost would count as the Run's."""
        delete_folder(self._draft)
        if self._copy.is_dir():
            self._copy.rename(self._draft)
            delete_folder(self._draft)

    def _undo(self) -> None:
        if self._repo.common.is_dir():
            self._undo_hooks()
            self._undo_config()

    def _undo_hooks(self) -> None:
        then, now = _hooks_in(self._copy), _hooks_in(self._repo.common)
        folder = self._repo.common / "hooks"
        changed = [
            name for name in then | now if _content(then.get(name)) != _content(now.get(name))
        ]
        # An installer moves the hook that it replaces, so all its changes are undone together.
        if self._mark and not any(self._mark in _content(now.get(name)) for name in changed):
            self.left += [f"hooks/{name}" for name in changed]
            return
        dated = {
            name: now.get(name, folder if folder.exists() else folder.parent) for name in changed
        }
        for name in [name for name in changed if not self._is_users(dated[name].lstat().st_ctime)]:
            if name in now:
                self.kept.mkdir(exist_ok=True)
                shutil.move(now[name], self.kept / name)
            if name in then:
                folder.mkdir(exist_ok=True)
                shutil.copy2(then[name], folder / name, follow_symlinks=False)
            self.undone.append(f"hooks/{name}")

    def _undo_config(self) -> None:
        file, copy = self._repo.common / "config", self._copy / "config"
        held = file.read_bytes()
        if held == copy.read_bytes() or self._is_users(file.stat().st_mtime):
            return
        then, now = self._settings(copy), self._settings(file)
        changed = [key for key in then | now if then.get(key) != now.get(key)]
        keys = [key for key in changed if self._is_installed(key, now.get(key, []))]
        if keys:
            self.kept.mkdir(exist_ok=True)
            (self.kept / "config").write_bytes(held)
        config = ("config", "--file", str(file))
        for key in keys:
            self._repo.git.attempt(*config, "--unset-all", key)
            for value in then.get(key, ()):
                self._repo.git(*config, "--add", key, value)
        self.undone += keys

    def _is_installed(self, key: str, values: list[str]) -> bool:
        if self._mark:
            return any(self._mark in os.fsencode(value) for value in values)
        return key.startswith(_INSTALLED_KEYS)

    def _settings(self, file: Path) -> dict[str, list[str]]:
        settings: dict[str, list[str]] = {}
        for entry in self._repo.git("config", "--file", str(file), "--list", "-z").split("\0")[:-1]:
            key, has_value, value = entry.partition("\n")
            settings.setdefault(key, []).append(value if has_value else "true")
        return settings


def _hooks_in(git_folder: Path) -> dict[str, Path]:
    hooks = (path for path in (git_folder / "hooks").glob("*") if path.suffix != ".sample")
    return {path.name: path for path in hooks if path.is_symlink() or path.is_file()}


def _content(hook: Path | None) -> bytes:
    if hook is None:
        return b""
    if hook.is_symlink():
        return b"link " + os.fsencode(hook.readlink())
    return b"%o " % hook.stat().st_mode + hook.read_bytes()
