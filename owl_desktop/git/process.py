"""Starts git so that it has no terminal to prompt on, and so that it cannot outlive Owl."""

import atexit
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

# Each line lists the process groups that are at work. They are asked first, so that git removes
# the locks that it holds in the user's repository.
_WATCHER = """
while read -r line; do groups_at_work=$line; done
[ -n "$groups_at_work" ] || exit 0
kill -s TERM -- $groups_at_work
sleep 0.5
kill -s KILL -- $groups_at_work
"""
_PATIENCE_SECONDS = 0.3


class _Watcher:
    """A shell that waits for the end of a pipe from Owl, which comes when Owl dies."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._groups: set[int] = set()
        self._shell: subprocess.Popen[bytes] | None = None
        atexit.register(self._dismiss)

    def watch(self, group: int) -> None:
        with self._lock:
            self._groups.add(group)
            self._tell()

    def release(self, group: int) -> None:
        with self._lock:
            self._groups.discard(group)
            self._tell()

    def _tell(self) -> None:
        if self._shell is None or self._shell.poll() is not None:
            self._dismiss()
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHER],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd="/",
                env={"PATH": os.defpath},
                start_new_session=True,
            )
        assert self._shell.stdin
        with suppress(BrokenPipeError):
            self._shell.stdin.write(
                " ".join(f"-{group}" for group in self._groups).encode() + b"\n"
            )

    def _dismiss(self) -> None:
        if self._shell and self._shell.stdin:
            self._shell.stdin.close()
            self._shell.wait()


@contextmanager
def started(
    argv: list[str], folder: Path, env: Mapping[str, str], stdin: int, dies_with_owl: bool
) -> Iterator[subprocess.Popen[bytes]]:
    """On leaving, ends the process and its children if it is still running.

    On POSIX, if Owl is killed in the instant before it tells the watcher, git runs to its end.
    """
    process = subprocess.Popen(
        argv,
        cwd=folder,
        env=env,
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        creationflags=_CREATION_FLAGS | (_SUSPENDED if dies_with_owl else 0),
    )
    with process, _tied(process, dies_with_owl):
        yield process


if sys.platform == "win32":
    from owl_desktop.system.windows.job_object import JobObject

    _CREATION_FLAGS = subprocess.CREATE_NO_WINDOW
    _SUSPENDED = 0x4

    @contextmanager
    def _tied(process: subprocess.Popen[bytes], dies_with_owl: bool) -> Iterator[None]:
        try:
            with closing(JobObject()) as job:
                if dies_with_owl:
                    job.add_suspended(process.pid)
                    job.resume()
                yield
        finally:
            process.kill()

else:
    _CREATION_FLAGS = _SUSPENDED = 0
    _watcher = _Watcher()

    @contextmanager
    def _tied(process: subprocess.Popen[bytes], dies_with_owl: bool) -> Iterator[None]:
        try:
            if dies_with_owl:
                _watcher.watch(process.pid)
            yield
        finally:
            if process.poll() is None:
                with suppress(OSError, subprocess.TimeoutExpired):
                    os.killpg(process.pid, signal.SIGTERM)
                    process.wait(_PATIENCE_SECONDS)
                with suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            _watcher.release(process.pid)
