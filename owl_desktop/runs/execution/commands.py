"""Runs a Run's commands under its warden: setup, the Agent and the checks."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from owl_desktop.core.limits import MIB
from owl_desktop.core.runs import Cause, has_timed_out
from owl_desktop.core.units import describe_duration
from owl_desktop.core.work import StepResult
from owl_desktop.git.repo import Repo
from owl_desktop.git.shared_files import SharedFiles
from owl_desktop.runs.execution.control import Control, EndedError
from owl_desktop.runs.execution.disk_watch import DiskWatch
from owl_desktop.runs.execution.output import Output, capture, excerpt
from owl_desktop.runs.execution.start_folder import start_folder
from owl_desktop.system.processes import Warden

_LOOK_SECONDS = 0.1
_BEAT_SECONDS = 1
_FULL_BELOW_BYTES = MIB
_ASKED_TO_END = (-1, -2, -15, 129, 130, 143)  # SIGHUP, SIGINT, SIGTERM: itself, or in a shell
_LOGOUT_SECONDS = 2


def disk_full(folder: Path) -> EndedError:
    detail = f"The disk that holds {folder} is full. The Job carries on once there is room."
    return EndedError(Cause.DISK_FULL, detail)


def setup_failed(step: StepResult) -> EndedError:
    return EndedError(Cause.SETUP_FAILED, f"Setup failed: {step.command}\n\n{step.output}".rstrip())


@dataclass(frozen=True, kw_only=True)
class Commands:
    control: Control
    warden: Warden
    scratch: Path
    logs: Path
    step_env: Mapping[str, str] = field(repr=False)  # for setup and checks, so without the secret
    step_seconds: float
    folder: str = ""  # where setup and checks start, within the worktree that they are given
    secret: str | None = field(default=None, repr=False)
    repo: Repo | None = None  # whose hooks and config the commands must leave alone
    disk: DiskWatch = field(default_factory=lambda: DiskWatch(0))
    remarks: list[str] = field(default_factory=list)  # for the user
    on_step: Callable[[str], None] = lambda command: None  # told of each setup command and check

    def run(
        self,
        command: Sequence[str] | str,
        *,
        cwd: Path,
        env: Mapping[str, str],
        log: Path,
        stdin: Path | None = None,
        heard: Callable[[bytes], None] = lambda chunk: None,
        enough: Callable[[], bool],
    ) -> int | None:
        """The exit status, or `None` if it was ended once `enough` said so.

        However this returns or raises, the command's processes are gone and its log is whole.
        """
        self.control.proceed()
        with capture(log, self.scratch, self.secret) as output:
            self.warden.start(command, cwd=cwd, env=env, output=output.spool, stdin=stdin)
            try:
                return self._follow(output, heard, enough)
            finally:
                self.warden.end_processes()
                for chunk in output.finish():
                    heard(chunk)

    def _follow(
        self, output: Output, heard: Callable[[bytes], None], enough: Callable[[], bool]
    ) -> int | None:
        chunk, beat_at = None, 0.0
        while True:
            if (worked := self.control.worked_seconds) >= beat_at:
                beat_at = worked + _BEAT_SECONDS
                self._beat()
            status = self.warden.wait(_LOOK_SECONDS if chunk is None else 0)
            if status != 0 and shutil.disk_usage(self.scratch).free < _FULL_BELOW_BYTES:
                raise disk_full(self.scratch)
            if status in _ASKED_TO_END:  # at a logout, Owl's own signal comes a moment later
                self.control.wait_for_end(_LOGOUT_SECONDS)
                self.control.proceed()
            if status is not None:
                return status
            if (chunk := output.take()) is not None:
                heard(chunk)
            self.control.proceed()
            if enough():
                return None

    @contextmanager
    def guarding(self, only_naming: Path | None = None) -> Iterator[None]:
        """Undoes what is installed in the user's git folder, and adds that to `remarks`."""
        if self.repo is None:
            yield
            return
        self.control.proceed()
        is_users = self.control.was_frozen_at
        shared = SharedFiles(self.repo, self.logs, is_users, only_naming=only_naming)
        try:
            with shared.watching(), self.control.during_freezes(shared.paused):
                yield
        finally:
            self.remarks.extend(shared.remarks)

    def _beat(self) -> None:
        """Lets a recovery tell how long the Run had worked when Owl died."""
        with suppress(OSError):
            os.utime(self.logs)

    def step(self, command: str, cwd: Path, name: str, *, argv: Sequence[str] = ()) -> StepResult:
        """Runs one setup command or check, or the `argv` that wraps it. Its log is `name`.log."""
        cwd = start_folder(cwd, self.folder)
        log = self.logs / f"{name}.log"
        began = self.control.worked_seconds
        self.on_step(command)
        with self.guarding():
            status = self.run(
                argv or command,
                cwd=cwd,
                env=self.step_env,
                log=log,
                enough=lambda: has_timed_out(
                    self.control.worked_seconds - began, self.step_seconds
                ),
            )
        output = excerpt(log)
        if status is None:
            limit = describe_duration(self.step_seconds)
            output += f"\n[Owl ended this after {limit}, the time limit for checks.]\n"
        seconds = self.control.worked_seconds - began
        return StepResult(
            command=command,
            passed=status == 0,
            output=output,
            seconds=seconds,
            timed_out=status is None,
            log=str(log),
        )

    def set_up(self, setup: Sequence[str], cwd: Path, name: str = "setup") -> list[StepResult]:
        """Runs the setup commands, up to the first that fails."""
        results = []
        for number, command in enumerate(setup, 1):
            results.append(self.step(command, cwd, f"{name}-{number}"))
            if not results[-1].passed:
                break
        return results
