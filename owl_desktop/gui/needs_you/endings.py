"""What a stuck Job's Runs came to, in words."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from owl_desktop.control.jobs import InspectionView, JobDetail, RunView
from owl_desktop.core.evidence.excerpts import excerpt_of
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.wording import describe
from owl_desktop.core.jobs import Job, JobCause, JobState
from owl_desktop.core.runs import Cause, Outcome
from owl_desktop.core.sentences import first_sentence
from owl_desktop.core.text import as_sentence, counted, first_line
from owl_desktop.core.units import describe_duration
from owl_desktop.core.work import StepResult
from owl_desktop.gui.widgets.reading import Passage, Style

_LONGEST_DETAIL = 3000
_LONGEST_LAST_LINE = 160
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


def trouble_key(job: Job) -> Hashable:
    """Changes whenever what is said of a stuck Job may have to."""
    return job.id, job.changed_at, job.detail, job.findings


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
        checks = (each for each in reversed(job.inspections) if not each.account)
        failed = (each for each in checks if each.outcome is Outcome.FAILED)
        last = next(failed, None)
    return _OBSTACLES.get(last.cause, "Blocked") if last and last.cause else "Blocked"


def question_of(job: JobDetail) -> str:
    """As Markdown. It is empty unless the Job waits for an answer."""
    run = _last_run_if_to_blame(job) if job.state is JobState.BLOCKED else None
    return (run.question.strip() or job.detail) if run and run.cause is Cause.ASKED else ""


def in_a_sentence(job: JobDetail) -> str:
    said = as_sentence(_failed_check(job) or first_sentence(job.detail))
    if job.state is JobState.EXHAUSTED:
        return f"It ran out of attempts. The last one: {said}"
    return said


def _failed_check(job: JobDetail) -> str:
    """The failing tests or the last line printed, which tell more than the check's command."""
    is_inspected = job.cause is JobCause.INSPECTED and job.inspections
    ended = job.inspections[-1] if is_inspected else _last_run_if_to_blame(job)
    if ended is None or ended.cause is not Cause.CHECK_FAILED:
        return ""
    if named := [each for each in job.findings if each.code is Code.CHECKS_FAILED and each.tests]:
        return describe(named[0], job.base)
    output = next((check.output.strip() for check in job.checks if not check.passed), "")
    last = first_line(output.rpartition("\n")[2].strip("=- "), _LONGEST_LAST_LINE)
    return f"A check failed, and ended with “{last}”" if last else ""


def in_full(job: JobDetail) -> list[Passage]:
    return _attempts(job) if job.state is JobState.EXHAUSTED else _obstacle(job)


def _attempts(job: JobDetail) -> list[Passage]:
    """The last Run in full, and then a line for each earlier one."""
    ended = [run for run in job.runs[::-1][:_MOST_RUNS_TOLD] if run.outcome]
    if not ended:
        return [_prose(job.detail)]
    last, *earlier = ended
    return [
        _prose(_told(last, last.detail)),
        *_failed_outputs(last.checks),
        *(_prose(_told(run, first_line(run.detail))) for run in earlier),
    ]


def _told(run: RunView, detail: str) -> str:
    assert run.outcome
    worked = describe_duration(run.worked_seconds)
    return f"Run {run.number} {_ENDED[run.outcome]} after {worked}: {detail}"


def _obstacle(job: JobDetail) -> list[Passage]:
    if _last_run_if_to_blame(job) is None and job.cause is not JobCause.INSPECTED:
        return [_prose(job.detail)]
    return [_prose(job.detail), *_failed_outputs(job.checks)]


def _prose(text: str) -> Passage:
    return Passage(Style.PROSE, text[:_LONGEST_DETAIL])


def _failed_outputs(checks: Iterable[StepResult]) -> Iterator[Passage]:
    for check in checks:
        if not check.passed:
            yield Passage(Style.COMMAND, check.command, mark="$")
            yield Passage(Style.OUTPUT, "\n".join(excerpt_of(check.output)), mark=" ")
