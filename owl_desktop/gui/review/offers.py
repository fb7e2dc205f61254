"""What can be done with a Job in each state, and how prominently it is offered."""

from enum import Enum
from typing import NamedTuple

from owl_desktop.control.jobs import JobView
from owl_desktop.core.jobs import FINISHED, JobState
from owl_desktop.core.projects import Delivery


class Choice(Enum):
    """Each has its label and its keys."""

    MERGE = "Merge", "Ctrl+M"
    PULL_REQUEST = "Open pull request", "Ctrl+U"
    KEEP = "Keep branch", "Ctrl+K"
    ACCEPT = "Accept", "Ctrl+K"
    ASK = "Ask for changes", "Ctrl+R"
    RETRY = "Retry", "Ctrl+R"
    EXTEND = "Extend", "Ctrl+Shift+E"
    START = "Start now", "Ctrl+G"
    STOP = "Stop", "Ctrl+."
    EDIT = "Edit", "Ctrl+E"
    DROP = "Drop", "Del"
    RESTORE = "Restore", "Ctrl+R"
    ADD_AGAIN = "Add again", "Ctrl+D"
    OPEN_FOLDER = "Open folder", "Ctrl+O"
    COPY_BRANCH = "Copy the branch’s name", "Ctrl+B"

    def __init__(self, label: str, keys: str) -> None:
        self.label, self.keys = label, keys


class Offer(NamedTuple):
    buttons: tuple[Choice, ...] = ()
    primary: Choice | None = None
    alternatives: tuple[Choice, ...] = ()  # to the primary one
    more: tuple[Choice, ...] = ()

    @property
    def choices(self) -> set[Choice]:
        return {*self.buttons, *self.alternatives, *self.more, *filter(None, [self.primary])}


def offer_for(job: JobView, delivery: Delivery) -> Offer:
    """`delivery` is the one that the Job's Project remembers."""
    offer = _by_state(job, delivery)
    is_unfinished = job.state not in FINISHED
    possible = {
        Choice.OPEN_FOLDER: job.worktree,
        Choice.COPY_BRANCH: job.branch,
        Choice.EDIT: is_unfinished,
        Choice.EXTEND: is_unfinished,
        Choice.ADD_AGAIN: True,
    }
    rest = (each for each, holds in possible.items() if holds and each not in offer.choices)
    return offer._replace(more=(*offer.more, *rest))


def _by_state(job: JobView, delivery: Delivery) -> Offer:
    deliveries: tuple[Choice, ...] = (Choice.MERGE, Choice.PULL_REQUEST) if job.has_changes else ()
    accept = Choice.KEEP if job.has_changes else Choice.ACCEPT
    match job.state:
        case JobState.REVIEW if job.has_changes:
            first, other = deliveries[::-1] if delivery is Delivery.PULL_REQUEST else deliveries
            return Offer((Choice.DROP, Choice.ASK, Choice.KEEP), first, (other,))
        case JobState.REVIEW:
            return Offer((Choice.DROP, Choice.ASK), Choice.ACCEPT)
        case JobState.BLOCKED:
            return Offer((Choice.DROP, accept), Choice.RETRY, more=deliveries)
        case JobState.EXHAUSTED:
            return Offer((Choice.DROP, accept), Choice.EXTEND, more=deliveries)
        case JobState.PENDING:
            return Offer((Choice.DROP, Choice.EXTEND, Choice.EDIT), Choice.START)
        case JobState.ACTIVE:
            is_frozen = job.run is not None and job.run.frozen
            return Offer(
                (Choice.DROP, Choice.EXTEND, Choice.STOP), Choice.START if is_frozen else None
            )
        case JobState.CANCELLED:
            return Offer((Choice.ADD_AGAIN,), Choice.RESTORE)
    return Offer((Choice.ADD_AGAIN,))
