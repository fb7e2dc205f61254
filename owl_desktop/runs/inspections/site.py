"""What the work of one Inspection has at hand."""

from dataclasses import dataclass, field

from owl_desktop.core.judging import judge_examination
from owl_desktop.core.runs import Ending, Phase
from owl_desktop.core.work import Changes
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.branch import Position
from owl_desktop.runs.evidence.examiner import Examiner
from owl_desktop.runs.execution.commands import Commands
from owl_desktop.runs.orders import InspectionOrder, PhaseBegan, Reporter
from owl_desktop.runs.tools import Tools


@dataclass(frozen=True, kw_only=True)
class Site:
    order: InspectionOrder
    tools: Tools
    reporter: Reporter
    repo: Repo
    commands: Commands = field(repr=False)
    saved: list[Changes]  # what the work has committed, which is reported however it ends

    def examine(self, position: Position, base: str, *, run_hook: bool = False) -> Ending:
        """Checks and proves a commit in Owl's own checkout. `base` is the branch's name."""
        self.commands.control.proceed()
        self.reporter.tell(PhaseBegan(Phase.CHECKS))
        examiner = Examiner(self.tools, self.repo, self.order.project, self.commands)
        return judge_examination(examiner.examine(*position, run_hook=run_hook), base)
