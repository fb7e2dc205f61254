"""What the stages of one Run share."""

from dataclasses import dataclass, field

from owl_desktop.agents.driver import Identity
from owl_desktop.core.work import Workspace
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.execution.control import Control
from owl_desktop.runs.execution.disk_watch import DiskWatch
from owl_desktop.runs.execution.pipeline import Pipeline
from owl_desktop.runs.execution.preparation import Preparation
from owl_desktop.runs.orders import Reporter, RunOrder
from owl_desktop.runs.tools import Tools


@dataclass(frozen=True, kw_only=True)
class Attempt:
    order: RunOrder
    tools: Tools
    reporter: Reporter
    control: Control
    pipeline: Pipeline
    preparation: Preparation
    repo: Repo
    identity: Identity
    disk: DiskWatch
    commands: Commands = field(repr=False)

    @property
    def workspace(self) -> Workspace:
        assert self.preparation.workspace, "the first stage records it"
        return self.preparation.workspace

    def checkpointer(self) -> Checkpointer:
        return self.preparation.checkpointer(self.repo)
