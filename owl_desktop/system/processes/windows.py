"""A warden on Windows, where it is a Job Object and needs no process of its own."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.processes.base import PATIENCE_SECONDS, BaseWarden, new_marker
from owl_desktop.system.warden_process.wire import CANNOT_RUN, cannot_run
from owl_desktop.system.windows import job_object
from owl_desktop.system.windows.command_line import launch

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_FLAGS = _CREATE_SUSPENDED | subprocess.CREATE_NO_WINDOW
_DYING_SECONDS = 3.0


class Warden(BaseWarden):
    def __init__(self) -> None:
        super().__init__(ProcessMark(os.getpid(), time.time(), new_marker()))
        try:
            self._job = job_object.JobObject()
        except OSError as error:
            raise OwlError(f"Owl cannot make a Job Object: {error.strerror}.") from error
        self._using_job = threading.Lock()
        self._switcher = ThreadPoolExecutor(1, "owl-warden")
        self._news = threading.Condition()
        self._waiter: threading.Thread | None = None
        self._status: int | None = None
        self._woken = False

    def wait(self, timeout: float | None = None) -> int | None:
        limit = None if timeout is None else min(timeout, threading.TIMEOUT_MAX)
        with self._news:
            self._news.wait_for(lambda: self._status is not None or self._woken, limit)
            if self._status is None:
                self._woken = False
            return self._status

    def pids(self) -> list[int]:
        with self._using_job:
            return list(self._job.pids())

    def end_processes(self, patience: float = PATIENCE_SECONDS) -> None:
        """Windows has no way to ask a program with no window or console to end, so it kills."""
        with self._using_job:
            self._job.kill()
        give_up_at = time.monotonic() + _DYING_SECONDS
        while self._job.pids() and time.monotonic() < give_up_at:
            time.sleep(0.005)
        if self._waiter:
            self._waiter.join(_DYING_SECONDS)

    def _start(
        self, command: list[str] | str, cwd: str, env: dict[str, str], stdin: str, output: str
    ) -> None:
        self._status = None
        with Path(output).open("ab") as log:
            try:
                process = self._launch(command, cwd, env, stdin, log.fileno())
            except (OSError, ValueError) as error:
                log.write(
                    cannot_run(command if isinstance(command, str) else command[0], cwd, error)
                )
                self._status = CANNOT_RUN
                return
        self._waiter = threading.Thread(None, self._await, "owl-command", (process,), daemon=True)
        self._waiter.start()

    def _launch(
        self, command: list[str] | str, cwd: str, env: dict[str, str], stdin: str, log: int
    ) -> subprocess.Popen[bytes]:
        line, variables = launch(command, cwd, env)
        with Path(stdin).open("rb", buffering=0) as source:
            process = subprocess.Popen(
                line,
                cwd=cwd,
                env=variables,
                stdin=source,
                stdout=log,
                stderr=log,
                creationflags=_FLAGS,
            )
        try:
            with self._using_job:
                self._job.add_suspended(process.pid, low_priority=True)
        except OSError:
            process.kill()
            process.wait()
            raise
        self._follow_switch()
        return process

    def _await(self, process: subprocess.Popen[bytes]) -> None:
        status = process.wait()
        with self._news:
            self._status = status
            self._news.notify()

    def _switch(self, frozen: bool) -> None:
        self._switcher.submit(self._follow_switch)

    def _follow_switch(self) -> None:
        with self._using_job:
            if self.frozen:
                self._job.suspend()
            else:
                self._job.resume()

    def _wake(self) -> None:
        with self._news:
            self._woken = True
            self._news.notify()

    def _close(self) -> None:
        self._switcher.shutdown()
        self.end_processes()
        self._job.close()


def end_leftovers(mark: ProcessMark) -> int:
    """There are never any: Windows kills a Job Object's processes when its owner dies."""
    return 0
