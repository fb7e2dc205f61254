"""Hands each notice to the user's `notify_command`."""

import logging
import threading
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from owl_desktop.control.app import Notice
from owl_desktop.engine.background import Threads
from owl_desktop.system import bundle
from owl_desktop.system.processes import Warden

_log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 30
_SECONDS_LEFT_AT_QUIT = 1


class NotifyCommand:
    """Runs the command for one notice at a time, under a warden that ends it if it hangs."""

    def __init__(self) -> None:
        self._threads = Threads()
        self._one_at_a_time = threading.Lock()
        self._closing = threading.Event()

    def send(self, command: str, notice: Notice) -> None:
        self._threads.submit(lambda: self._run(command, notice))

    def close(self) -> None:
        countdown = threading.Timer(_SECONDS_LEFT_AT_QUIT, self._closing.set)
        countdown.start()
        self._threads.join()
        countdown.cancel()
        countdown.join()

    def _run(self, command: str, notice: Notice) -> None:
        with self._one_at_a_time:
            try:
                status = None if self._closing.is_set() else self._status_of(command, notice)
            except Exception:
                _log.exception("notify_command could not be run")
                return
        if status != 0:
            _log.warning(
                "notify_command %s", f"exited with {status}" if status else "was cut short"
            )

    def _status_of(self, command: str, notice: Notice) -> int | None:
        with TemporaryDirectory(prefix="owl-") as folder, Warden() as warden:
            stdin, output = Path(folder, "notice.json"), Path(folder, "output")
            stdin.write_bytes(msgspec.json.encode(notice) + b"\n")
            env = bundle.inherited()
            warden.start(command, cwd=Path.home(), env=env, output=output, stdin=stdin)
            for _ in range(_TIMEOUT_SECONDS * 4):
                if (status := warden.wait(0.25)) is not None or self._closing.is_set():
                    return status
        return None
