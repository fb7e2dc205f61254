"""The CLI's end of the app's named pipe."""

import _winapi
import io
import os
import sys
import time
from contextlib import suppress
from ctypes import byref
from ctypes.wintypes import DWORD
from typing import TYPE_CHECKING

from owl_desktop.system.windows import api, security

assert sys.platform == "win32"

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_SERVER_MAY_NOT_IMPERSONATE = 0x00110000  # SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION
_ERROR_PIPE_NOT_CONNECTED = 233
_BUSY_RETRY_MS = 50


def pipe_name(fingerprint: str) -> str:
    return rf"\\.\pipe\owl-{security.user_of(os.getpid())}-{fingerprint}"


def exists(address: str) -> bool:
    """Asks without connecting.

    Seen under Wine with Qt 6.9: `QLocalServer.listen` fails with "Pipe closed" if a client comes
    and goes between its calls of CreateNamedPipe and ConnectNamedPipe.
    """
    try:
        _winapi.WaitNamedPipe(address, 1)
    except OSError as error:
        return error.winerror in (_winapi.ERROR_SEM_TIMEOUT, _winapi.ERROR_PIPE_BUSY)
    return True


class PipeEnd(io.RawIOBase):
    def __init__(self, address: str, timeout: float | None) -> None:
        self._handle = 0
        self._timeout_ms = _winapi.INFINITE if timeout is None else int(timeout * 1000)
        self._handle = _open(address, time.monotonic() + self._timeout_ms / 1000)
        try:
            self._check_server()
        except OSError:
            self.close()
            raise

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        try:
            operation, _ = _winapi.ReadFile(self._handle, len(view), overlapped=True)
            size = self._finish(operation)
        except OSError as error:
            if isinstance(error, BrokenPipeError) or error.winerror == _ERROR_PIPE_NOT_CONNECTED:
                return 0
            raise
        view[:size] = (operation.getbuffer() or b"")[:size]
        return size

    def write(self, data: "ReadableBuffer") -> int:
        return self._finish(_winapi.WriteFile(self._handle, data, overlapped=True)[0])

    def close(self) -> None:
        super().close()
        if self._handle:
            _winapi.CloseHandle(self._handle)
            self._handle = 0

    def _finish(self, operation: _winapi.Overlapped) -> int:
        try:
            # Unlike the wait for a single object, this one gives way to Ctrl+C.
            _winapi.WaitForMultipleObjects([operation.event], False, self._timeout_ms)
        finally:
            operation.cancel()  # which does nothing if it has finished
            size, error = operation.GetOverlappedResult(True)
        if error == _winapi.ERROR_OPERATION_ABORTED:
            raise TimeoutError("Owl did not answer in time.")
        return size

    def _check_server(self) -> None:
        """Any user can make a pipe of this name, and commands may carry secrets."""
        server = DWORD()
        api.checked(api.kernel32.GetNamedPipeServerProcessId(self._handle, byref(server)))
        if security.user_of(server.value) != security.user_of(os.getpid()):
            raise PermissionError("Owl's pipe belongs to another user.")


def _open(address: str, give_up_at: float) -> int:
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _SERVER_MAY_NOT_IMPERSONATE
    while True:
        try:
            return _winapi.CreateFile(address, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
        except OSError as error:
            if error.winerror != _winapi.ERROR_PIPE_BUSY or time.monotonic() > give_up_at:
                raise
        with suppress(OSError):
            _winapi.WaitNamedPipe(address, _BUSY_RETRY_MS)
