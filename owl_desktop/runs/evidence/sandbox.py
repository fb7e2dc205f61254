"""Runs a check in the sandbox, for a Project that asks for one."""

import tempfile
from dataclasses import replace
from pathlib import Path

from owl_desktop.agents.hidden import closed_secrets
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Project
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import first_line
from owl_desktop.core.work import StepResult
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.start_folder import start_folder
from owl_desktop.system.folders import delete_folder
from owl_desktop.system.paths import Paths
from owl_desktop.system.sandbox import command as sandbox
from owl_desktop.system.sandbox.access import Access, real

_STARTS = 3  # one fails if a socket or a secret goes just as it is being covered


class CheckSandbox:
    def __init__(self, paths: Paths, project: Project, checkout: Worktree, guard: Path) -> None:
        """`guard` holds the files that the commands' variables name."""
        self._paths, self._project, self._checkout, self._guard = paths, project, checkout, guard

    def step(self, commands: Commands, command: str, name: str, writable: Path) -> StepResult:
        """Ends the work, with no blame on the Job, if the sandbox does not start."""
        for _ in range(_STARTS):
            folder = Path(tempfile.mkdtemp(prefix="sandbox-", dir=commands.scratch))
            try:
                wrapped = self._wrap(commands, command, writable, folder)
                inside = replace(commands, step_env=wrapped.env)
                result = inside.step(command, self._checkout.path, name, argv=wrapped.argv)
                if wrapped.has_started:
                    return result
            finally:
                delete_folder(folder)
            sandbox.try_afresh()
        detail = f"The sandbox for checks cannot start ({first_line(result.output)})."
        raise EndedError(Cause.SANDBOX_FAILED, detail)

    def _wrap(
        self, commands: Commands, command: str, writable: Path, folder: Path
    ) -> sandbox.Wrapped:
        checkout, rules, env = self._checkout, self._project.sandbox, commands.step_env
        owls = (*self._paths, self._paths.work, *Paths.standard())
        # Owl's git reads the settings of the submodules afterwards, outside the sandbox.
        submodules = checkout.admin / "modules"
        access = Access(
            writable=(checkout.path, checkout.admin, writable, *map(real, rules.writable)),
            readable=(checkout.repo.path, checkout.repo.common, submodules, self._guard),
            hidden=(*closed_secrets(rules, checkout.path, env), *owls),
            opened=tuple(Path(path).expanduser() for path in rules.readable),
        )
        cwd = start_folder(checkout.path, self._project.folder)
        try:
            return sandbox.wrap(command, access, env, cwd, folder)
        except OwlError as error:
            raise EndedError(Cause.SANDBOX_FAILED, error.message) from error
