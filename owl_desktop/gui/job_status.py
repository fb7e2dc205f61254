"""A Job's state in a pill and a line."""

from typing import NamedTuple

from owl_desktop.control.jobs import InspectionView, JobView, ReasonView, RunView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.evidence.verdict import Verdict, gist_of
from owl_desktop.core.inspections.wording import with_step
from owl_desktop.core.jobs import MERGED_CAUSES, JobCause, JobState
from owl_desktop.core.reasons import CAPS, ReasonCode
from owl_desktop.core.remedy import Remedy, RemedyCode
from owl_desktop.core.runs import Launch, Phase
from owl_desktop.core.sentences import first_sentence
from owl_desktop.core.text import counted, first_line, joined, name_ports
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.pills import Badge
from owl_desktop.gui.widgets.tables.cells import Cell
from owl_desktop.gui.wording import when

_STATES = {
    JobState.PENDING: Badge("Starting", Tone.ACCENT),
    JobState.ACTIVE: Badge("Working", Tone.ACCENT),
    JobState.REVIEW: Badge("In review", Tone.ACCENT),
    JobState.BLOCKED: Badge("Blocked", Tone.WARNING),
    JobState.EXHAUSTED: Badge("Out of attempts", Tone.WARNING),
    JobState.DONE: Badge("Done"),
    JobState.CANCELLED: Badge("Dropped"),
}
_ACCEPTED = {
    **dict.fromkeys(MERGED_CAUSES, Badge("Merged", Tone.ACCENT)),
    JobCause.PULL_REQUEST: Badge("Pushed"),
    JobCause.KEPT: Badge("Branch kept"),
}
_PHASES = {
    Phase.PREPARING: "Preparing",
    Phase.SETUP: "Setting up",
    Phase.AGENT: "Working",
    Phase.CHECKPOINT: "Saving",
    Phase.CHECKS: "Checking",
}
_REASONS = {
    ReasonCode.TALKING: Badge("With you"),
    ReasonCode.PROJECT_MISSING: Badge("Project missing", Tone.DANGER),
    ReasonCode.PROJECT_HELD: Badge("Project on hold", Tone.DANGER),
    ReasonCode.AGENT_MISSING: Badge("Agent missing", Tone.DANGER),
    ReasonCode.INCOMPATIBLE: Badge("Wrong version", Tone.DANGER),
    ReasonCode.SIGN_IN: Badge("Needs a sign-in", Tone.DANGER),
    ReasonCode.NEEDS_CEILING: Badge("Needs a ceiling", Tone.DANGER),
    ReasonCode.MODEL_LIMIT: Badge("Model limit", Tone.WARNING),
    ReasonCode.CEILING: Badge("Usage ceiling", Tone.WARNING),
    ReasonCode.ACCOUNT_HELD: Badge("Account on hold", Tone.WARNING),
    ReasonCode.REVIEW_LIMIT: Badge("Review is full", Tone.WARNING),
    ReasonCode.LOW_DISK: Badge("Low disk", Tone.DANGER),
    ReasonCode.PAUSED: Badge("Paused"),
    ReasonCode.IDLE_UNKNOWN: Badge("Needs a Shift", Tone.WARNING),
    ReasonCode.MACHINE_IN_USE: Badge("Queued"),
    ReasonCode.ON_BATTERY: Badge("On battery", Tone.WARNING),
    **dict.fromkeys(CAPS, Badge("In line")),
}


class Look(NamedTuple):
    badge: Badge
    icon: str


VERDICTS = {
    Verdict.READY: Look(Badge("Ready", Tone.GOOD), "passed"),
    Verdict.CAUTION: Look(Badge("Caution", Tone.WARNING), "warning"),
    Verdict.FAILED: Look(Badge("Failed", Tone.DANGER), "failed"),
}


class Status(NamedTuple):
    badge: Badge
    text: str


def status_of(job: JobView, snapshot: Snapshot) -> Status:
    if job.state is JobState.ACTIVE and job.run:
        return _of_run(job, job.run)
    if job.inspection:
        return inspection_status(job.inspection)
    if job.talking and not job.reason:
        return Status(_REASONS[ReasonCode.TALKING], "You have its conversation open in a terminal")
    if job.reason and job.reason.code is ReasonCode.MANUAL:
        added = when(job.added_at, snapshot)
        return Status(Badge("Manual"), first_line(job.detail) or f"Added {added}")
    if job.reason:
        return Status(_reason_badge(job, job.reason, snapshot), job.reason.text)
    badge = _STATES[job.state]
    if job.state is JobState.DONE and job.has_changes and job.cause:
        badge = _ACCEPTED.get(job.cause, badge)
    return Status(badge, first_sentence(job.detail))


def inspection_status(inspection: InspectionView) -> Status:
    if inspection.account:
        return _of_agent(inspection)
    if inspection.waiting:
        reason = inspection.reason
        return Status(Badge("Check in line"), reason.text if reason else "Your check is next")
    if inspection.frozen:
        return Status(Badge("Check frozen", Tone.ACCENT), "Owl carries on when you are away")
    is_yours = inspection.launch is Launch.USER
    text = "Owl is running the checks again" if is_yours else "Owl is trying it on the newer base"
    text = with_step(f"{text}.", inspection.command) if inspection.command else text
    return Status(Badge("Checking", Tone.ACCENT), text)


def _of_agent(inspection: InspectionView) -> Status:
    if inspection.waiting:
        text = inspection.reason.text if inspection.reason else f"{inspection.account} is next"
        return Status(Badge("Reading in line"), text)
    if inspection.frozen:
        return Status(Badge("Reading frozen", Tone.ACCENT), "Owl carries on when you are away")
    return Status(
        Badge("Being read", Tone.ACCENT), f"An Agent of {inspection.account} is reading it"
    )


def _of_run(job: JobView, run: RunView) -> Status:
    name = "Frozen" if run.frozen else _PHASES[run.phase or Phase.AGENT]
    text = f"Run {run.number} has worked {describe_duration(run.worked_seconds)}"
    if run.ports:
        text = f"Holds {name_ports(run.ports)}. {text}"
    if job.changes and job.changes.commits:
        text += f", after {counted(job.changes.commits, 'commit')}"
    if run.ahead_of is not None:
        text += f"; Focus put it ahead of #{run.ahead_of}"
    return Status(Badge(name, Tone.ACCENT), text)


def _reason_badge(job: JobView, reason: ReasonView, snapshot: Snapshot) -> Badge:
    if job.id in snapshot.plan.awaiting_probe:
        return _STATES[JobState.PENDING]
    if reason.code is ReasonCode.BACKOFF and reason.until:
        gates, waiting = snapshot.plan.gates, snapshot.world.jobs.get(job.id)
        if not (waiting and gates.obstacle(waiting, beyond=gates.reason(waiting))):
            return Badge(f"Retry at {when(reason.until, snapshot)}")
    return _REASONS.get(reason.code, Badge("Waiting"))


def remedy_beside_actions(job: JobView) -> Remedy | None:
    """For why it waits, unless that is to start it, which its actions offer already."""
    remedy = job.reason.remedy if job.reason else None
    return None if remedy and remedy.code is RemedyCode.START_JOB else remedy


def title_cell(job: JobView, *facts: str | None) -> Cell:
    """The title, over the id and whichever of `facts` there are."""
    return Cell(job.title, joined(f"#{job.id}", *facts), bold=True)


def status_cell(job: JobView, snapshot: Snapshot) -> Cell:
    status = status_of(job, snapshot)
    return Cell(badges=(status.badge,), sub=status.text)


def verdict_badges(job: JobView) -> tuple[Badge, ...]:
    if job.inspection and not job.inspection.account:  # the verdict is about to be replaced
        return (inspection_status(job.inspection).badge,)
    return (VERDICTS[job.verdict].badge,) if job.verdict else ()


def verdict_cell(job: JobView) -> Cell:
    tip = "\n".join(each.text for each in job.evidence)
    return Cell(badges=verdict_badges(job), sub=joined(*gist_of(job.evidence)), tip=tip)


def work_so_far(job: JobView) -> str:
    cell = changes_cell(job)
    return ", ".join(filter(None, (cell.text, cell.sub)))


def changes_cell(job: JobView) -> Cell:
    changes = job.changes
    if changes is None or not changes.files:
        return Cell(sub="No changes")
    return Cell(counted(changes.commits, "commit"), f"+{changes.added:,} −{changes.removed:,}")
