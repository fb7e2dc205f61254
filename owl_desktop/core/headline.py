"""What Owl is doing, and why not more, in a sentence."""

from enum import StrEnum
from typing import NamedTuple

from owl_desktop.core import remedies
from owl_desktop.core.inspections.due import due_inspections
from owl_desktop.core.inspections.records import (
    AskReviewer,
    CheckBase,
    CheckLanding,
    Inspection,
    Rehearse,
    is_rehearsal,
    is_review,
)
from owl_desktop.core.inspections.wording import with_step
from owl_desktop.core.plan import Plan
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Cause, Execution, Freeze, Launch, Run
from owl_desktop.core.text import as_sentence, counted, name_jobs
from owl_desktop.core.units import describe_duration, describe_time

_DUE_NAMED = 5
_OWN_REASONS = (
    ReasonCode.TALKING,
    ReasonCode.WAITS_FOR_JOB,
    ReasonCode.BACKOFF,
    ReasonCode.MODEL_LIMIT,
)


class Activity(StrEnum):
    WAITING = "waiting"
    WORKING = "working"
    FROZEN = "frozen"
    PAUSED = "paused"


class Headline(NamedTuple):
    activity: Activity
    text: str


def headline(plan: Plan) -> Headline:
    world = plan.world
    freezes = [run.freeze for run in world.executions if run.freeze]
    if world.mode.paused:
        frozen = f" {_are_frozen(plan)} until {_grace_end(plan, freezes)}." if freezes else ""
        return Headline(Activity.PAUSED, f"Paused: nothing starts until you resume.{frozen}")
    if working := [run for run in world.executions if not run.freeze]:
        return Headline(Activity.WORKING, _working(plan, working))
    if freezes:
        return Headline(Activity.FROZEN, _frozen(plan, freezes))
    return Headline(Activity.WAITING, _waiting(plan))


def headline_remedy(plan: Plan) -> Remedy | None:
    """What would set Owl to work, while it is paused or has Jobs and runs none."""
    if plan.world.mode.paused:
        return remedies.RESUME
    nearest = None if plan.world.executions else plan.nearest_to_starting
    return nearest[1].remedy if nearest else None


def _working(plan: Plan, runs: list[Execution]) -> str:
    world, first = plan.world, runs[0]
    groups: dict[str, list[Execution]] = {
        "Working on": [run for run in runs if isinstance(run, Run)],
        "Checking": [run for run in runs if _is_check(run)],
        "Getting a second opinion on": [run for run in runs if is_review(run)],
        "Rehearsing the Jobs in review for": [run for run in runs if is_rehearsal(run)],
    }
    text = " ".join(f"{verb} {_subjects(plan, each)}." for verb, each in groups.items() if each)
    account_id = first.account_id or world.projects[first.project_id].account_id
    shift = world.shift_for(account_id, plan.now)
    if shift:
        text += f" The Shift ends at {describe_time(shift.until, plan.now, plan.world.zone)}."
    elif all(run.launch is Launch.IDLE for run in runs):
        text += " Everything freezes the moment you are back."
    # The user waits for a merge, and no Job's row says how far its check has got.
    steps = (run.command for run in runs if isinstance(run, Inspection) and run.is_urgent)
    return with_step(text, next(steps, None))


def _is_check(work: Execution) -> bool:
    return not (isinstance(work, Run) or is_rehearsal(work) or is_review(work))


def _subjects(plan: Plan, runs: list[Execution]) -> str:
    if len(runs) == 1 and (job := plan.world.jobs.get(runs[0].job_id or 0)):
        return f"#{job.id}, “{job.title}”"
    return ", ".join(_subject(plan, run) for run in runs)


def _subject(plan: Plan, run: Execution) -> str:
    if isinstance(run, Inspection) and isinstance(run.goal, CheckLanding):
        return f"{name_jobs(run.goal.jobs)} as merged onto {run.goal.base}"
    if isinstance(run, Inspection) and isinstance(run.goal, CheckBase):
        return f"{run.goal.base} of {plan.world.projects[run.project_id].name}"
    return plan.world.projects[run.project_id].name if run.job_id is None else f"#{run.job_id}"


def _are_frozen(plan: Plan) -> str:
    runs = sum(bool(run.freeze) for run in plan.world.runs)
    others = [run for run in plan.world.other_work if run.freeze]
    names = [counted(runs, "Run")] if runs else []
    for noun, is_one in (("check", _is_check), ("review", is_review), ("rehearsal", is_rehearsal)):
        if subjects := [_subject(plan, run) for run in others if is_one(run)]:
            names.append(f"Owl's {noun}{'s' * (len(subjects) > 1)} of {', '.join(subjects)}")
    return f"{' and '.join(names)} {'is' if runs + len(others) == 1 else 'are'} frozen"


def _grace_end(plan: Plan, freezes: list[Freeze]) -> str:
    end = min(freeze.since for freeze in freezes) + plan.world.settings.grace
    return describe_time(end, plan.now, plan.world.zone)


def _frozen(plan: Plan, freezes: list[Freeze]) -> str:
    idle = f"after {describe_duration(plan.world.settings.idle_after)} idle"
    why, thaws = {
        Cause.POWER_LOST: ("The machine is on battery", "on mains power"),
        Cause.SLEPT: ("The machine slept", idle),
    }.get(freezes[0].cause, ("You are back", idle))
    ends = _grace_end(plan, freezes)
    return f"{why}, so {_are_frozen(plan)}. Work carries on {thaws}, or ends at {ends}."


def _waiting(plan: Plan) -> str:
    queue = plan.world.queue
    if not queue and (due := _due(plan)):
        return f"Nothing is queued. Owl will {due} while you are away."
    if not queue:
        return "Nothing is queued. Add a Job, and Owl will run it while you are away."
    queued = f"{counted(len(queue), 'Job')} queued."
    if (nearest := plan.nearest_to_starting) is None:
        return f"{queued} Starting now."
    job, reason = nearest
    whose = f"#{job.id}: " if reason.code in _OWN_REASONS else ""
    return f"{queued} {whose}{as_sentence(reason.queue_text or reason.text)}"


def _due(plan: Plan) -> str:
    due, projects = due_inspections(plan.world), plan.world.projects
    jobs = [f"#{each.job_id}" for each in due if each.job_id and not each.account_id]
    unread = [f"#{each.job_id}" for each in due if isinstance(each.goal, AskReviewer)]
    names = [projects[each.project_id].name for each in due if isinstance(each.goal, Rehearse)]
    deeds = {"check {} again": jobs, "rehearse the Jobs in review for {}": [*dict.fromkeys(names)]}
    deeds["get a second opinion on {}"] = unread
    return " and ".join(deed.format(_some(each)) for deed, each in deeds.items() if each)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _DUE_NAMED:,} more" if len(names) > _DUE_NAMED else ""
    return ", ".join(names[:_DUE_NAMED]) + more
