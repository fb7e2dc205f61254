"""The CLI's end of the app's named pipe."""

import _winapi
import ctypes
import io
import os
import sys
import time
from contextlib import ExitStack, suppress
from ctypes import byref, sizeof
from ctypes.wintypes import DWORD, HANDLE, LPVOID, LPWSTR
from typing import TYPE_CHECKING

from owl_desktop.system.windows import api

assert sys.platform == "win32"

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY, _TOKEN_USER = 8, 1
_SERVER_MAY_NOT_IMPERSONATE = 0x00110000  # SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION
_ERROR_PIPE_NOT_CONNECTED = 233
_BUSY_RETRY_MS = 50


def pipe_name(fingerprint: str) -> str:
    return rf"\\.\pipe\owl-{_user_of(os.getpid())}-{fingerprint}"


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
        if _user_of(server.value) != _user_of(os.getpid()):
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


def _user_of(pid: int) -> str:
    """The security identifier of a process's user."""
    with ExitStack() as opened:
        process = api.checked(
            api.kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
        )
        opened.callback(api.kernel32.CloseHandle, process)
        token = HANDLE()
        api.checked(api.advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token)))
        opened.callback(api.kernel32.CloseHandle, token)
        user, used = (LPVOID * 32)(), DWORD()  # TOKEN_USER begins with a pointer to the identifier
        api.checked(
            api.advapi32.GetTokenInformation(token, _TOKEN_USER, user, sizeof(user), byref(used))
        )
        text = LPWSTR()
        api.checked(api.advapi32.ConvertSidToStringSidW(user[0], byref(text)))
        opened.callback(api.kernel32.LocalFree, ctypes.cast(text, LPVOID))
        return text.value or ""
