"""Owl's side of a warden on Linux and macOS, where it is a process of its own."""

import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import owl_desktop
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import ProcessMark
from owl_desktop.system.environment import shell_argv
from owl_desktop.system.processes.base import PATIENCE_SECONDS, BaseWarden, new_marker
from owl_desktop.system.warden_process import wire

assert sys.platform != "win32"

if sys.platform == "linux":
    from owl_desktop.system.processes.linux_marks import mark_process, marked_processes
else:
    from owl_desktop.system.processes.macos_marks import mark_process, marked_processes

_ANSWER_SECONDS = 3.0  # more than a warden spends on a process that cannot be killed
_BOOTSTRAP = (
    "import sys; sys.path += sys.argv[1:];"
    "from owl_desktop.system.warden_process.supervisor import main; main()"
)


class Warden(BaseWarden):
    def __init__(self) -> None:
        marker = new_marker()
        try:
            self._channel, self._process = _spawn(marker)
        except OSError as error:
            raise OwlError(f"Owl cannot start a process: {error.strerror}.") from error
        assert self._process.stdin
        self._switches = self._process.stdin
        self._woken, self._waker = os.pipe()
        os.set_blocking(self._switches.fileno(), False)
        os.set_blocking(self._waker, False)
        self._status: int | None = None
        self._lost = False
        super().__init__(mark_process(self._process.pid, marker))

    def wait(self, timeout: float | None = None) -> int | None:
        channel = self._channel.fileno()
        while self._status is None and channel in (ready := _poll([channel, self._woken], timeout)):
            self._take_report()
        if self._status is None and ready:
            os.read(self._woken, 65536)
        return self._status

    def mind_locks_in(self, git_folder: Path) -> None:
        self._order(wire.MIND_LOCKS, str(git_folder.absolute()))

    def pids(self) -> list[int]:
        return marked_processes(self.mark)

    def end_processes(self, patience: float = PATIENCE_SECONDS) -> None:
        self._order(wire.END, patience)
        while not self._lost:
            if not _poll([self._channel.fileno()], patience + _ANSWER_SECONDS):
                self._give_up()
            elif self._take_report() == wire.ENDED:
                return

    def _start(
        self, command: list[str] | str, cwd: str, env: dict[str, str], stdin: str, output: str
    ) -> None:
        self._status = None
        argv = shell_argv(command) if isinstance(command, str) else command
        self._order(wire.START, argv, cwd, env, stdin, output)
        if self._lost:
            raise OwlError("The process that watched over this Run was killed.")

    def _switch(self, frozen: bool) -> None:
        with suppress(OSError):  # a dead warden is noticed by `wait`
            os.write(self._switches.fileno(), wire.FREEZE if frozen else wire.THAW)

    def _wake(self) -> None:
        with suppress(BlockingIOError):
            os.write(self._waker, b".")

    def _close(self) -> None:
        self._switches.close()
        while not self._lost:
            if _poll([self._channel.fileno()], _ANSWER_SECONDS):
                self._take_report()
            else:
                self._give_up()
        self._channel.close()
        os.close(self._woken)
        os.close(self._waker)

    def _order(self, kind: str, *details: object) -> None:
        try:
            wire.send(self._channel.fileno(), kind, *details)
        except OSError:
            self._give_up()

    def _take_report(self) -> str | None:
        try:
            kind, details = wire.receive(self._channel.fileno())
        except OSError:
            self._give_up()
            return None
        if kind == wire.EXITED:
            (self._status,) = details
        return str(kind)

    def _give_up(self) -> None:
        """The warden has exited or no longer answers. Unless it cleaned up, Owl does."""
        self._process.kill()
        if self._process.wait() != 0:
            end_leftovers(self.mark)
        self._lost = True
        if self._status is None:
            self._status = -signal.SIGKILL


def end_leftovers(mark: ProcessMark) -> int:
    """Kills what is left of a dead Owl's Run, and nothing else. Returns how many there were."""
    killed: set[int] = set()
    give_up_at = time.monotonic() + _ANSWER_SECONDS
    while (pids := marked_processes(mark)) and time.monotonic() < give_up_at:
        for pid in pids:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
        killed.update(pids)
        time.sleep(0.005)
    return len(killed)


def _spawn(marker: str) -> tuple[socket.socket, subprocess.Popen[bytes]]:
    ours, theirs = socket.socketpair()
    with theirs:
        try:
            return ours, subprocess.Popen(
                _warden_argv(),
                stdin=subprocess.PIPE,
                stdout=theirs.fileno(),
                cwd="/",
                env={**os.environ, wire.MARKER_VARIABLE: marker},
                start_new_session=True,
            )
        except OSError:
            ours.close()
            raise


def _warden_argv() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, "--warden"]
    folders = [str(Path(owl_desktop.__file__).parents[1])]
    if sys.platform != "linux":
        folders += sys.path  # for psutil
    # The UTF-8 mode must match, or paths would be garbled.
    return [sys.executable, "-IS", "-X", f"utf8={sys.flags.utf8_mode}", "-c", _BOOTSTRAP, *folders]


def _poll(fds: list[int], timeout: float | None) -> list[int]:
    poll = select.poll()
    for fd in fds:
        poll.register(fd, select.POLLIN)
    longest_ms = 2**31 - 1
    timeout_ms = None if timeout is None else min(max(timeout, 0) * 1000, longest_ms)
    return [fd for fd, _ in poll.poll(timeout_ms)]
