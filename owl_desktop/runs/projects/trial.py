"""Tries a Project's setup and checks as a Run would, but with no Agent."""

from collections.abc import Callable

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Project
from owl_desktop.core.work import StepResult
from owl_desktop.runs.branches import bases
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control, EndedError
from owl_desktop.runs.tools import Tools, open_repo, step_env


def try_project(
    tools: Tools, project: Project, cancelled: Callable[[], bool], step_seconds: float
) -> tuple[StepResult, ...]:
    control = Control(tools.clock, None, cancelled)
    repo = open_repo(project, control.must_end)
    base = bases.local_base(repo, project.base).commit
    with (
        tools.scratch.folder() as scratch,
        tools.scratch.checkout(repo, project, base) as path,
        control.warden() as warden,
    ):
        commands = Commands(
            control=control,
            warden=warden,
            scratch=scratch,
            logs=scratch,
            folder=project.folder,
            step_env=step_env(project, repo, scratch),
            step_seconds=step_seconds,
            repo=repo,
        )
        try:
            results = commands.set_up(project.setup, path)
            if all(result.passed for result in results):
                results += commands.check(project.checks, path)
        except EndedError as ended:
            raise OwlError(ended.detail) from ended
    return tuple(results)
