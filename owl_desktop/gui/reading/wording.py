"""A Job's and a Run's facts, in the few words that the screen has room for."""

from owl_desktop.control.jobs import JobView, RunView
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.runs import Cause, Outcome
from owl_desktop.core.text import counted, joined
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.theme import Tone

OUTCOME_TONES = {
    None: Tone.ACCENT,
    Outcome.SUCCEEDED: Tone.TEXT,
    Outcome.FAILED: Tone.DANGER,
    Outcome.INTERRUPTED: Tone.WARNING,
}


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
    if run.cause is Cause.ASKED:
        return joined(f"Run {run.number}", "asked a question")
    return joined(f"Run {run.number}", run.outcome or ("frozen" if run.frozen else "working"))


def has_evidence(job: JobView, code: Code) -> bool:
    return any(each.code is code for each in job.evidence)
