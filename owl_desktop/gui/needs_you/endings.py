"""What a stuck Job's Runs came to, in words."""

from collections import Counter
from collections.abc import Iterable

from owl_desktop.control.jobs import InspectionView, JobDetail, RunView
from owl_desktop.core.jobs import JobCause, JobState
from owl_desktop.core.runs import Cause, Outcome
from owl_desktop.core.sentences import first_sentence
from owl_desktop.core.text import as_sentence, counted, first_line, printable
from owl_desktop.core.units import describe_duration
from owl_desktop.core.work import StepResult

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
    Cause.STALL: "Went silent",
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


def question_of(job: JobDetail) -> str:
    """As Markdown. It is empty unless the Job waits for an answer."""
    run = _last_run_if_to_blame(job) if job.state is JobState.BLOCKED else None
    return (run.question.strip() or job.detail) if run and run.cause is Cause.ASKED else ""


def in_a_sentence(job: JobDetail) -> str:
    said = as_sentence(first_sentence(job.detail))
    if job.state is JobState.EXHAUSTED:
        return f"It ran out of attempts. The last one: {said}"
    return said


def in_full(job: JobDetail) -> str:
    parts = _attempts(job) if job.state is JobState.EXHAUSTED else _obstacle(job)
    return printable("\n\n".join(parts)[:_LONGEST_EXPLANATION])


def _attempts(job: JobDetail) -> list[str]:
    """The last Run in full, and then a line for each earlier one."""
    ended = [run for run in job.runs[::-1][:_MOST_RUNS_TOLD] if run.outcome]
    if not ended:
        return [job.detail]
    last, *earlier = ended
    return [
        _told(last, last.detail[:_LONGEST_OUTPUT]),
        *_failed_outputs(last.checks),
        *(_told(run, first_line(run.detail)) for run in earlier),
    ]


def _told(run: RunView, detail: str) -> str:
    assert run.outcome
    worked = describe_duration(run.worked_seconds)
    return f"Run {run.number} {_ENDED[run.outcome]} after {worked}: {detail}"


def _obstacle(job: JobDetail) -> list[str]:
    if _last_run_if_to_blame(job) is None and job.cause is not JobCause.INSPECTED:
        return [job.detail]
    return [job.detail, *_failed_outputs(job.checks)]


def _failed_outputs(checks: Iterable[StepResult]) -> list[str]:
    return [
        f"$ {check.command}\n{check.output[-_LONGEST_OUTPUT:].rstrip()}"
        for check in checks
        if not check.passed
    ]
