"""The checkouts in which checks run: for each Project, one for each slot that it uses at once."""

import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from owl_desktop.core.limits import KEEP_UNUSED_SECONDS
from owl_desktop.git.repo import Repo
from owl_desktop.git.reused_checkout import ReusedCheckout
from owl_desktop.system.folders import delete_folder, make_private_folder


class Checkouts:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._in_use: set[Path] = set()

    @contextmanager
    def lend(self, repo: Repo, project_id: int) -> Iterator[ReusedCheckout]:
        make_private_folder(self._root)
        slots = (self._root.resolve() / f"{project_id}-{slot}" for slot in itertools.count(1))
        with self._lock:
            folder = next(each for each in slots if each not in self._in_use)
            self._in_use.add(folder)
        try:
            folder.mkdir(exist_ok=True)
            folder.touch()
            yield ReusedCheckout(repo, folder / "checkout")
        finally:
            self._in_use.discard(folder)

    def of(self, project_id: int) -> list[Path]:
        return list(self._root.glob(f"{project_id}-*"))

    def sweep(self) -> None:
        """Deletes those that have not been used for a while."""
        for folder in self._root.resolve().glob("*"):
            with suppress(OSError):
                with self._lock:
                    age = time.time() - folder.stat().st_mtime
                    if folder in self._in_use or age < KEEP_UNUSED_SECONDS:
                        continue
                    # Aside at once, so that half of it is never lent.
                    doomed = folder.rename(folder.with_name(f"old-{time.time_ns()}"))
                delete_folder(doomed)
