"""What all the work of one Owl shares."""

from collections.abc import Callable
from pathlib import Path

from owl_desktop.core.projects import Project
from owl_desktop.git.guard import guard_steps
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.runs.evidence.checkouts import Checkouts
from owl_desktop.runs.evidence.memory import PassMemory
from owl_desktop.runs.identities import Identities
from owl_desktop.runs.scratch import Scratch
from owl_desktop.system import environment
from owl_desktop.system.clock import Clock
from owl_desktop.system.encoding import path_on_disk
from owl_desktop.system.paths import Paths


class Tools:
    def __init__(self, paths: Paths, clock: Clock) -> None:
        self.paths = paths
        self.clock = clock
        self.identities = Identities(paths)
        self.scratch = Scratch(paths.scratch)
        self.checkouts = Checkouts(paths.work / "checkouts")
        self.passes = PassMemory(paths.data / "passes")


def open_repo(project: Project, cancelled: Callable[[], bool]) -> Repo:
    return Repo(git_at(Path(path_on_disk(project.path)), cancelled))


def plain_env(project: Project) -> dict[str, str]:
    """`CI` keeps test runners from watching, and installers from asking."""
    return environment.allowed() | {"CI": "true"} | project.env


def step_env(
    project: Project, repo: Repo, scratch: Path, admin: Path | None = None
) -> dict[str, str]:
    """For setup and checks. `admin` is their checkout's git folder, if it is kept apart."""
    if not (project.setup or project.checks):
        return {}
    env = plain_env(project)
    return env | guard_steps(repo, scratch / "step-guard", env["PATH"], admin)
