"""The variables that the user has in a terminal, which a launch from the desktop does not get."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

DEADLINE_SECONDS = 5.0
# Start-up files print what they like, so the answer is fenced.
_BEGINS, _ENDS = "OWL_BEGINS", "OWL_ENDS"

_lock = threading.Lock()
_answers: dict[tuple[str, ...], dict[str, str]] = {}


def login_variables(env: dict[str, str], names: tuple[str, ...]) -> dict[str, str]:
    """Those of `names` that have a value in the shell that `env` names, which is asked once.

    Empty if it names none, or that gives no answer.
    """
    if not (shell := env.get("SHELL")):
        return {}
    key = (shell, env.get("HOME", ""), *names)
    with _lock:
        if key not in _answers:
            try:
                _answers[key] = _parse(os.fsdecode(_ask(shell, _question(names), env)), names)
            except OSError:
                _answers[key] = {}
        return _answers[key]


def _question(names: tuple[str, ...]) -> str:
    """Asks by name, so that no secret is written down. Every shell leaves single quotes alone."""
    values = " ".join(f'"${name}"' for name in names)
    return f"""/bin/sh -c 'printf "%s\\0" {_BEGINS} {values} {_ENDS}'"""


def _parse(output: str, names: tuple[str, ...]) -> dict[str, str]:
    answer, whole, _ = output.partition(f"{_BEGINS}\0")[2].partition(f"\0{_ENDS}")
    pairs = zip(names, answer.split("\0"), strict=False)
    return {name: value for name, value in pairs if whole and value}


def _ask(shell: str, question: str, env: dict[str, str]) -> bytes:
    if sys.platform == "win32":
        return b""  # the desktop and the terminal have the same variables there
    # Interactive too, because nvm installs itself in .bashrc or .zshrc. csh takes -l only alone.
    options = ["-i"] if Path(shell).name.endswith("csh") else ["-l", "-i"]
    # Not a pipe, which a daemon that a start-up file launches would hold open.
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [shell, *options, "-c", question],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env=env,
            start_new_session=True,
        ) as process:
            try:
                process.wait(DEADLINE_SECONDS)
            except subprocess.TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        output.seek(0)
        return output.read()
