"""The warden's loop: starts, freezes, thaws and ends commands, and outlives Owl to clean up."""

import os
import select
import sys
import time

from owl_desktop.system.warden_process import git_locks, launch, wire

assert sys.platform != "win32"

TYPE_CHECKING = False  # as in `launch`
if TYPE_CHECKING:
    import signal
    from collections.abc import Iterable
else:
    import _signal as signal

if sys.platform == "linux":
    from owl_desktop.system.warden_process.linux import Tree, parent_and_argv
else:
    from owl_desktop.system.warden_process.macos import Tree, parent_and_argv

_SWITCHES, _CHANNEL = 0, 1
# A process that was forking when it was stopped has a child a moment later.
_SECOND_LOOKS_SECONDS = (0.004, 0.02, 0.1, 1.0)
_POLL_SECONDS = 0.02
_COARSEST_FILE_TIME_SECONDS = 2
# A process that is stuck in the kernel, or has become another user's, cannot be killed.
_KILL_PATIENCE_SECONDS = 2.0


def main() -> None:
    """Serves until Owl closes the warden or dies, and then kills whatever is left."""
    if sys.platform == "linux":
        supervisor = _Supervisor(Tree())
    else:
        supervisor = _Supervisor(Tree(os.environ[wire.MARKER_VARIABLE], warden=os.getpid()))
    try:
        supervisor.serve()
    except ConnectionError:
        pass
    finally:
        supervisor.kill_all()
    os._exit(0)


def _signal_all(pids: "Iterable[int]", number: int) -> None:
    for pid in pids:
        try:
            os.kill(pid, number)
        except OSError:
            continue


class _Supervisor:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._command = 0  # its process id and group, until it has exited
        self._held: tuple[list[str], str, dict[str, str], str, str] | None = None
        self._frozen = False
        self._second_looks: list[float] = []
        self._git_folder = ""
        self._started_at = 0.0  # the command, by the clock that dates files
        self._spare_git_until = 0.0
        self._kill_at: float | None = None
        self._signals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        # At logout everything is told to end. The warden stays until Owl has recorded the Run.
        for number in launch.HANDLED_SIGNALS:
            signal.signal(number, lambda *_: None)

    def serve(self) -> None:
        while True:
            ready = select.select([_SWITCHES, _CHANNEL, self._signals], [], [], self._timeout())[0]
            if _SWITCHES in ready:
                self._take_switch()
            elif _CHANNEL in ready:
                self._take_order()
            elif ready:
                os.read(self._signals, 4096)
                self._report_exit()
            elif self._second_looks:
                self._look_again()
            if self._kill_at is not None:
                self._go_on_ending(self._kill_at)

    def kill_all(self) -> None:
        give_up_at = time.monotonic() + _KILL_PATIENCE_SECONDS
        while not self._tree.is_empty() and time.monotonic() < give_up_at:
            _signal_all(self._tree.walk(), signal.SIGKILL)
            time.sleep(0.002)
            try:
                self._report_exit()
            except ConnectionError:
                continue

    def _timeout(self) -> float | None:
        if self._kill_at is not None:
            return _POLL_SECONDS
        return self._second_looks[0] if self._second_looks else None

    def _take_switch(self) -> None:
        if not (switches := os.read(_SWITCHES, 65536)):
            raise ConnectionError
        self._frozen = switches.endswith(wire.FREEZE)
        if self._kill_at is not None:
            return
        if self._frozen:
            self._stop_all()
        else:
            self._continue_all()
            self._start_held()

    def _take_order(self) -> None:
        kind, details = wire.receive(_CHANNEL)
        if kind == wire.START:
            self._held = details
            if not self._frozen:
                self._start_held()
        elif kind == wire.MIND_LOCKS:
            (self._git_folder,) = details
        else:
            self._begin_ending(*details)

    def _start_held(self) -> None:
        held, self._held = self._held, None
        if held:
            self._started_at = time.time() - _COARSEST_FILE_TIME_SECONDS
            try:
                self._command = launch.launch(*held)
            except OSError:
                wire.send(_CHANNEL, wire.EXITED, wire.CANNOT_RUN)
                return
            if sys.platform != "linux":
                self._tree.claim_session(self._command)

    def _stop_all(self) -> None:
        if self._command:
            _signal_all([-self._command], signal.SIGSTOP)
        _signal_all(self._tree.walk(), signal.SIGSTOP)
        self._second_looks = list(_SECOND_LOOKS_SECONDS)
        self._spare_git_until = time.monotonic() + git_locks.PATIENCE_SECONDS

    def _look_again(self) -> None:
        """Stops what is new, and lets git go on to the next look if a shared lock is held.

        Git is stopped too while the locks are read, so that it cannot take one unseen.
        """
        del self._second_looks[0]
        members = list(self._tree.walk())
        _signal_all(members, signal.SIGSTOP)
        may_spare = members and self._git_folder and time.monotonic() < self._spare_git_until
        if not (may_spare and git_locks.is_locked(self._git_folder, self._started_at)):
            return
        if spared := git_locks.needed_by_git(members, parent_and_argv):
            _signal_all(reversed(spared), signal.SIGCONT)
            self._second_looks = list(_SECOND_LOOKS_SECONDS)

    def _continue_all(self) -> None:
        self._second_looks = []
        # Children first, so that no shell wakes to find its job stopped.
        _signal_all(reversed(list(self._tree.walk())), signal.SIGCONT)

    def _begin_ending(self, patience_seconds: float) -> None:
        if self._held:
            self._held = None
            wire.send(_CHANNEL, wire.EXITED, -signal.SIGTERM)
        self._second_looks = []
        self._kill_at = time.monotonic() + patience_seconds
        if not self._tree.is_empty():
            members = list(self._tree.walk())
            _signal_all(members, signal.SIGTERM)
            _signal_all(reversed(members), signal.SIGCONT)

    def _go_on_ending(self, kill_at: float) -> None:
        if time.monotonic() >= kill_at:
            self.kill_all()
        elif not self._tree.is_empty():
            return
        self._report_exit()
        self._kill_at = None
        wire.send(_CHANNEL, wire.ENDED)

    def _report_exit(self) -> None:
        """Reaps every child that has died, and tells Owl if the command is among them."""
        try:
            while (child := os.waitpid(-1, os.WNOHANG))[0]:
                if child[0] == self._command:
                    self._command = 0
                    wire.send(_CHANNEL, wire.EXITED, os.waitstatus_to_exitcode(child[1]))
        except ChildProcessError:
            return
