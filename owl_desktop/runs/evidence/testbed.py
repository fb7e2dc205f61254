"""Readies Owl's own checkout for a commit, and runs a Project's commands in it."""

import hashlib
import itertools
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from owl_desktop.core import digests
from owl_desktop.core.evidence.files import decides_installs
from owl_desktop.core.evidence.results import Check
from owl_desktop.core.projects import Project
from owl_desktop.core.work import StepResult
from owl_desktop.git import trees
from owl_desktop.git.reused_checkout import ReusedCheckout
from owl_desktop.runs.branches import copying, relinking
from owl_desktop.runs.branches.loose_files import Stamp, walk
from owl_desktop.runs.evidence.runners import Recorder
from owl_desktop.runs.evidence.sandbox import CheckSandbox
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.start_folder import start_folder
from owl_desktop.runs.tools import step_env
from owl_desktop.system.paths import Paths

# What is slow to make again, and does not depend on the code or notices by itself when it changes.
_INSTALLS_AND_CACHES = (
    *("node_modules", ".pnpm-store", "**/.yarn/cache", "**/.yarn/unplugged"),
    *(".venv", "venv", ".tox", ".nox", ".ruff_cache", "**/vendor/bundle", ".gradle"),
)
_CARGO_BUILDS = "target"  # Maven's folder of that name keeps the classes of deleted files


class Testbed:
    def __init__(
        self, checkout: ReusedCheckout, project: Project, commands: Commands, paths: Paths
    ) -> None:
        self.checkout = checkout
        self.project = project
        self._repo = checkout.repo
        self._numbers = itertools.count(1)
        self._scratch = commands.scratch
        guard = self.new_folder()
        self._sandbox = CheckSandbox(paths, project, checkout, guard)
        env = step_env(project, self._repo, guard, checkout.admin)
        self.commands = replace(commands, step_env=env)
        self._installed = checkout.private / "installed"
        self._copied: tuple[str, ...] = ()

    def new_folder(self) -> Path:
        """Lasts as long as the work's other temporary files."""
        folders = (self._scratch / f"checks-{number}" for number in self._numbers)
        folder = next(each for each in folders if not each.exists())
        folder.mkdir()
        return folder

    @cached_property
    def surroundings(self) -> str:
        return surroundings_of(self.project, self._repo.path)

    def prepare(self, commit: str, name: str) -> list[StepResult]:
        """Leaves the commit's files, the copied ones and setup's. Returns how setup went."""
        checkout, project = self.checkout, self.project
        self.commands.control.proceed()
        files = trees.files_of(self._repo, commit)
        manifests = {path: blob.id for path, blob in files.items() if decides_installs(path)}
        wanted = digest(self.surroundings, manifests)
        keeping: tuple[str, ...] = ()
        if self._installed.exists() and self._installed.read_text() == wanted:
            is_cargo = any(path.endswith("Cargo.toml") for path in manifests)
            keeping = (*_INSTALLS_AND_CACHES, *([_CARGO_BUILDS] if is_cargo else []))
        self._installed.unlink(missing_ok=True)  # an install that is cut short is not kept
        checkout.start_from(commit, keeping=keeping)
        self._copied = copying.to_copy(project, checkout)
        copying.copy_in(project, checkout, self._copied)
        checkout.exclude(self._copied)
        steps = self.commands.set_up(project.setup, checkout.path, f"{name}-setup")
        if steps and steps[-1].passed:
            checkout.return_to(commit)
            checkout.exclude([*self._copied, *checkout.status().untracked])
        if all(step.passed for step in steps):
            self._installed.write_text(wanted)
        return steps

    def undo_edits(self, commit: str) -> None:
        """Ignored files stay, since one check may build what the next one tests."""
        self.commands.control.proceed()
        self.checkout.return_to(commit)
        self.checkout.delete_untracked()

    def strays(self) -> tuple[str, ...]:
        return tuple(relinking.strays(self._repo.path, self.checkout.path, self._copied))

    def check(self, command: str, name: str) -> Check:
        top, folder = self.checkout.path, self.new_folder()
        recorder = Recorder(folder, top, start_folder(top, self.project.folder), self.project.junit)
        step = self.run(command, name, recorder.equip(self.commands.step_env, command), folder)
        return Check(step, recorder.read())

    def run(self, command: str, name: str, env: Mapping[str, str], folder: Path) -> StepResult:
        """Runs the Job's code: every command but setup. It may write to `folder` as well."""
        commands = replace(self.commands, step_env=env)
        if self.project.sandbox_checks:
            return self._sandbox.step(commands, command, name, folder)
        return commands.step(command, self.checkout.path, name)


def surroundings_of(project: Project, top: Path) -> str:
    """A digest of all that setup depends on, but for the commit."""
    copies = [(path, _fingerprint(top, path)) for path in copying.matching(project, top)]
    return digest(project.path, project.folder, project.setup, sorted(project.env.items()), copies)


def digest(*inputs: object) -> str:
    return digests.digest(*inputs, chars=32)


def _fingerprint(top: Path, path: str) -> object:
    """A folder may be large, so it is known by its files' sizes and dates."""
    if (top / path).is_file():
        with (top / path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    found = walk(top, f"{path}/", caches=True)
    stamps = ((name, Stamp.of(entry.stat(follow_symlinks=False))) for name, entry in found)
    return digest(sorted(each for each in stamps if "/__pycache__/" not in each[0]))
