"""The one way in which Owl runs git: with a deadline, and never with a prompt."""

import errno
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.errors import NO_ROOM, OwlError
from owl_desktop.git import process
from owl_desktop.system import environment
from owl_desktop.system.priority import give_way

_DEADLINE_SECONDS = 120
LONG_DEADLINE_SECONDS = 1800  # for calls that read or write a whole tree
_LOOK_SECONDS = 0.1
NO_ROOM_ERRORS = (errno.ENOSPC, errno.EDQUOT)
# Git dies if it lists the worktrees while another git has made this file and not yet written it.
# Seen with git 2.39, when parallel Runs start.
_HALF_REGISTERED = re.compile(r"^fatal: failed to read .*worktrees/.*/commondir\b", re.MULTILINE)
_MOST_RETRIES = 5

_SETTINGS = {
    # Nothing can be found under a file, nor be put there, as Git LFS would try to.
    "core.hooksPath": sys.executable,
    "core.fsmonitor": "false",
    "core.ignoreStat": "false",
    "core.longpaths": "true",
    "core.safecrlf": "false",
    "color.ui": "false",
    "commit.gpgSign": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "rerere.enabled": "false",
    "submodule.recurse": "false",
}
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GIT_EDITOR": "true",
    "GIT_OPTIONAL_LOCKS": "0",  # a look at the user's checkout must not rewrite its index
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GH_PROMPT_DISABLED": "1",
    "LANGUAGE": "en",
}
# The others may point at another repository, as they do when Owl is started from a hook.
_INHERITED = ("GIT_SSH", "GIT_SSL", "GIT_PROXY", "GIT_EXEC_PATH", "GIT_LFS")
_INHERITED_CONFIG = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


class GitError(OwlError):
    """Git failed, or did not finish in time."""

    output = ""  # git's own words, for the faults that it gives no status of their own


class CutShortError(OwlError):
    def __init__(self) -> None:
        super().__init__("Owl stopped this before it was finished.")


class Answer(NamedTuple):
    status: int
    out: str
    error: str


@dataclass(frozen=True)
class Git:
    """Runs git in one folder. Each call gives up as soon as `cancelled` says so."""

    folder: Path
    env: Mapping[str, str] = field(repr=False)
    cancelled: Callable[[], bool]
    settings: Mapping[str, str] = field(default_factory=lambda: _SETTINGS)
    outlives_owl: bool = False
    must_give_way: Callable[[], bool] = lambda: False
    wait_to_start: Callable[[], None] = lambda: None

    @property
    def program(self) -> str:
        return environment.git_program(self.env.get("PATH", os.defpath))

    def at(self, folder: Path) -> "Git":
        return replace(self, folder=folder)

    def using(self, settings: Mapping[str, str]) -> "Git":
        return replace(self, settings={**self.settings, **settings})

    def with_env(self, **env: str) -> "Git":
        return replace(self, env={**self.env, **env})

    def until(self, cancelled: Callable[[], bool]) -> "Git":
        return replace(self, cancelled=cancelled)

    def giving_way(self, when: Callable[[], bool]) -> "Git":
        """It is slowed, never stopped: a stopped git could hold a lock that the user's needs."""
        return replace(self, must_give_way=when)

    def pausing(self, wait: Callable[[], None]) -> "Git":
        """For a long series of commands that holds no lock between them."""
        return replace(self, wait_to_start=wait)

    def to_the_end(self) -> "Git":
        """For a change to the user's files, which no quit or crash may leave half made."""
        return replace(self, cancelled=lambda: False, outlives_owl=True)

    def as_configured(self) -> "Git":
        """With the user's own settings and hooks in force."""
        return replace(self, settings={})

    def __call__(self, *args: str, stdin: str = "", seconds: float = _DEADLINE_SECONDS) -> str:
        """What git printed, less the final newline. Raises `GitError` unless it succeeded."""
        answer = self.attempt(*args, stdin=stdin, seconds=seconds)
        if answer.status:
            raise self.failure(args[0], answer)
        return answer.out.removesuffix("\n")

    def attempt(self, *args: str, stdin: str = "", seconds: float = _DEADLINE_SECONDS) -> Answer:
        options = [part for pair in self.settings.items() for part in ("-c", "=".join(pair))]
        run = partial(self.run, [self.program, *options, *args], f"git {args[0]}", stdin, seconds)
        answer = run()
        for _ in range(_MOST_RETRIES):
            if not (answer.status and _HALF_REGISTERED.search(answer.error)):
                break
            time.sleep(_LOOK_SECONDS)
            answer = run()
        return answer

    def failure(self, verb: str, answer: Answer) -> GitError:
        said = (answer.error or answer.out)[-2000:].encode(errors="replace").decode()
        lines = [line for line in said.splitlines() if line and not line.startswith("hint:")]
        # Git's status is the same for every failure, so only its words tell a full disk.
        is_full = any(os.strerror(number) in said for number in NO_ROOM_ERRORS)
        message = f"git {verb} failed in {self.folder}: " + "\n".join(lines)
        error = GitError(message, code=NO_ROOM if is_full else None)
        error.output = said
        return error

    def run(self, argv: list[str], name: str, stdin: str, seconds: float) -> Answer:
        """Runs git, or a program that works with it, to its end."""
        self.wait_to_start()
        if self.cancelled():
            raise CutShortError
        with ExitStack() as stack:
            source: int = subprocess.DEVNULL
            if stdin:
                file = stack.enter_context(tempfile.TemporaryFile())
                file.write(os.fsencode(stdin))
                file.seek(0)
                source = file.fileno()
            started = process.started(argv, self.folder, self.env, source, not self.outlives_owl)
            try:
                child = stack.enter_context(started)
            except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
                raise GitError(self._why_not_started(argv[0], error)) from error
            out, error_out = self._output(child, name, seconds)
            return Answer(child.returncode, os.fsdecode(out), os.fsdecode(error_out))

    def _output(
        self, child: subprocess.Popen[bytes], name: str, seconds: float
    ) -> tuple[bytes, bytes]:
        deadline = time.monotonic() + seconds
        exited = gave_way = False
        while True:
            if not (exited or gave_way) and (gave_way := self.must_give_way()):
                give_way(child.pid)
            try:
                return child.communicate(timeout=_LOOK_SECONDS)
            except subprocess.TimeoutExpired as so_far:
                if exited and sys.platform != "win32":  # a daemon of its own holds the pipes
                    return so_far.stdout or b"", so_far.stderr or b""
                exited = child.poll() is not None
            if self.cancelled():
                raise CutShortError
            if time.monotonic() > deadline:
                raise GitError(f"{name} did not finish within {seconds:.0f} s in {self.folder}.")

    def _why_not_started(self, program: str, error: OSError) -> str:
        if not self.folder.is_dir():
            return f"The folder {self.folder} is gone."
        return f"Owl cannot run {program} ({error.strerror}). Install it, or add it to the PATH."


def git_at(folder: Path, cancelled: Callable[[], bool] = lambda: False) -> Git:
    """Owl's own git has the user's environment, since a fetch or a push needs their sign-in."""
    kept = {
        name: value
        for name, value in environment.for_own_git().items()
        if not name.startswith("GIT_") or name.startswith(_INHERITED + _INHERITED_CONFIG)
    }
    return Git(folder, kept | _UNATTENDED, cancelled)
