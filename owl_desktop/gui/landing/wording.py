"""Says what a landing did, and what a rehearsal found."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from owl_desktop.control.jobs import JobDetail
from owl_desktop.control.landing import Landing, Rehearsals
from owl_desktop.core.evidence.verdict import Verdict
from owl_desktop.core.landing.lapsing import CLASHES
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import as_sentence, counted, first_line, name_jobs
from owl_desktop.gui.theme import Tone

_NOTHING = "Nothing was merged."


class Entry(NamedTuple):
    job_id: int
    title: str
    text: str
    tone: Tone
    remedy: Remedy | None = None
    url: str | None = None


class Result(NamedTuple):
    heading: str
    entries: list[Entry]  # only what the user should read, the worst first
    merged: tuple[int, ...] = ()  # the Jobs that Undo would take off


def of_landing(landing: Landing, chosen: Collection[int]) -> Result:
    """A chosen Job may have stopped being ready just before the landing."""
    refused = [*landing.refused, *(job for job in landing.left if job.id in chosen)]
    warned = [job for job in landing.landed if job.warning]
    ids = tuple(job.id for job in landing.landed)
    bases = " and ".join(dict.fromkeys(move.base for move in landing.moves))
    said = [f"Merged {name_jobs(ids)}{f' into {bases}' * bool(bases)}." if ids else _NOTHING]
    if warned:
        said.append(f"There is a warning on {name_jobs([job.id for job in warned])}.")
    if refused and ids:
        said.append(f"Not merged: {name_jobs([job.id for job in refused])}.")
    entries = [Entry(job.id, job.title, job.text, Tone.DANGER, job.remedy) for job in refused]
    entries += [Entry(job.id, job.title, job.warning, Tone.WARNING) for job in warned]
    return Result(" ".join(said), entries, ids if landing.moves else ())


def of_deliveries(done: Sequence[JobDetail], refusal: Entry | None = None) -> Result:
    said = [f"Accepted {name_jobs([job.id for job in done])}."] if done else []
    entries = [Entry(job.id, job.title, job.detail, Tone.MUTED, url=job.url) for job in done]
    if refusal:
        said.append(f"Owl stopped at #{refusal.job_id}.")
        entries.insert(0, refusal)
    return Result(" ".join(said), entries)


def rehearsed(rehearsals: Rehearsals) -> str:
    for each in rehearsals.inspections:
        if each.outcome is not Outcome.SUCCEEDED:
            return f"The rehearsal did not finish. {as_sentence(first_line(each.detail))}"
    if not (jobs := rehearsals.jobs):
        return "No Job with changes is in review, so there is nothing to rehearse."
    ready = sum(job.verdict is Verdict.READY for job in jobs)
    said = f"Rehearsed {counted(len(jobs), 'Job')}: {ready:,} ready to merge"
    if ids := [job.id for job in jobs if any(each.code in CLASHES for each in job.evidence)]:
        return f"{said}. {name_jobs(ids)} {'clashes' if len(ids) == 1 else 'clash'}."
    return f"{said}."
