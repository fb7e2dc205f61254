"""Finds an Account's program, and remembers whether it works."""

import math
import os
import re
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.driver import Invocation
from owl_desktop.agents.short_process import run_errand
from owl_desktop.agents.text import decode_line
from owl_desktop.core import remedies
from owl_desktop.core.accounts import Account
from owl_desktop.core.errors import OwlError
from owl_desktop.core.record import Record
from owl_desktop.core.text import first_line
from owl_desktop.system.environment import find_program

TURN_SANDBOX_OFF = "turn the sandbox off for the Project."
_TRIAL_SECONDS = 30
_RETRY_SECONDS = 20
_VERSION = re.compile(r"\d+\.\d+[\w.+-]{0,40}")


class Program(Record, frozen=True, kw_only=True):
    name: str
    title: str
    npm_package: str

    def locate(self, account: Account) -> Path:
        if path := find_program(account.program or self.name):
            return path
        remedy = remedies.edit_account(
            account.name, "program", "--program", "PATH", label="Say where it is"
        )
        if account.program:
            raise OwlError(f"There is no program at {account.program}.", remedy=remedy)
        raise OwlError(
            f"{self.title} was not found. Install it with “npm install -g {self.npm_package}”.",
            remedy=remedy,
        )

    def locate_working(self, account: Account, env: Mapping[str, str]) -> Path:
        path = self.locate(account)
        if failure := trial((str(path), "--version"), env):
            raise OwlError(f"{path} does not start ({failure}). Install {self.title} again.")
        return path

    def version(self, path: Path, env: Mapping[str, str]) -> str | None:
        """Starts no process after `locate_working`."""
        found = _VERSION.search(_remembered((str(path), "--version"), env).last_line)
        return found[0] if found else None

    def log_out(self, account: Account, arguments: Sequence[str], env: dict[str, str]) -> None:
        if failure := _try(Invocation((str(self.locate(account)), *arguments), env)).failure:
            raise OwlError(f"{self.title} could not log out ({failure}).")

    def check_account(self, account: Account) -> None:
        if account.command:
            raise OwlError(
                f"This Account runs {self.title}, not a command. "
                "Give its path as the program, or choose “command” as the coding tool.",
                field="command",
            )


def search_path(env: Mapping[str, str]) -> str:
    return env.get("PATH", os.defpath)


class _Trial(Record, frozen=True):
    failure: str | None
    last_line: str = ""
    stands_until: float = math.inf


_trials: dict[object, _Trial] = {}


def trial(argv: Sequence[str], env: Mapping[str, str]) -> str | None:
    """Says why a command fails, if it does. A success stands until its program changes."""
    return _remembered(argv, env).failure


def _remembered(argv: Sequence[str], env: Mapping[str, str]) -> _Trial:
    try:
        key = (*argv, Path(argv[0]).stat().st_mtime_ns, search_path(env))
    except OSError as error:
        return _Trial(error.strerror)
    known = _trials.get(key)
    if known is None or time.monotonic() >= known.stands_until:
        known = _try(Invocation(tuple(argv), dict(env)))
        if known.failure:
            known = replace(known, stands_until=time.monotonic() + _RETRY_SECONDS)
        _trials[key] = known
    return known


def _try(invocation: Invocation) -> _Trial:
    last_line = ""

    def keep(line: bytes) -> bool:
        nonlocal last_line
        last_line = first_line(decode_line(line)) or last_line
        return False

    try:
        status = run_errand(invocation, keep, _TRIAL_SECONDS, threading.Event())
    except OwlError as error:
        return _Trial(error.message)
    if status is None:
        return _Trial(f"no answer in {_TRIAL_SECONDS} seconds")
    return _Trial((last_line or f"exit status {status}") if status else None, last_line)
