"""The rehearsal or the check before a merge that is under way, whoever asked for it."""

from collections.abc import Collection
from typing import Any, NamedTuple

from owl_desktop.control.command import Command
from owl_desktop.control.landing import AwaitRehearsals, StopLanding
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.inspections.records import CheckLanding, Rehearse
from owl_desktop.core.inspections.wording import with_step
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import as_sentence, name_jobs


class Progress(NamedTuple):
    text: str
    stop: Command[Any] | None = None  # the command that ends it
    why_waiting: str = ""
    remedy: Remedy | None = None  # for the wait


def of_landing(snapshot: Snapshot, jobs: Collection[int] | None = None) -> Progress | None:
    """With `jobs`, only a check that one of them waits for."""
    for each in snapshot.world.inspections:
        goal = each.goal
        if isinstance(goal, CheckLanding) and (jobs is None or set(jobs) & set(goal.jobs)):
            doing = f"Checking {name_jobs(goal.jobs)} on {goal.base}…"
            return Progress(with_step(doing, each.command), StopLanding())
    return None


def of_rehearsals(snapshot: Snapshot) -> Progress | None:
    """Only those that the user asked for. Owl's own give way to whatever the user does."""
    world = snapshot.world
    asked = [e for e in world.inspections if isinstance(e.goal, Rehearse) and not e.is_automatic]
    if not asked:
        return None
    stop = AwaitRehearsals(tuple(each.id for each in asked), stop=True)
    if working := [each for each in asked if not (each.waiting or each.freeze)]:
        names = dict.fromkeys(world.projects[each.project_id].name for each in working)
        return Progress(with_step(f"Rehearsing {', '.join(names)}…", working[0].command), stop)
    if asked[0].freeze:
        return Progress("Rehearsal frozen", stop, snapshot.headline.text, snapshot.remedy)
    if reason := snapshot.inspection(asked[0]).reason:
        return Progress("Rehearsal in line", stop, as_sentence(reason.text), reason.remedy)
    return Progress("Rehearsal in line", stop)
