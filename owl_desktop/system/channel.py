"""Where the running app listens, and how the CLI reaches it. Every command imports this."""

import io
import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from owl_desktop.core.errors import OwlError
from owl_desktop.system.paths import Paths

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_LONGEST_SOCKET_PATH = 103  # macOS; Linux allows 107
# QLocalServer first binds a name in a temporary folder beside the socket, and then renames it.
_QT_TEMPORARY_NAME = "/XXXXXX/s"


def address(paths: Paths) -> str:
    """The same for every process of this user and this Owl, whatever its environment.

    It makes the socket's folder, which no other user can enter.
    """
    if sys.platform == "win32":
        from owl_desktop.system.windows.pipe import pipe_name

        where = pipe_name(paths.fingerprint)
    else:
        where = _socket_path(paths)
    return where


def connect(address: str, timeout: float | None) -> io.BufferedRWPair:
    """A stream to the app. Raises OSError if none is listening.

    `timeout` bounds the connection and each read, which then raises TimeoutError.
    """
    if sys.platform == "win32":
        from owl_desktop.system.windows.pipe import PipeEnd

        raw: io.RawIOBase = PipeEnd(address, timeout)
    else:
        raw = _SocketEnd(address, timeout)
    return io.BufferedRWPair(raw, raw)


def is_listening(address: str, timeout: float) -> bool:
    if sys.platform == "win32":
        from owl_desktop.system.windows.pipe import exists

        found = exists(address)
    else:
        found = False
        with suppress(OSError):
            connect(address, timeout).close()
            found = True
    return found


if sys.platform != "win32":
    import _socket  # `socket` takes several milliseconds to import

    class _SocketEnd(io.RawIOBase):
        def __init__(self, address: str, timeout: float | None) -> None:
            self._socket = _socket.socket(_socket.AF_UNIX)
            try:
                self._socket.settimeout(timeout)
                self._socket.connect(address)
            except OSError:
                self.close()
                raise

        def readable(self) -> bool:
            return True

        def writable(self) -> bool:
            return True

        def readinto(self, buffer: "WriteableBuffer") -> int:
            return self._socket.recv_into(buffer)

        def write(self, data: "ReadableBuffer") -> int:
            return self._socket.send(data)

        def close(self) -> None:
            super().close()
            self._socket.close()

    def _socket_path(paths: Paths) -> str:
        if len(os.fsencode(f"{paths.data}{_QT_TEMPORARY_NAME}")) <= _LONGEST_SOCKET_PATH:
            return str(_private(paths.data) / "owl.sock")
        return str(_private(Path(f"/tmp/owl-{os.getuid()}"), follow_link=False) / paths.fingerprint)

    def _private(folder: Path, *, follow_link: bool = True) -> Path:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            facts = folder.stat(follow_symlinks=follow_link)
            if facts.st_uid != os.getuid() or not stat.S_ISDIR(facts.st_mode):
                raise OwlError(
                    f"Owl keeps its socket in {folder}, which is not a folder of yours. "
                    "Remove it, or set OWL_HOME to a short path of your own."
                )
            if facts.st_mode & 0o077:
                folder.chmod(0o700)
        except OSError as error:
            raise OwlError(f"Owl cannot use the folder {folder}: {error.strerror}.") from error
        return folder
