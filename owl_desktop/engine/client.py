"""Sends a command to the app, or carries it out here when the app is closed.

While the app is running, this imports neither Qt nor SQLAlchemy.
"""

import os
import time
from collections.abc import Iterator
from typing import Any

from owl_desktop.control import wire
from owl_desktop.control.command import Command, Reply
from owl_desktop.core.errors import OwlError
from owl_desktop.system import channel
from owl_desktop.system.paths import Paths

APP_NOT_RUNNING = "app_not_running"

# Longer than a shutdown may take, during which neither the socket nor the lock is to be had.
_PATIENCE_SECONDS = 20
_RETRY_SECONDS = 0.02


def attempts(paths: Paths) -> Iterator[None]:
    """Paces tries at the socket and the lock, and gives up in words."""
    deadline = None
    while deadline is None or time.monotonic() < deadline:
        yield
        deadline = deadline or time.monotonic() + _PATIENCE_SECONDS
        time.sleep(_RETRY_SECONDS)
    raise OwlError(
        f"Another Owl has held {paths.lock_file} for {_PATIENCE_SECONDS} s without answering. "
        "Try again once it has finished."
    )


class Client:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths

    def app_is_running(self) -> bool:
        try:
            channel.connect(channel.address(self._paths), _PATIENCE_SECONDS).close()
        except OSError:
            return False
        return True

    def send(self, command: Command[Reply]) -> Reply:
        """Every try carries the same id, so a command whose reply was lost is not done twice."""
        request_id = os.urandom(16).hex()
        request = wire.encode_request(command, request_id)
        tries = attempts(self._paths)
        while True:
            next(tries)
            try:
                return self._ask_app(command, request)
            except OSError:
                pass
            except OwlError as error:
                if error.code != wire.SHUTTING_DOWN:
                    raise
            # Imported before the lock is taken, so that others wait for it less.
            from owl_desktop.engine.instance import lock_if_free
            from owl_desktop.engine.offline import handle_offline

            with lock_if_free(self._paths) as is_free:
                if is_free:
                    _require_no_app(command)
                    return handle_offline(self._paths, command, request_id)

    def _ask_app(self, command: Command[Reply], request: bytes) -> Reply:
        with channel.connect(channel.address(self._paths), None) as stream:
            stream.write(request)
            stream.flush()
            response = stream.readline()
        if not response.endswith(b"\n"):
            raise ConnectionResetError
        return wire.decode_response(response, command)

    def wait_for_exit(self, pid: int) -> None:
        import psutil

        try:
            app = psutil.Process(pid)
            for _ in attempts(self._paths):
                if not app.is_running() or app.status() == psutil.STATUS_ZOMBIE:
                    return
        except psutil.NoSuchProcess:
            return


def _require_no_app(command: Command[Any]) -> None:
    if command.needs_app:
        raise OwlError("Owl is not running. Open it with: owl", code=APP_NOT_RUNNING)
