"""How prominently each of the actions that a Job allows is offered."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from owl_desktop.control.jobs import JobView
from owl_desktop.core.actions import Action
from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.landing.lapsing import ANY_CLASH
from owl_desktop.core.projects import Delivery, MergeStyle


class Choice(Enum):
    """Each has its label and its keys."""

    # Of these three, only the one in the Project's style has the keys.
    MERGE = "Merge", "Ctrl+M"
    SQUASH = "Squash", "Ctrl+M"
    REBASE = "Rebase", "Ctrl+M"
    MERGE_UNCHECKED = "Merge without checking the result", ""
    PULL_REQUEST = "Open pull request", "Ctrl+U"
    KEEP = "Keep branch", "Ctrl+Shift+K"
    ACCEPT = "Accept", "Ctrl+Shift+K"
    ASK = "Ask for changes", "Ctrl+R"
    RETRY = "Retry", "Ctrl+R"
    CHECK = "Check again", "Ctrl+Shift+R"
    REVIEW = "Get a second opinion", "Ctrl+Shift+O"
    EXTEND = "Extend", "Ctrl+Shift+E"
    START = "Start now", "Ctrl+G"
    STOP = "Stop", "Ctrl+."
    RETURN = "Return to review", "Ctrl+."
    EDIT = "Edit", "Ctrl+E"
    DROP = "Drop", "Del"
    RESTORE = "Restore", "Ctrl+R"
    REOPEN = "Reopen", "Ctrl+R"
    FREE = "Remove worktree", "Del"
    ADD_AGAIN = "Duplicate", "Ctrl+D"
    OPEN_EDITOR = "Open in your editor, at this line", "O"
    OPEN_TERMINAL = "Open in a terminal", "T"
    TALK = "Talk to the Agent in a terminal", "Shift+T"
    OPEN_FOLDER = "Open in the file manager", "Ctrl+O"
    COPY_BRANCH = "Copy the branch’s name", "Ctrl+B"

    def __init__(self, label: str, keys: str) -> None:
        self.label, self.keys = label, keys


class Offer(NamedTuple):
    buttons: tuple[Choice, ...] = ()
    primary: Choice | None = None
    alternatives: tuple[Choice, ...] = ()  # to the primary one
    more: tuple[Choice, ...] = ()
    openings: tuple[Choice, ...] = ()

    @property
    def choices(self) -> set[Choice]:
        in_menus = {*self.alternatives, *self.more, *self.openings}
        return {*self.buttons, *in_menus, *filter(None, [self.primary])}


MERGES = {
    MergeStyle.MERGE: Choice.MERGE,
    MergeStyle.SQUASH: Choice.SQUASH,
    MergeStyle.REBASE: Choice.REBASE,
}
# Those that act at once, with no form to fill in first.
DECISIONS = {
    *MERGES.values(),
    *(Choice.MERGE_UNCHECKED, Choice.PULL_REQUEST, Choice.KEEP, Choice.ACCEPT, Choice.DROP),
}
_ACTIONS = {
    **dict.fromkeys((*MERGES.values(), Choice.MERGE_UNCHECKED), Action.MERGE),
    Choice.PULL_REQUEST: Action.PULL_REQUEST,
    Choice.KEEP: Action.ACCEPT,
    Choice.ACCEPT: Action.ACCEPT,
    Choice.ASK: Action.RETRY,
    Choice.RETRY: Action.RETRY,
    Choice.CHECK: Action.CHECK,
    Choice.REVIEW: Action.REVIEW,
    Choice.EXTEND: Action.EXTEND,
    Choice.START: Action.START,
    Choice.STOP: Action.STOP,
    Choice.RETURN: Action.STOP,
    Choice.EDIT: Action.EDIT,
    Choice.DROP: Action.DROP,
    Choice.RESTORE: Action.RESTORE,
    Choice.REOPEN: Action.REOPEN,
    Choice.FREE: Action.FREE,
    Choice.TALK: Action.TALK,
}
_OPENINGS = (Choice.OPEN_EDITOR, Choice.OPEN_TERMINAL, Choice.OPEN_FOLDER)
_IN_THE_MENU = (
    Choice.CHECK,
    Choice.REVIEW,
    Choice.STOP,
    Choice.COPY_BRANCH,
    Choice.EDIT,
    Choice.EXTEND,
    Choice.ADD_AGAIN,
)


def offer_for(job: JobView, delivery: Delivery) -> Offer:
    """`delivery` is the one that the Job's Project offers first."""
    possible = {choice for choice, action in _ACTIONS.items() if action in job.actions}
    others = {
        **dict.fromkeys(_OPENINGS, job.worktree or (job.branch and job.state in AWAITING_DECISION)),
        Choice.COPY_BRANCH: job.branch,
        Choice.ADD_AGAIN: True,
    }
    possible |= {choice for choice, holds in others.items() if holds}

    def allowed(choices: Iterable[Choice]) -> tuple[Choice, ...]:
        return tuple(each for each in choices if each in possible)

    places = _places(job, delivery)
    if places.primary is Choice.RETURN:
        possible.discard(Choice.STOP)
    rest = (each for each in _IN_THE_MENU if each not in places.choices)
    return Offer(
        allowed(places.buttons),
        places.primary if places.primary in possible else None,
        allowed(places.alternatives),
        allowed((*places.more, *rest)),
        allowed((*_OPENINGS, Choice.TALK)),
    )


def clashes(job: JobView) -> bool:
    return any(each.code in ANY_CLASH for each in job.evidence)


def _in_review(job: JobView, delivery: Delivery, deliveries: tuple[Choice, ...]) -> Offer:
    if clashes(job):
        return Offer((Choice.DROP, Choice.KEEP), Choice.RETRY, deliveries)
    if delivery is Delivery.KEEP:
        return Offer((Choice.DROP, Choice.ASK), Choice.KEEP, deliveries)
    first = MERGES[job.merge_style] if delivery is Delivery.MERGE else Choice.PULL_REQUEST
    others = tuple(each for each in deliveries if each is not first)
    return Offer((Choice.DROP, Choice.ASK, Choice.KEEP), first, others)


def _places(job: JobView, delivery: Delivery) -> Offer:
    """Where each choice goes, if the Job allows it."""
    merge = MERGES[job.merge_style]
    merges = (merge, *(each for each in MERGES.values() if each is not merge))
    deliveries = (*merges, Choice.MERGE_UNCHECKED, Choice.PULL_REQUEST) if job.has_changes else ()
    accept = Choice.KEEP if job.has_changes else Choice.ACCEPT
    if job.inspection and Action.ACCEPT not in job.actions:
        return Offer((Choice.DROP, Choice.STOP))
    match job.state:
        case JobState.REVIEW if job.has_changes:
            return _in_review(job, delivery, deliveries)
        case JobState.REVIEW:
            return Offer((Choice.DROP, Choice.ASK), Choice.ACCEPT)
        case JobState.BLOCKED | JobState.EXHAUSTED:  # the way on is beside the box for a note
            return Offer((Choice.DROP, accept), more=deliveries)
        case JobState.PENDING if Action.STOP in job.actions:
            # The primary button may have been Merge a moment ago, so it must not start an Agent.
            return Offer((Choice.DROP, Choice.EDIT, Choice.START), Choice.RETURN)
        case JobState.PENDING:
            return Offer((Choice.DROP, Choice.EXTEND, Choice.EDIT), Choice.START)
        case JobState.ACTIVE:
            return Offer((Choice.DROP, Choice.EXTEND, Choice.STOP), Choice.START)
        case JobState.CANCELLED:
            return Offer((Choice.ADD_AGAIN,), Choice.RESTORE)
    return Offer((Choice.FREE, Choice.REOPEN, Choice.ADD_AGAIN))
