"""A scratch clone of the repository, where the checks run directly, with no Owl."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

# Broken code can loop for ever, and fill the memory as it goes.
_MOST_MEMORY_KIB = 6_000_000


@dataclass(frozen=True)
class Project:
    checks: list[str]
    setup: str | None
    folder: str
    env: dict[str, str]
    junit: str | None = None


@dataclass(frozen=True)
class Outcome:
    passed: bool
    output: str
    seconds: float


def bare_environment(home):
    """Leaves out the variables, settings and logins of whoever replays."""
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text("[user]\nname = Replay\nemail = replay@example.invalid\n")
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


class Clone:
    def __init__(self, source, folder, project):
        self.path, self.project = folder / "clone", project
        self.start = self.path / project.folder
        self.env = bare_environment(folder / "home")
        self._installed = []  # what setup made, and git does not ignore
        if not self.path.exists():
            clone = ["git", "clone", "-q", "--no-hardlinks", "--", source, self.path]
            subprocess.run(clone, check=True)
            self.git("branch", "replay/top")
            self.git("remote", "remove", "origin")

    def git(self, *args):
        command = ["git", "-C", self.path, *args]
        done = subprocess.run(command, env=self.env, stdout=subprocess.PIPE, check=True)
        return done.stdout.decode(errors="replace")

    def files(self, commit):
        return self.git("ls-tree", "-rz", "--name-only", commit).split("\0")[:-1]

    def text_at(self, commit, path):
        """Empty if the commit has no such file."""
        exists = self.git("ls-tree", commit, "--", path)
        return self.git("show", f"{commit}:{path}") if exists else ""

    def read(self, path):
        file = self.path / path
        return file.read_text("utf-8", "replace") if file.is_file() else ""

    def write(self, path, text):
        (self.path / path).parent.mkdir(parents=True, exist_ok=True)
        (self.path / path).write_text(text, "utf-8")

    def near(self, name):
        """The path of a file in the folder where the checks start."""
        return Path(self.project.folder, name).as_posix()

    def check_out(self, commit):
        """Keeps ignored files, such as what setup installed."""
        self.git("checkout", "-qf", "--detach", commit)
        self.git("clean", "-qfd", *(f"-e/{path}" for path in self._installed))

    def set_up(self, commit, timeout):
        self.git("checkout", "-qf", "--detach", commit)
        self.git("clean", "-qffdx")
        outcome = self.run(self.project.setup or "true", timeout)
        made = self.git("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        self._installed = made.split("\0")[:-1]
        return outcome

    def commit(self):
        """Commits the edits, or returns None if there are none."""
        self.git("add", "-A")
        if self._installed:
            self.git("reset", "-q", "--", *self._installed)
        if not self.git("diff", "--cached", "--name-only"):
            return None
        self.git("commit", "-qm", "Spoil")
        return self.git("rev-parse", "HEAD").strip()

    def check(self, timeout):
        seconds = 0.0
        for command in self.project.checks:
            outcome = self.run(command, timeout)
            seconds += outcome.seconds
            if not outcome.passed:
                return outcome
        return Outcome(True, "", seconds)

    def run(self, command, timeout):
        # Python would take two edits within a second for the same file.
        env = {**self.env, "CI": "true", "NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        started = time.monotonic()
        with subprocess.Popen(
            ["sh", "-c", f"ulimit -d {_MOST_MEMORY_KIB}\n{command}"],
            cwd=self.start,
            env=env | self.project.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            try:
                output = process.communicate(timeout=timeout)[0].decode(errors="replace")
            except subprocess.TimeoutExpired:
                output = f"Stopped after {timeout:.0f} s"
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        return Outcome(process.returncode == 0, output, time.monotonic() - started)
