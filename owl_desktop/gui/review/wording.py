"""A Job's and a Run's facts, in the few words that the review has room for."""

from owl_desktop.control.jobs import JobView, RunView
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.evidence.verdict import Level, Verdict, gist_of
from owl_desktop.core.evidence.wording import in_brief
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import counted, joined, name_jobs
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.theme import Tone

OUTCOME_TONES = {
    None: Tone.ACCENT,
    Outcome.SUCCEEDED: Tone.TEXT,
    Outcome.FAILED: Tone.DANGER,
    Outcome.INTERRUPTED: Tone.WARNING,
}
_WITH_OTHERS = {
    Code.CONFLICTS: "conflicts with",
    Code.FAILS_TOGETHER: "fails with",
    Code.CLASHED_BEFORE: "clashed with",
    Code.WAITS_FOR_JOB: "waits for",
}


def news(job: JobView, rehearsal: Finding | None) -> list[str]:
    """For a row: the evidence that is not good, and how the rehearsal went."""
    code = rehearsal.code if rehearsal else None
    own = gist_of([e for e in job.evidence if e.level is not Level.GOOD and e.code is not code])
    if rehearsal is None:
        return own
    if words := _WITH_OTHERS.get(rehearsal.code):
        return [f"{words} {name_jobs(rehearsal.jobs) or job.base}", *own]
    said = in_brief(rehearsal.code)
    if job.verdict is Verdict.READY:
        return [said, *own]
    return own if rehearsal.code is Code.PASSES_TOGETHER else [*own, said]


def size_of_changes(job: JobView) -> str:
    changes = job.changes
    if changes is None or not changes.files:
        return ""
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


def has_evidence(job: JobView, code: Code) -> bool:
    return any(each.code is code for each in job.evidence)
