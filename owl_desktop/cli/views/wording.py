"""Jobs and Runs in a few words, the same in every command."""

import time
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from owl_desktop.cli.terminal.hints import Hint, hint, owl_command
from owl_desktop.cli.terminal.output import Styled
from owl_desktop.control.jobs import InspectionView, JobView, RunView
from owl_desktop.core.actions import Action
from owl_desktop.core.evidence.verdict import Verdict, gist_of
from owl_desktop.core.inspections.wording import with_step
from owl_desktop.core.jobs import STATE_WORDS, JobCause, JobState
from owl_desktop.core.projects import Delivery
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Outcome, Phase
from owl_desktop.core.text import counted, joined, name_ports
from owl_desktop.core.units import describe_duration, describe_time

if TYPE_CHECKING:
    from owl_desktop.control.app import ShiftView

# Green is for a verdict or evidence. Reaching review does not earn it.
_COLOURS = {
    JobState.ACTIVE: "cyan",
    JobState.BLOCKED: "red",
    JobState.EXHAUSTED: "yellow",
    Outcome.FAILED: "red",
    Outcome.INTERRUPTED: "yellow",
}
_PHASES = {
    Phase.PREPARING: "preparing the worktree",
    Phase.SETUP: "running the setup",
    Phase.AGENT: "the Agent is working",
    Phase.CHECKPOINT: "saving the work",
    Phase.CHECKS: "running the checks",
}


def coloured(value: JobState | Outcome) -> Styled:
    return Styled(value.value, _COLOURS.get(value))


def when(moment: datetime) -> str:
    return describe_time(moment.timestamp(), time.time(), moment.tzinfo or UTC)


def named(job: JobView) -> str:
    return f"#{job.id}, “{job.title}”"


def shift_span(shift: "ShiftView") -> str:
    sooner = " or an empty queue" if shift.until_empty else ""
    return f"Shift on {shift.account or 'every Account'} until {when(shift.until)}{sooner}"


def run_progress(run: RunView) -> str:
    doing = "frozen" if run.frozen else _PHASES[run.phase or Phase.PREPARING]
    focus = f" Focus put it ahead of #{run.ahead_of}." if run.ahead_of else ""
    ports = f" It holds {name_ports(run.ports)}." if run.ports else ""
    worked = describe_duration(run.worked_seconds)
    return f"Run {run.number}: {doing}, {worked} so far.{ports}{focus}"


def inspection_progress(inspection: InspectionView) -> str:
    noun = "check" if inspection.account is None else "reading"
    if inspection.waiting:
        return f"Your {noun} is next. {inspection.reason.text if inspection.reason else ''}".strip()
    doing = f"{inspection.account} is reading it" if inspection.account else "Owl is checking it"
    doing = f"Owl's {noun} of it is frozen" if inspection.frozen else doing
    said = f"{doing}, {describe_duration(inspection.worked_seconds)} so far."
    return said if inspection.frozen else with_step(said, inspection.command)


def work(job: JobView) -> str:
    """The size of a Job's work, and the labels that its evidence does not cover."""
    size = ""
    if (changes := job.changes) and changes.files:
        size = f"{counted(changes.files, 'file')} +{changes.added} −{changes.removed}"
    return joined(size, *job.other_labels)


def beside_evidence(job: JobView) -> str:
    """`standing`, for where the evidence is shown too."""
    return work(job) if job.state is JobState.REVIEW and not job.inspection else standing(job)


def standing(job: JobView) -> str:
    """Why a Job is where it is."""
    if job.run:
        return run_progress(job.run)
    if job.inspection:
        return inspection_progress(job.inspection)
    if job.reason and job.cause is JobCause.SENT_BACK:
        return f"Passed its checks, and was sent back by its reviewer. {job.reason.text}"
    if job.reason:
        return job.reason.text
    if job.state is JobState.PENDING:
        return "Starting now"
    if job.state is JobState.REVIEW:
        return joined(*gist_of(job.evidence), work(job))
    from owl_desktop.core.sentences import first_sentence  # its patterns would slow every command

    if job.state is JobState.EXHAUSTED:
        return f"Used its {counted(job.ttl_granted, 'Run')}. {first_sentence(job.detail)}".strip()
    return "" if job.state is JobState.CANCELLED else first_sentence(job.detail)


def place(job: JobView) -> str:
    if job.position:
        return f"at position {job.position}"
    return "in the Backlog" if job.state is JobState.PENDING else STATE_WORDS[job.state]


def remedy_of(job: JobView) -> Remedy | None:
    """For what `standing` says."""
    if job.reason:
        return job.reason.remedy
    return job.run.remedy if job.run else None


def next_step(job: JobView, lead: str = "") -> Hint | None:
    """The commands that decide on a Job, if it needs a decision."""
    if job.cause is JobCause.SENT_BACK and job.state is JobState.PENDING:
        return hint("To have it in review as it is, run", "stop", job.id)
    action, steps = _decision(job)
    if action not in job.actions:
        return None
    return Hint(lead, tuple(owl_command("jobs", verb, job.id, *flags) for verb, *flags in steps))


def _decision(job: JobView) -> tuple[Action | None, tuple[tuple[str, ...], ...]]:
    match job.state:
        case JobState.REVIEW if job.verdict is Verdict.FAILED:
            return Action.RETRY, (("show",), ("retry",))
        case JobState.REVIEW if job.has_changes:
            flags = () if job.delivery is Delivery.KEEP else (f"--{job.delivery}",)
            return Action.ACCEPT, (("diff",), ("accept", *flags))
        case JobState.REVIEW:
            return Action.ACCEPT, (("show",), ("accept",))
        case JobState.BLOCKED if job.cause is JobCause.PARENT_DROPPED:
            return Action.RETRY, (("retry",),)
        case JobState.BLOCKED:
            return Action.RETRY, (("retry", "--note", "TEXT"),)
        case JobState.EXHAUSTED:
            return Action.EXTEND, (("extend",),)
        case JobState.DONE:
            return Action.FREE, (("free",),)
    return None, ()
