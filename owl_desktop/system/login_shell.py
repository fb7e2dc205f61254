"""The PATH that the user has in a terminal, which a launch from the desktop does not get."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

DEADLINE_S = 5.0
# Start-up files print what they like, so the answer is fenced. Every shell can run this line.
_QUESTION = "echo OWL_PATH_BEGINS; /usr/bin/printenv PATH; echo OWL_PATH_ENDS"
_ANSWER = re.compile(rb"OWL_PATH_BEGINS\n(.*)\nOWL_PATH_ENDS")

_lock = threading.Lock()
_answers: dict[tuple[str, str], list[str]] = {}


def login_path(env: dict[str, str]) -> list[str]:
    """Asks the shell that `env` names, once. Empty if it names none, or that gives no answer."""
    if not (shell := env.get("SHELL")):
        return []
    key = (shell, env.get("HOME", ""))
    with _lock:
        if key not in _answers:
            try:
                found = _ANSWER.search(_ask(shell, env))
            except OSError:
                found = None
            _answers[key] = os.fsdecode(found[1]).split(os.pathsep) if found else []
        return _answers[key]


def _ask(shell: str, env: dict[str, str]) -> bytes:
    if sys.platform == "win32":
        return b""  # the desktop and the terminal have the same PATH there
    # Interactive too, because nvm installs itself in .bashrc or .zshrc. csh takes -l only alone.
    options = ["-i"] if Path(shell).name.endswith("csh") else ["-l", "-i"]
    # Not a pipe, which a daemon that a start-up file launches would hold open.
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [shell, *options, "-c", _QUESTION],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env=env,
            start_new_session=True,
        ) as process:
            try:
                process.wait(DEADLINE_S)
            except subprocess.TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        return output.read()
