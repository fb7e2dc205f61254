"""What still holds of a Job's rehearsal."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from owl_desktop.core.digests import digest
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing.records import Entrant, Rehearsed
from owl_desktop.core.projects import Project

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World

CLASHES = frozenset({Code.CONFLICTS, Code.FAILS_TOGETHER})
ANY_CLASH = CLASHES | {Code.CLASHED_BEFORE, Code.CLASHES_WITH_ACCEPTED}  # also from earlier


def settings_of(project: Project) -> str:
    commands = (project.folder, project.setup, project.checks, project.junit)
    return digest(commands, project.copy, sorted(project.env.items()), project.sandbox_checks)


def of_present_work(job: Job) -> Rehearsed | None:
    rehearsed = job.rehearsed
    return rehearsed if rehearsed and job.changes and job.changes.head == rehearsed.head else None


def last_clash(job: Job) -> Finding | None:
    """Whether or not it has lapsed."""
    finding = rehearsed.finding if (rehearsed := of_present_work(job)) else None
    return finding if finding and finding.code in CLASHES else None


def rehearsal_finding(job: Job, world: "World") -> Finding | None:
    """A result lapses when the base, an earlier Job or the Project's checks change."""
    rehearsed = of_present_work(job)
    if not (rehearsed and job.workspace and job.state is JobState.REVIEW):
        return None
    tip = world.base_tips.get((job.project_id, job.workspace.base))
    is_same_base = tip == rehearsed.base_tip
    is_same_checks = rehearsed.settings == settings_of(world.projects[job.project_id])
    if is_same_base and is_same_checks and all(stands(each, world) for each in rehearsed.after):
        return rehearsed.finding
    if not (clash := last_clash(job)):
        return None
    # Only a change to the other Jobs is likely to end it. A base moves when one of them lands.
    # A clash with one that was accepted lives on in `kept_clashes`.
    rivals = [each for each in rehearsed.after if each.job_id in clash.jobs]
    if is_same_base and rivals and not any(stands(each, world) for each in rivals):
        return None
    return replace(clash, code=Code.CLASHED_BEFORE, output="")


def stands(entrant: Entrant, world: "World") -> bool:
    """Whether that Job is in review, with the same work."""
    job = world.jobs.get(entrant.job_id)
    is_in_review = job and job.state is JobState.REVIEW
    return bool(is_in_review and job and job.changes and job.changes.head == entrant.head)
