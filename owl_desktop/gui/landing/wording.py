"""Says what a landing will do or did, and what a rehearsal found."""

from collections.abc import Iterator
from typing import NamedTuple

from owl_desktop.control.landing import BaseMove, LandedJob, Landing, LeftJob, Rehearsals
from owl_desktop.core.evidence.verdict import Verdict
from owl_desktop.core.landing.lapsing import CLASHES
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import as_sentence, counted, first_line, name_jobs
from owl_desktop.gui.theme import Tone

_STYLES = {
    MergeStyle.MERGE: "merged into",
    MergeStyle.SQUASH: "squashed onto",
    MergeStyle.REBASE: "rebased onto",
}


class Entry(NamedTuple):
    job_id: int
    title: str
    text: str
    tone: Tone
    remedy: Remedy | None = None


class Section(NamedTuple):
    heading: str
    note: str
    entries: list[Entry]


def sections(landing: Landing) -> Iterator[Section]:
    """What needs the user comes first once it has happened."""
    refused = [_left(job, Tone.DANGER) for job in landing.refused]
    if refused and not landing.dry_run:
        yield Section("Did not land", "", refused)
    landed = {job.id: job for job in landing.landed}
    for move in landing.moves:
        done = f"{'to be ' if landing.dry_run else ''}{_STYLES[move.style]} {move.base}"
        heading = f"{move.project}: {done}{', in this order' if len(move.jobs) > 1 else ''}"
        entries = [_landed(landed.pop(job_id)) for job_id in move.jobs]
        yield Section(heading, _about_checks(move) if landing.dry_run else "", entries)
    if landed:
        entries = [Entry(job.id, job.title, job.text, Tone.GOOD) for job in landed.values()]
        yield Section("Accepted, with nothing to merge", "", entries)
    if refused and landing.dry_run:
        yield Section("Cannot land", "", refused)
    if landing.left and landing.dry_run:
        yield Section("Left in review", "", [_left(job, Tone.MUTED) for job in landing.left])


def needs_reading(landing: Landing) -> bool:
    return bool(landing.refused) or any(job.warning for job in landing.landed)


def outcome(landing: Landing) -> str:
    bases = " and ".join(dict.fromkeys(move.base for move in landing.moves))
    landed = name_jobs([job.id for job in landing.landed])
    said = [f"Landed {landed}{f' on {bases}' if bases else ''}." if landed else "Nothing landed."]
    if warned := [job.id for job in landing.landed if job.warning]:
        said.append(f"There is a warning on {name_jobs(warned)}.")
    if landing.refused and landed:
        said.append(f"{name_jobs([job.id for job in landing.refused])} did not land.")
    return " ".join(said)


def rehearsed(rehearsals: Rehearsals) -> str:
    for each in rehearsals.inspections:
        if each.outcome is not Outcome.SUCCEEDED:
            return f"The rehearsal did not finish. {as_sentence(first_line(each.detail))}"
    if not (jobs := rehearsals.jobs):
        return "No Job with changes is in review, so there is nothing to rehearse."
    ready = sum(job.verdict is Verdict.READY for job in jobs)
    said = f"Rehearsed {counted(len(jobs), 'Job')}: {ready:,} ready to land"
    if ids := [job.id for job in jobs if any(each.code in CLASHES for each in job.evidence)]:
        return f"{said}. {name_jobs(ids)} {'clashes' if len(ids) == 1 else 'clash'}."
    return f"{said}."


def _about_checks(move: BaseMove) -> str:
    if move.needs_check:
        return f"Owl first runs the checks on the result, and moves {move.base} only then."
    return "No more checks are needed, so it lands at once."


def _landed(job: LandedJob) -> Entry:
    return Entry(job.id, job.title, job.warning, Tone.WARNING if job.warning else Tone.GOOD)


def _left(job: LeftJob, tone: Tone) -> Entry:
    return Entry(job.id, job.title, job.text, tone, job.remedy)
