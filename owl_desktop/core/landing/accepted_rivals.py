"""Keeps a clash after one of its two Jobs is accepted.

The accepted Job is in no later rehearsal, and its work may not reach the base for days. So the
other Job remembers the clash until a rehearsal has tried it with that work again.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing.lapsing import (
    ANY_CLASH,
    last_clash,
    of_present_work,
    rehearsal_finding,
    stands,
)
from owl_desktop.core.landing.records import Entrant, KeptClash, Rehearsed

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World


def kept_clashes(job: Job) -> tuple[KeptClash, ...]:
    """They end with the Job's next commit."""
    return rehearsed.kept_clashes if (rehearsed := of_present_work(job)) else ()


def after_rival_finished(job: Job, rival: Job) -> Job:
    """For any unfinished Job, when another is accepted or dropped."""
    if not (job.changes and rival.changes):
        return job
    before, entrant = kept_clashes(job), Entrant(rival.id, rival.changes.head)
    kept = [each for each in before if each.rival.job_id != rival.id]
    if rival.state is JobState.DONE:
        # Only the Job that was set aside has the finding, and that may be either of the two.
        if clash := _clash_with(job, rival) or _clash_with(rival, job):
            kept.append(KeptClash(entrant, replace(clash, jobs=(rival.id,))))
        else:
            kept += [each for each in before if each.rival == entrant]
    if tuple(kept) == before:
        return job
    rehearsed = of_present_work(job) or _unrehearsed(job.changes.head)
    return replace(job, rehearsed=replace(rehearsed, kept_clashes=tuple(kept)))


def with_rehearsal(job: Job, rehearsed: Rehearsed) -> Job:
    """A newer result replaces the last, but for the clashes that it says nothing about."""
    is_same_work = job.rehearsed and job.rehearsed.head == rehearsed.head
    before = kept_clashes(job) if is_same_work else ()
    kept = tuple(each for each in before if each.rival.job_id not in rehearsed.rivals_tried)
    return replace(job, rehearsed=replace(rehearsed, kept_clashes=kept))


def only_kept_clashes(job: Job) -> Rehearsed | None:
    """What is left of a Job's rehearsal when it is reopened."""
    if not (job.changes and (kept := kept_clashes(job))):
        return None
    return replace(_unrehearsed(job.changes.head), kept_clashes=kept)


def clash_to_resolve(job: Job) -> Finding | None:
    """What the Agent is told of when the Job is retried."""
    return last_clash(job) or next((each.finding for each in kept_clashes(job)), None)


def kept_findings(job: Job, world: "World") -> Iterator[Finding]:
    """Without those that the rehearsal's own finding tells already."""
    if job.state is not JobState.REVIEW or not (kept := kept_clashes(job)):
        return
    own = rehearsal_finding(job, world)
    told = own.jobs if own and own.code in ANY_CLASH else ()
    for rival, finding in (each for each in kept if each.rival.job_id not in told):
        if rival.job_id not in world.jobs:
            yield replace(finding, code=Code.CLASHES_WITH_ACCEPTED, output="")
        elif stands(rival, world):  # it was reopened
            yield replace(finding, code=Code.CLASHED_BEFORE, output="")


def _clash_with(job: Job, other: Job) -> Finding | None:
    clash = last_clash(job)
    if not (clash and job.rehearsed and other.changes and other.id in clash.jobs):
        return None
    return clash if Entrant(other.id, other.changes.head) in job.rehearsed.after else None


def _unrehearsed(head: str) -> Rehearsed:
    return Rehearsed(head=head, base_tip="", settings="", lineup="")
