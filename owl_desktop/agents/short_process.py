"""Runs a tool for a moment outside any Run: to try it, or to probe an Account."""

import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from owl_desktop.agents.driver import Invocation
from owl_desktop.agents.lines import GrowingFile
from owl_desktop.core.errors import OwlError
from owl_desktop.system.processes import InputPipe, Warden

_LOOK_EVERY_SECONDS = 0.1
_PATIENCE_SECONDS = 1


def run_errand(
    invocation: Invocation,
    take_line: Callable[[bytes], bool],
    timeout_seconds: float,
    cancelled: threading.Event,
    *,
    keep_input_open: bool = False,
) -> int | None:
    """The exit status, or None if it was ended: out of time, or since `take_line` said so."""
    with ExitStack() as stack:
        root = stack.enter_context(scratch_folder())
        warden = stack.enter_context(Warden())
        pipe = stack.enter_context(InputPipe())
        output = root / "output"
        (empty := root / "empty").mkdir()
        (stdin := root / "input").write_bytes(invocation.stdin)
        warden.start(
            invocation.argv,
            cwd=empty,
            env=invocation.env,
            output=output,
            stdin=pipe.path if keep_input_open else stdin,
        )
        if keep_input_open:
            pipe.write(invocation.stdin)
        status = _follow(warden, GrowingFile(output), take_line, timeout_seconds, cancelled)
        warden.end_processes(_PATIENCE_SECONDS)
        return status


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder. A failure to work in it, such as a full disk, becomes an `OwlError`."""
    try:
        with tempfile.TemporaryDirectory(prefix="owl-", ignore_cleanup_errors=True) as folder:
            yield Path(folder)
    except OSError as error:
        raise OwlError(f"Owl cannot work in the temporary folder: {error.strerror}.") from error


def _follow(
    warden: Warden,
    output: GrowingFile,
    take_line: Callable[[bytes], bool],
    timeout_seconds: float,
    cancelled: threading.Event,
) -> int | None:
    deadline = time.monotonic() + timeout_seconds
    while not cancelled.is_set():
        status = warden.wait(_LOOK_EVERY_SECONDS)
        exited = status is not None
        for line in output.new_lines(finished=exited):
            if take_line(line) or (not exited and time.monotonic() > deadline):
                return status
        if exited or time.monotonic() > deadline:
            return status
    raise OwlError("The probe was cut short.")
