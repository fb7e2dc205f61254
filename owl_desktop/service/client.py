"""Sends a command to the app, or carries it out here when the app is closed.

While the app is running, this imports neither Qt nor SQLAlchemy.
"""

import io
import os
import time
from collections.abc import Iterator
from contextlib import suppress

from owl_desktop.control import wire
from owl_desktop.control.command import Command, Reply
from owl_desktop.core.errors import OwlError
from owl_desktop.system import channel
from owl_desktop.system.paths import Paths

# Longer than a shutdown, during which the socket is closed and the lock is still held.
_PATIENCE_SECONDS = 20
_SILENCE_SECONDS = 3  # without an answer, before checking whether the app is suspended
_FIRST_PAUSE_SECONDS = 0.005
_CHUNK_BYTES = 65_536


def attempts(seconds: float = _PATIENCE_SECONDS, longest_pause: float = 0.1) -> Iterator[None]:
    """Yields once per try, with growing pauses that add up to `seconds`.

    The tries themselves are not counted, so a busy machine gets more time.
    """
    pause = _FIRST_PAUSE_SECONDS
    while seconds > 0:
        yield
        time.sleep(pause)
        seconds -= pause
        pause = min(2 * pause, longest_pause)


def lock_is_held(paths: Paths) -> OwlError:
    return OwlError(
        f"Another Owl holds {paths.lock_file} and does not answer. Try again once it has finished."
    )


class Client:
    def __init__(self, paths: Paths, patience_seconds: float = _PATIENCE_SECONDS) -> None:
        self._paths = paths
        self._patience_seconds = patience_seconds

    def app_is_running(self) -> bool:
        return channel.is_listening(channel.address(self._paths), _SILENCE_SECONDS)

    def send(self, command: Command[Reply]) -> Reply:
        """Returns the reply. Every try carries the same id, so no command is carried out twice."""
        request_id = os.urandom(16).hex()
        request = wire.encode_request(command, request_id)
        for _ in attempts(self._patience_seconds):
            try:
                return wire.decode_response(self._exchange(request), command)
            except TimeoutError:
                self._refuse_if_app_is_suspended()
            except OSError:
                pass
            except OwlError as error:
                if error.code != wire.SHUTTING_DOWN:
                    raise
            if not _lock_is_free(self._paths):
                continue
            if command.needs_app:
                from owl_desktop.core import remedies  # every command would wait for it otherwise

                raise OwlError("Owl is not running.", remedy=remedies.OPEN_APP)
            # These take half a second to import, which is too long to hold the lock for.
            from owl_desktop.service.lock import lock_if_free
            from owl_desktop.service.offline import handle_offline

            with lock_if_free(self._paths) as is_free:
                if is_free:
                    return handle_offline(self._paths, command, request_id)
        raise lock_is_held(self._paths)

    def wait_for_exit(self, pid: int) -> None:
        import psutil

        with suppress(psutil.NoSuchProcess):
            app = psutil.Process(pid)
            for _ in attempts(self._patience_seconds, longest_pause=0.02):
                if not app.is_running() or app.status() == psutil.STATUS_ZOMBIE:
                    return
            raise OwlError(f"Owl was told to quit, but its process, {pid}, is still there.")

    def _connect(self) -> io.BufferedRWPair:
        return channel.connect(channel.address(self._paths), _SILENCE_SECONDS)

    def _exchange(self, request: bytes) -> bytes:
        """Sends a request and waits for the reply, for hours if the app is not suspended."""
        response = bytearray()
        with self._connect() as stream:
            stream.write(request)
            stream.flush()
            while not response.endswith(b"\n"):
                try:
                    chunk = stream.read1(_CHUNK_BYTES)
                except TimeoutError:
                    self._refuse_if_app_is_suspended()
                    continue
                if not chunk:
                    raise ConnectionResetError
                response += chunk
        return bytes(response)

    def _refuse_if_app_is_suspended(self) -> None:
        import psutil

        with suppress(OSError, ValueError, psutil.Error):
            pid = int(self._paths.pid_file.read_text())
            if psutil.Process(pid).status() == psutil.STATUS_STOPPED:
                raise OwlError(
                    f"Owl (process {pid}) is suspended, as by Ctrl+Z. Resume it; it may then "
                    "still carry out this command."
                )


def _lock_is_free(paths: Paths) -> bool:
    from owl_desktop.service.lock import lock_if_free

    with lock_if_free(paths) as is_free:
        return is_free
