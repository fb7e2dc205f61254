"""What a stuck Job's Runs came to, in words."""

from collections import Counter

from owl_desktop.control.jobs import InspectionView, JobDetail, RunView
from owl_desktop.core.jobs import JobCause, JobState
from owl_desktop.core.runs import Cause, Outcome
from owl_desktop.core.text import counted, first_line, printable
from owl_desktop.core.units import describe_duration

_LONGEST_OUTPUT = 3000
_LONGEST_EXPLANATION = 8000  # laying out more could stall the window
_MOST_RUNS_TOLD = 20
_ENDED = {
    Outcome.SUCCEEDED: "succeeded",
    Outcome.FAILED: "failed",
    Outcome.INTERRUPTED: "was interrupted",
}
_OBSTACLES = {
    Cause.ASKED: "Question",
    Cause.DENIED: "Tools denied",
    Cause.CONFLICT: "Conflict",
    Cause.CHECK_FAILED: "Check failed",
    Cause.BASE_FAILS: "Fails on the base too",
    Cause.SETUP_FAILED: "Setup failed",
    Cause.FILLED_DISK: "Filled the disk",
    Cause.TIMEOUT: "Timed out",
    Cause.STALL: "Stalled",
    Cause.AGENT_ERROR: "Agent error",
}


def _last_run_if_to_blame(job: JobDetail) -> RunView | None:
    """A Job can also be blocked from outside, as when the Job that it builds on is dropped."""
    return job.runs[-1] if job.runs and job.cause is JobCause.RUN_ENDED else None


def in_brief(job: JobDetail) -> str:
    if job.state is JobState.EXHAUSTED:
        outcomes = Counter(run.outcome for run in job.runs if run.outcome)
        if len(outcomes) == 1:
            return f"{counted(outcomes.total(), 'Run')} {next(iter(outcomes))}"
        return ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    last: RunView | InspectionView | None = _last_run_if_to_blame(job)
    if job.cause is JobCause.INSPECTED:
        failed = (each for each in reversed(job.inspections) if each.outcome is Outcome.FAILED)
        last = next(failed, None)
    return _OBSTACLES.get(last.cause, "Blocked") if last and last.cause else "Blocked"


def in_full(job: JobDetail) -> str:
    parts = _each_run(job) if job.state is JobState.EXHAUSTED else _obstacle(job)
    return printable("\n\n".join(parts)[:_LONGEST_EXPLANATION])


def _each_run(job: JobDetail) -> list[str]:
    return [
        f"Run {run.number} {_ENDED[run.outcome]} after {describe_duration(run.worked_seconds)}: "
        f"{first_line(run.detail)}"
        for run in job.runs[::-1][:_MOST_RUNS_TOLD]
        if run.outcome
    ]


def _obstacle(job: JobDetail) -> list[str]:
    run = _last_run_if_to_blame(job)
    if run is None and job.cause is not JobCause.INSPECTED:
        return [job.detail]
    outputs = [
        f"$ {check.command}\n{check.output[-_LONGEST_OUTPUT:].rstrip()}"
        for check in job.checks
        if not check.passed
    ]
    return [(run and run.question.strip()) or job.detail, *outputs]
