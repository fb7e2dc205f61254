"""A Job's and a Run's facts, in the few words that the review has room for."""

from owl_desktop.control.jobs import JobDetail, JobView, RunView
from owl_desktop.core.labels import LabelCode, Level
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import counted, first_line, joined
from owl_desktop.core.units import describe_duration
from owl_desktop.core.work import StepResult
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.pills import Badge

OUTCOME_TONES = {
    None: Tone.ACCENT,
    Outcome.SUCCEEDED: Tone.GOOD,
    Outcome.FAILED: Tone.DANGER,
    Outcome.INTERRUPTED: Tone.WARNING,
}
_MOST_CHECK_PILLS = 4
_LONGEST_CHECK_NAME = 28


def size_of_changes(job: JobView) -> str:
    changes = job.changes
    if changes is None or not changes.files:
        return "answer, no changes"
    return f"+{changes.added:,} −{changes.removed:,}"


def cost(*runs: RunView) -> str:
    percent, usd = sum(run.five_hour_percent for run in runs), sum(run.usd for run in runs)
    return joined(
        runs and describe_duration(sum(run.worked_seconds for run in runs)),
        round(percent) and f"{percent:.0f}% of five hours",
        usd and f"${usd:.2f}",
    )


def job_facts(job: JobView, runs: tuple[RunView, ...]) -> str:
    return joined(
        f"#{job.id}", job.project, runs and counted(len(runs), "Run"), cost(*runs), job.branch
    )


def run_title(run: RunView) -> str:
    return joined(f"Run {run.number}", run.outcome or ("frozen" if run.frozen else "working"))


def latest_checks(job: JobDetail) -> tuple[StepResult, ...]:
    """Only the last Run's: an earlier one checked another commit."""
    return job.runs[-1].checks if job.runs else ()


def check_badges(checks: tuple[StepResult, ...]) -> list[Badge]:
    """Failures come first. Many checks become a count."""
    failed = [_check_badge(check) for check in checks if not check.passed]
    passed = [_check_badge(check) for check in checks if check.passed]
    if len(failed) > _MOST_CHECK_PILLS:
        failed = [Badge(f"{len(failed)} checks failed", Tone.DANGER)]
    if len(passed) > 1 and len(checks) > _MOST_CHECK_PILLS:
        passed = [Badge(f"{len(passed)} checks passed", Tone.GOOD)]
    return failed + passed


def _check_badge(check: StepResult) -> Badge:
    name = first_line(check.command, _LONGEST_CHECK_NAME)
    return (
        Badge(f"{name} passed", Tone.GOOD) if check.passed else Badge(f"{name} failed", Tone.DANGER)
    )


def warnings(job: JobView) -> list[str]:
    """Owl's labels that call for a closer look."""
    return [label.text for label in job.coded_labels if label.level is Level.CAUTION]


def has_label(job: JobView, code: LabelCode) -> bool:
    return any(label.code is code for label in job.coded_labels)
