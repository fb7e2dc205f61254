"""The Jobs that are rehearsed together, and the order in which they land."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from owl_desktop.core.digests import digest
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.verdict import Level, level_of, own_findings
from owl_desktop.core.jobs import Job
from owl_desktop.core.landing.accepted_rivals import kept_clashes
from owl_desktop.core.landing.lapsing import settings_of
from owl_desktop.core.limits import MAX_REHEARSED_JOBS
from owl_desktop.core.world import World


class Lineup(NamedTuple):
    """The Jobs in review for one Project and base, oldest first."""

    project_id: int
    base: str
    jobs: Sequence[Job]

    def tip(self, world: World) -> str | None:
        return world.base_tips.get((self.project_id, self.base))

    def key(self, world: World) -> str:
        heads = [(job.id, job.changes.head) for job in self.jobs if job.changes]
        return lineup_key(settings_of(world.projects[self.project_id]), self.tip(world), heads)


def lineup_key(settings: str, tip: str | None, heads: Iterable[tuple[int, str]]) -> str:
    return digest(settings, tip, sorted(heads))


def by_base(jobs: Iterable[Job]) -> dict[tuple[int, str], list[Job]]:
    groups = defaultdict(list)
    for job in jobs:
        if job.workspace:
            groups[job.project_id, job.workspace.base].append(job)
    return groups


def lineups(world: World) -> Iterator[Lineup]:
    for in_review in filter(None, world.in_review.values()):
        with_work = (job for job in in_review if job.changes and job.changes.files)
        for (project_id, base), jobs in by_base(with_work).items():
            oldest = sorted(jobs, key=lambda job: job.id)[:MAX_REHEARSED_JOBS]
            yield Lineup(project_id, base, oldest)


def needs_rehearsal(lineup: Lineup, world: World) -> bool:
    first = lineup.jobs[0]
    if len(lineup.jobs) == 1 and first.changes and first.changes.fork == lineup.tip(world):
        return False  # its own checks were of that very tree
    key = lineup.key(world)
    return any(job.rehearsed is None or job.rehearsed.lineup != key for job in lineup.jobs)


def is_otherwise_ready(job: Job, world: World) -> bool:
    """Whatever a rehearsal said, but for a clash with a Job that was accepted."""
    if kept_clashes(job):
        return False
    levels = {level_of(each.code) for each in own_findings(job, world)}
    return bool(levels) and levels.isdisjoint({Level.BAD, Level.CAUTION})


def has_passed(job: Job, world: World) -> bool:
    """Whether its own checks ran, and showed no new failure."""
    codes = {each.code for each in own_findings(job, world)}
    return not codes.isdisjoint({Code.CHECKS_PASSED, Code.FAILS_AS_ON_BASE})


def in_order(jobs: Sequence[Job], parents: Mapping[int, int], world: World) -> list[list[Job]]:
    """Those that are otherwise ready, the others that passed, and the rest.

    Within each, the oldest comes first, and a child always after its parent.
    """
    groups: list[list[Job]] = [[], [], []]
    waiting, placed = {job.id: job for job in jobs}, dict[int, int]()
    for job in sorted(jobs, key=lambda job: job.id):
        chain, link = [], job.id
        while link in waiting:
            chain.append(waiting.pop(link))
            link = parents.get(link, 0)
        for each in reversed(chain):
            own = 0 if is_otherwise_ready(each, world) else 1 if has_passed(each, world) else 2
            placed[each.id] = max(own, placed.get(parents.get(each.id, 0), 0))
            groups[placed[each.id]].append(each)
    return groups
