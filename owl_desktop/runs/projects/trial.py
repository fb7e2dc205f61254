"""Tries a Project's setup and checks as a Run would, but with no Agent."""

from collections.abc import Callable

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Project
from owl_desktop.core.work import StepResult
from owl_desktop.runs.branches import bases
from owl_desktop.runs.evidence.testbed import Testbed
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control, EndedError
from owl_desktop.runs.tools import Tools, open_repo


def try_project(
    tools: Tools, project: Project, cancelled: Callable[[], bool], step_seconds: float
) -> tuple[StepResult, ...]:
    control = Control(tools.clock, None, cancelled)
    repo = open_repo(project, control.must_end)
    base = bases.local_base(repo, project.base).commit
    with (
        tools.scratch.folder() as scratch,
        tools.checkouts.lend(repo, project.id) as checkout,
        control.warden() as warden,
    ):
        commands = Commands(
            control=control,
            warden=warden,
            scratch=scratch,
            logs=scratch,
            folder=project.folder,
            step_env={},
            step_seconds=step_seconds,
            repo=repo,
        )
        checkout.remove()  # it must work from nothing, as in a Job's new worktree
        testbed = Testbed(checkout, project, commands, tools.paths)
        try:
            results = testbed.prepare(base, "trial")
            if all(result.passed for result in results):
                for number, check in enumerate(project.checks, 1):
                    testbed.undo_edits(base)
                    done = testbed.check(check, f"trial-{number}")
                    tests = len(done.report.tests) if done.report else 0
                    results.append(replace(done.step, tests=tests))
        except EndedError as ended:
            raise OwlError(ended.detail) from ended
    return tuple(replace(each, log=None) for each in results)  # those went with `scratch`
