"""Starts one command, in a session of its own and at a low priority."""

import os
import sys
import warnings  # noqa: F401 (or `execvpe` would import it in every child)

from owl_desktop.system.warden_process.wire import CANNOT_RUN, cannot_run

assert sys.platform != "win32"

TYPE_CHECKING = False  # importing `typing` or `signal` would add a third to the warden's start
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal

_NICENESS = 10
HANDLED_SIGNALS = (signal.SIGCHLD, signal.SIGHUP, signal.SIGINT, signal.SIGTERM)
_CHANGED_SIGNALS = (*HANDLED_SIGNALS, signal.SIGPIPE, signal.SIGXFSZ)  # Python ignores these


def launch(argv: list[str], cwd: str, env: dict[str, str], stdin: str, output: str) -> int:
    """Returns the process id. A command that cannot start says why in its output, and exits."""
    # Blocked across the fork, so that an early request to end is not lost to the warden's handlers.
    signal.pthread_sigmask(signal.SIG_BLOCK, _CHANGED_SIGNALS)
    try:
        if pid := os.fork():
            return pid
        try:
            _detach()
            _redirect(stdin, output)
            os.chdir(cwd)
            os.execvpe(argv[0], argv, env)
        except (OSError, ValueError) as error:
            os.write(2, cannot_run(argv[0], cwd, error))
        finally:
            os._exit(CANNOT_RUN)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, ())


def _detach() -> None:
    os.setsid()
    _lower_priority()
    for number in _CHANGED_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())


def _lower_priority() -> None:
    os.nice(_NICENESS)
    try:
        # Linux may share the processor out by session first, and by niceness only within one.
        os.write(os.open("/proc/self/autogroup", os.O_WRONLY), b"%d" % _NICENESS)
    except OSError:
        return


def _redirect(stdin: str, output: str) -> None:
    log = os.open(output, os.O_WRONLY | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.dup2(os.open(stdin, os.O_RDONLY), 0)
