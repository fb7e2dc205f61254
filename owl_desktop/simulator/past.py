"""What a forecast must know of finished Jobs, which a World leaves out."""

from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from owl_desktop.core.new_jobs import rule_key
from owl_desktop.core.world import World
from owl_desktop.simulator.reviews import Measured


class Past(NamedTuple):
    dropped: frozenset[int] = frozenset()  # the dropped Jobs that active ones build on
    keys: frozenset[tuple[int, str]] = frozenset()  # of rules that have fired, with the Project
    inspection_seconds: Mapping[int, float] = MappingProxyType({})  # by Project, where measured
    reviews: Measured = MappingProxyType({})


NO_PAST = Past()


def keys_in(world: World) -> Iterator[tuple[int, str]]:
    """The keys that unfinished Jobs hold, each with its Project."""
    for job in world.jobs.values():
        if job.key:
            yield job.project_id, job.key
        elif job.origin and job.origin.kind == "rule" and job.parent_id:
            yield job.project_id, rule_key(job.origin.id, job.parent_id)
