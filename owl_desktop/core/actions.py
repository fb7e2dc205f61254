"""What the user may do with a Job. The handlers enforce it, and both front ends offer it."""

from collections.abc import Collection, Mapping
from enum import StrEnum
from typing import TYPE_CHECKING

from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import is_review
from owl_desktop.core.jobs import (
    AWAITING_DECISION,
    IN_QUEUE,
    STATE_WORDS,
    UNFINISHED,
    Job,
    JobState,
)
from owl_desktop.core.limits import KEEP_DROPPED_SECONDS
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.runs import Launch
from owl_desktop.core.units import describe_duration

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World


class Action(StrEnum):
    START = "start"  # for an active Job, it makes the Run the user's own, which thaws it
    STOP = "stop"
    EDIT = "edit"
    REORDER = "reorder"
    EXTEND = "extend"
    RETRY = "retry"
    CHECK = "check"  # commits the user's edits, and runs the checks with no Agent
    REVIEW = "review"  # asks the Project's reviewer for a second opinion
    ACCEPT = "accept"
    MERGE = "merge"
    PULL_REQUEST = "pr"
    DROP = "drop"
    RESTORE = "restore"
    REOPEN = "reopen"  # returns an accepted Job to review
    FREE = "free"  # removes the worktree that an accepted Job was left with
    TALK = "talk"  # resumes its conversation by hand


STATES: Mapping[Action, Collection[JobState]] = {
    Action.START: IN_QUEUE,
    Action.STOP: (JobState.ACTIVE,),
    Action.EDIT: UNFINISHED - {JobState.ACTIVE},
    Action.REORDER: IN_QUEUE,
    Action.EXTEND: UNFINISHED,
    Action.RETRY: (JobState.BLOCKED, JobState.REVIEW),
    Action.CHECK: AWAITING_DECISION,
    Action.REVIEW: AWAITING_DECISION,
    Action.ACCEPT: AWAITING_DECISION,
    Action.MERGE: AWAITING_DECISION,
    Action.PULL_REQUEST: AWAITING_DECISION,
    Action.DROP: UNFINISHED,
    Action.RESTORE: (JobState.CANCELLED,),
    Action.REOPEN: (JobState.DONE,),
    Action.FREE: (JobState.DONE,),
    Action.TALK: UNFINISHED - {JobState.ACTIVE},
}
_VERBS = {Action.MERGE: "accept", Action.PULL_REQUEST: "accept", Action.TALK: "take back"}
# The others leave the worktree where it is, and start no Agent in it.
_BARRED_BY_TALK = frozenset(
    {Action.START, Action.ACCEPT, Action.MERGE, Action.PULL_REQUEST, Action.DROP, Action.TALK}
)


def allowed_actions(job: Job, world: "World") -> tuple[Action, ...]:
    """An allowed action can still fail for a cause outside the Job, such as a full slot or git."""
    return tuple(action for action in STATES if is_allowed(action, job, world))


def is_allowed(action: Action, job: Job, world: "World") -> bool:
    is_in_state = job.state in STATES[action] or _stops_inspection(action, job, world)
    return is_in_state and not (_talk_obstacle(action, job, world) or _obstacle(action, job, world))


def require_allowed(action: Action, job: Job, world: "World") -> None:
    if not _stops_inspection(action, job, world):
        require_state_for(action, job)
    if obstacle := _talk_obstacle(action, job, world) or _obstacle(action, job, world):
        raise obstacle


def _stops_inspection(action: Action, job: Job, world: "World") -> bool:
    """Or takes a Job back that is queued for its reviewer's findings."""
    if action is not Action.STOP:
        return False
    return world.inspection_of(job.id) is not None or (job.is_mending and job.state in IN_QUEUE)


def require_state_for(action: Action, job: Job) -> None:
    states, verb = STATES[action], _VERBS.get(action, action)
    if job.awaits_mending and job.state not in states and JobState.REVIEW in states:
        message = f"Cannot {verb} #{job.id}: it is queued to mend its reviewer's findings."
        raise OwlError(message, remedy=remedies.return_to_review(job.id))
    require_state(job, states, verb)


def require_state(job: Job, states: Collection[JobState], verb: str) -> None:
    if job.state in states:
        return
    *others, last = (STATE_WORDS[state] for state in JobState if state in states)
    allowed = f"{', '.join(others)} or {last}" if others else last
    message = (
        f"Cannot {verb} #{job.id}: it is {STATE_WORDS[job.state]}, and would have to be {allowed}."
    )
    if job.state is JobState.EXHAUSTED and verb in (Action.START, Action.RETRY, Action.REORDER):
        raise OwlError(message, remedy=remedies.extend_job(job.id))
    if job.state is JobState.ACTIVE and verb == _VERBS[Action.TALK]:
        raise OwlError(message, remedy=remedies.stop_job(job.id))
    raise OwlError(message)


def _talk_obstacle(action: Action, job: Job, world: "World") -> OwlError | None:
    if action in _BARRED_BY_TALK and world.mode.talk_in(job.id):
        message = f"You have the conversation of #{job.id} open in a terminal. Close that first."
        return OwlError(message, code=ReasonCode.TALKING)
    if action is Action.TALK and not job.has_conversation:
        return OwlError(f"#{job.id} has no conversation. A Run of Claude Code or Codex makes one.")
    return None


def _obstacle(action: Action, job: Job, world: "World") -> OwlError | None:
    """What stands in the way of an action that the Job's state allows."""
    match action:
        case Action.CHECK if job.workspace is None:
            return OwlError(f"#{job.id} never had a branch, so there is nothing to check.")
        case (
            Action.CHECK
            | Action.REVIEW
            | Action.ACCEPT
            | Action.MERGE
            | Action.PULL_REQUEST
            | Action.TALK
        ) if _is_being_checked(job, world):
            message = f"Owl is checking #{job.id}. Wait for the result, or stop the check."
            return OwlError(message, remedy=remedies.stop_job(job.id))
        case Action.REVIEW:
            return _obstacle_to_reviewing(job, world)
        case Action.START if job.state is JobState.ACTIVE:
            return _obstacle_to_taking_over(job, world)
        case Action.REORDER if job.manual:
            return OwlError(f"#{job.id} has no position in the queue: it is in the Backlog.")
        case Action.MERGE | Action.PULL_REQUEST if job.workspace is None:
            return OwlError(f"#{job.id} never had a branch, so there is nothing to merge or push.")
        case Action.PULL_REQUEST if not (job.changes and job.changes.files):
            return OwlError(f"#{job.id} has no changes to offer. Accept it without a pull request.")
        case Action.FREE if not (job.workspace and job.workspace.stays):
            return OwlError(f"#{job.id} has no worktree that waits to be removed.")
        case Action.RESTORE | Action.REOPEN:
            return _obstacle_to_restoring(job, world)
    return None


def _is_being_checked(job: Job, world: "World") -> bool:
    """The user's check may be changing the commit that they reviewed."""
    inspection = world.inspection_of(job.id)
    return inspection is not None and not (inspection.is_automatic or is_review(inspection))


def _obstacle_to_taking_over(job: Job, world: "World") -> OwlError | None:
    run = world.run_of(job.id)
    if run is None or run.stopping:
        return OwlError(f"The Run of #{job.id} is ending. Start the Job once it has.")
    if run.launch is Launch.USER and not run.freeze:
        return OwlError(f"#{job.id} is running already.")
    return None


def _obstacle_to_reviewing(job: Job, world: "World") -> OwlError | None:
    if (project := world.projects[job.project_id]).reviewer_id is None:
        remedy = remedies.edit_project(project.name, "reviewer", "--reviewer", "ACCOUNT")
        return OwlError(f"{project.name} has no reviewer.", remedy=remedy)
    if not (job.changes and job.changes.files):
        return OwlError(f"#{job.id} has no changes, so there is nothing to review.")
    return None


def _obstacle_to_restoring(job: Job, world: "World") -> OwlError | None:
    if job.state is JobState.DONE and job.workspace is None:
        return OwlError(f"#{job.id} never had a branch, so there is nothing to review.")
    if world.run_of(job.id):
        return OwlError(f"The last Run of #{job.id} is still ending. Try again shortly.")
    if world.inspection_of(job.id):
        return OwlError(f"The check of #{job.id} is still ending. Try again shortly.")
    if job.expired:
        kept = describe_duration(KEEP_DROPPED_SECONDS)
        if job.state is JobState.DONE:
            gone = "Owl has forgotten where its work began"
            return OwlError(f"#{job.id} was accepted over {kept} ago, and {gone}. Add a new Job.")
        return OwlError(
            f"#{job.id} was dropped over {kept} ago, and its work is gone. Add it again."
        )
    owners = (
        ("Project", world.projects[job.project_id], remedies.ADD_PROJECT),
        ("Account", world.accounts[job.account_id], remedies.ADD_ACCOUNT),
    )
    for kind, owner, remedy in owners:
        if owner.removed:
            message = f"The {kind} of #{job.id}, {owner.name}, was removed. Add that back first."
            return OwlError(message, remedy=remedy)
    return None
