"""Remembers each pass of the checks that passed. A failure may be the moment's, so none is kept."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from owl_desktop.core.evidence.results import Pass
from owl_desktop.core.limits import KEEP_UNUSED_SECONDS
from owl_desktop.runs.execution.control import Control

_LOOK_SECONDS = 0.1


class PassMemory:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._changed = threading.Condition()
        self._under_way: dict[str, Control] = {}

    def recall(self, key: str) -> Pass | None:
        try:
            return msgspec.json.decode(self._file(key).read_bytes(), type=Pass)
        except (OSError, msgspec.DecodeError):
            return None

    def remember(self, key: str, result: Pass) -> None:
        if result.passed:
            with suppress(OSError):  # it will merely be run again
                self._folder.mkdir(exist_ok=True)
                self._file(key).write_bytes(msgspec.json.encode(result))

    @contextmanager
    def turn(self, key: str, control: Control) -> Iterator[None]:
        """Waits while another slot runs the same pass, unless that one is frozen."""
        while True:
            control.proceed()
            with self._changed:
                other = self._under_way.setdefault(key, control)
                if other is control or other.is_frozen():
                    break
                self._changed.wait(_LOOK_SECONDS)
        try:
            yield
        finally:
            with self._changed:
                if other is control:
                    del self._under_way[key]
                self._changed.notify_all()

    def sweep(self) -> None:
        for file in self._folder.glob("*.json"):
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > KEEP_UNUSED_SECONDS:
                    file.unlink()

    def _file(self, key: str) -> Path:
        return self._folder / f"{key}.json"
