"""What a warden promises, on every platform."""

import os
import secrets
import threading
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.warden_process.wire import MARKER_VARIABLE

PATIENCE_SECONDS = 5.0


def new_marker() -> str:
    return secrets.token_hex(16)


class BaseWarden(ABC):
    """Runs one Run's commands, one after another, and answers for whatever they start.

    `freeze`, `thaw` and `wake` may be called from any thread at any time, even after `close`, and
    never block. The rest belongs to the Run's own thread. If Owl dies, every process is killed.
    """

    def __init__(self, mark: ProcessMark) -> None:
        self.mark = mark
        self._lock = threading.Lock()
        self._frozen = False
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(
        self,
        command: Sequence[str | Path] | str,
        *,
        cwd: Path,
        env: Mapping[str, str],
        output: Path,
        stdin: Path | None = None,
    ) -> None:
        """Starts an argument list, or a line for the shell, with all its output added to a file.

        While frozen, it does nothing until the thaw. If it cannot be run, it says why in its
        output and exits with 127.
        """
        try:
            output.touch(mode=0o600)
        except OSError as error:
            raise OwlError(f"Owl cannot write {output}: {error.strerror}.") from error
        self._start(
            command if isinstance(command, str) else [os.fspath(part) for part in command],
            str(cwd.absolute()),
            {**env, MARKER_VARIABLE: self.mark.marker},
            str(stdin.absolute()) if stdin else os.devnull,
            str(output.absolute()),
        )

    @abstractmethod
    def wait(self, timeout: float | None = None) -> int | None:
        """The last command's exit status (minus the signal, if one ended it).

        None if it is still running after `timeout` seconds, or on a `wake`. What it left running
        stays until `end_processes`.
        """

    def wake(self) -> None:
        """Cuts short the `wait` that is under way, or else the next."""
        with self._lock:
            if not self._closed:
                self._wake()

    @property
    def frozen(self) -> bool:
        return self._frozen

    def freeze(self) -> None:
        self._set_frozen(True)

    def thaw(self) -> None:
        self._set_frozen(False)

    def mind_locks_in(self, git_folder: Path) -> None:  # noqa: B027 (Windows has no way yet)
        """From now on, a freeze lets git finish with a lock on that folder's refs or config."""

    @abstractmethod
    def pids(self) -> list[int]:
        """Every process of the Run."""

    @abstractmethod
    def end_processes(self, patience: float = PATIENCE_SECONDS) -> None:
        """Thaws every process, asks it to end, and kills what is left after `patience` seconds.

        The warden can then start another command. If it was frozen, it still is.
        """

    def close(self) -> None:
        """Kills whatever is left, at once."""
        with self._lock:
            was_closed, self._closed = self._closed, True
        if not was_closed:
            self._close()

    def _set_frozen(self, frozen: bool) -> None:
        with self._lock:
            if frozen != self._frozen and not self._closed:
                self._frozen = frozen
                self._switch(frozen)

    @abstractmethod
    def _start(
        self, command: list[str] | str, cwd: str, env: dict[str, str], stdin: str, output: str
    ) -> None: ...

    @abstractmethod
    def _switch(self, frozen: bool) -> None: ...

    @abstractmethod
    def _wake(self) -> None: ...

    @abstractmethod
    def _close(self) -> None: ...
