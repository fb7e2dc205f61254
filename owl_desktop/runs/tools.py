"""What all the work of one Owl shares."""

from collections.abc import Callable
from pathlib import Path

from owl_desktop.core.projects import Project
from owl_desktop.git.guard import guard_steps
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.runs.evidence.baseline import Baselines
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
        self.baselines = Baselines(paths.data / "baselines", self.scratch)


def open_repo(project: Project, cancelled: Callable[[], bool]) -> Repo:
    return Repo(git_at(Path(path_on_disk(project.path)), cancelled))


def step_env(project: Project, repo: Repo, scratch: Path) -> dict[str, str]:
    """For setup and checks. `CI` keeps test runners from watching, and installers from asking."""
    if not (project.setup or project.checks):
        return {}
    env = environment.allowed() | {"CI": "true"} | project.env
    return env | guard_steps(repo, scratch / "step-guard", env["PATH"])
