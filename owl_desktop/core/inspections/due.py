"""Which Inspections Owl should start by itself."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from owl_desktop.core.inspections.records import AskReviewer, Goal, Rehearse
from owl_desktop.core.jobs import Job, queue_order
from owl_desktop.core.landing.lineups import lineups, needs_rehearsal
from owl_desktop.core.landing.records import Mishaps
from owl_desktop.core.limits import MAX_INSPECTION_MISHAPS
from owl_desktop.core.opinions.rounds import awaits_opinion
from owl_desktop.core.world import World


class Due(NamedTuple):
    goal: Goal
    project_id: int
    job_id: int | None = None
    ready_at: float = 0
    follows_queue_until: float = 0
    account_id: int | None = None  # for one with an Agent
    model: str | None = None


def _on_new_bases(world: World) -> Iterator[Due]:
    """Each Job that a red base blocked, once per commit of that base."""
    jobs = [job for job_id in world.new_bases if (job := world.jobs.get(job_id))]
    for job in sorted(jobs, key=queue_order):
        goal, red = world.new_bases[job.id], job.red_base
        is_same_work = job.changes and job.changes.head == goal.head
        is_new = red and goal.base not in red.tried and not world.inspection_of(job.id)
        is_in_use = world.mode.talk_in(job.id)
        if red and job.awaits_new_base and is_same_work and is_new and not is_in_use:
            yield Due(goal, job.project_id, job.id, red.ready_at)


def _rehearsals(world: World) -> Iterator[Due]:
    for lineup in lineups(world):
        project_id, base = lineup.project_id, lineup.base
        is_open = any(each.rehearses(project_id, base) for each in world.inspections)
        if is_open or world.projects[project_id].removed or not needs_rehearsal(lineup, world):
            continue
        goal = Rehearse(base, lineup.key(world))
        mishaps = world.project_status[project_id].rehearsal_mishaps.get(base, Mishaps())
        mishaps = mishaps if mishaps.lineup == goal.lineup else Mishaps()
        if mishaps.count < MAX_INSPECTION_MISHAPS:
            # With no checks it can find only conflicts, which is not worth delaying a Run for.
            status, has_checks = world.project_status[project_id], world.projects[project_id].checks
            until = status.rehearsals_yield_until if has_checks else inf
            yield Due(goal, project_id, ready_at=mishaps.ready_at, follows_queue_until=until)


def opinion_due(job: Job, world: World) -> Due | None:
    """Also while its Inspection is open."""
    if not (awaits_opinion(job, world) and job.changes):
        return None
    project, ready_at = world.projects[job.project_id], job.opinion.ready_at if job.opinion else 0
    goal, model = AskReviewer(job.changes.head), project.review_model
    return Due(goal, project.id, job.id, ready_at, account_id=project.reviewer_id, model=model)


def _opinions(world: World) -> Iterator[Due]:
    for project_id, jobs in world.in_review.items():
        if world.projects[project_id].reviewer_id is not None:
            for job in sorted(jobs, key=queue_order):
                is_free = job.id not in world.held_jobs and not world.inspection_of(job.id)
                if is_free and (due := opinion_due(job, world)):
                    yield due


_RULES = (_opinions, _on_new_bases, _rehearsals)


def due_inspections(world: World) -> list[Due]:
    """In the order in which they get a slot. None of them is open already."""
    return [due for rule in _RULES for due in rule(world)]
