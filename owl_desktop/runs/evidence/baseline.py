"""Whether a check that failed also fails without the Job's work."""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from owl_desktop.core.projects import Project
from owl_desktop.core.work import StepResult
from owl_desktop.git.repo import Repo
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.scratch import Scratch

_KEEP_SECONDS = 7 * 86_400


class Baselines:
    """Remembers each answer, so that a check runs once on each commit of a base."""

    def __init__(self, folder: Path, scratch: Scratch) -> None:
        self._folder = folder
        self._scratch = scratch

    def compare(
        self, repo: Repo, project: Project, fork: str, checks: list[StepResult], commands: Commands
    ) -> list[StepResult]:
        """The checks, with the base's result for each that failed, unless its setup fails there."""
        files = {c.command: self._file(project, fork, c.command) for c in checks if not c.passed}
        if unknown := [command for command, file in files.items() if _recall(file) is None]:
            self._folder.mkdir(exist_ok=True)
            with self._scratch.checkout(repo, project, fork) as path:
                if all(step.passed for step in commands.set_up(project.setup, path, "base-setup")):
                    for result in commands.check(unknown, path, "base-check"):
                        files[result.command].write_bytes(msgspec.json.encode(result))
        on_base = {command: _recall(file) for command, file in files.items()}
        return [
            replace(check, base_passed=base.passed, base_output=base.output)
            if (base := on_base.get(check.command))
            else check
            for check in checks
        ]

    def sweep(self) -> None:
        for file in self._folder.glob("*.json"):
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _KEEP_SECONDS:
                    file.unlink()

    def _file(self, project: Project, fork: str, command: str) -> Path:
        place = self._scratch.root  # a build can fail in one folder and pass in another
        settings = (project.id, project.folder, project.setup, project.copy, project.env)
        inputs = (*settings, place, fork, command)
        return self._folder / f"{hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]}.json"


def _recall(file: Path) -> StepResult | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=StepResult)
    except (OSError, msgspec.DecodeError):
        return None
