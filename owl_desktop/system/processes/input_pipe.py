"""Standard input that stays open, for a command that Owl holds a conversation with."""

import os
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Self


class InputPipe:
    """Give `path` to `Warden.start` as `stdin`, and then write. Closing it ends the input."""

    def __init__(self) -> None:
        if sys.platform == "win32":
            import _winapi
            import msvcrt

            self.path = Path(rf"\\.\pipe\owl-input-{secrets.token_hex(16)}")
            outbound, size = 2, 65536
            handle = _winapi.CreateNamedPipe(str(self.path), outbound, 0, 1, size, size, 0, 0)
            self._fd = msvcrt.open_osfhandle(handle, os.O_WRONLY | os.O_NOINHERIT)
        else:
            self.path = Path(tempfile.gettempdir(), f"owl-input-{secrets.token_hex(16)}")
            os.mkfifo(self.path, 0o600)
            self._fd = os.open(self.path, os.O_RDWR)  # for writing alone, it would await a reader

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def write(self, message: bytes) -> None:
        """For a few kilobytes: more would wait for the command to read them."""
        with suppress(OSError):  # the command has exited, which its warden reports
            os.write(self._fd, message)

    def close(self) -> None:
        if self._fd < 0:
            return
        if sys.platform != "win32":
            self.path.unlink(missing_ok=True)
        os.close(self._fd)
        self._fd = -1
