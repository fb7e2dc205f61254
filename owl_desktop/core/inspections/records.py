"""An Inspection, and what each kind of it is to do."""

from collections.abc import Collection
from typing import ClassVar

from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.record import Record
from owl_desktop.core.runs import Execution, Launch


class _Goal(Record, frozen=True, tag_field="kind"):
    job_states: ClassVar[Collection[JobState]] = (
        AWAITING_DECISION  # it ends once its Job is in none
    )

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class CheckWork(_Goal, frozen=True, tag="check"):
    """Commits the user's edits in a Job's worktree, and examines the Job's commit."""


class TryNewBase(_Goal, frozen=True, tag="new_base"):
    """Examines a Job that a red base blocked, as merged onto a newer commit of that base."""

    head: str  # the Job's commit
    base: str


class Rehearse(_Goal, frozen=True, tag="rehearsal"):
    """Merges the Jobs in review onto their base, checks the result, and finds who clashes."""

    base: str
    lineup: str  # its key when the Inspection was planned


class CheckLanding(_Goal, frozen=True, tag="landing"):
    """A rehearsal of just the Jobs that the user is landing."""

    base: str
    jobs: tuple[int, ...]
    style: MergeStyle


class CheckBase(_Goal, frozen=True, tag="base"):
    """Runs setup and the checks on a base, before the night."""

    base: str
    commit: str
    key: str  # of the pass


class AskFirst(_Goal, frozen=True, tag="ask"):
    """Has an Agent read a queued Job, and ask what it could not go on without."""

    job_states = (JobState.PENDING,)
    prompt: str  # a digest


class AskReviewer(_Goal, frozen=True, tag="review"):
    """Has an Agent give a second opinion on a Job's commit."""

    head: str


Goal = AskFirst | AskReviewer | CheckBase | CheckWork | TryNewBase | Rehearse | CheckLanding


class Inspection(Execution, frozen=True, kw_only=True):
    goal: Goal
    waiting: bool = False  # it has no slot yet
    model: str | None = None  # of its Agent, which it has if it has an `account_id`
    command: str | None = None  # the setup command or check that it began last

    @property
    def is_automatic(self) -> bool:
        """Such a one gives way to whatever the user asks for, since it can be done again."""
        return self.launch is not Launch.USER

    @property
    def is_urgent(self) -> bool:
        return isinstance(self.goal, CheckLanding)

    @property
    def is_for_the_evening(self) -> bool:
        """The user waits for it before leaving, so it is given up if it cannot start soon."""
        return isinstance(self.goal, AskFirst | CheckBase)

    def rehearses(self, project_id: int, base: str) -> bool:
        goal = self.goal
        is_on_base = isinstance(goal, Rehearse | CheckLanding) and goal.base == base
        return is_on_base and self.project_id == project_id


def is_base_check(work: Execution) -> bool:
    return isinstance(work, Inspection) and isinstance(work.goal, CheckBase)


def is_rehearsal(work: Execution) -> bool:
    return isinstance(work, Inspection) and isinstance(work.goal, Rehearse)


def is_review(work: Execution) -> bool:
    return isinstance(work, Inspection) and isinstance(work.goal, AskReviewer)
