"""Says how a second opinion stands."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from owl_desktop.core.jobs import Job
from owl_desktop.core.opinions.records import Mend, OpinionStatus, Point, Severity
from owl_desktop.core.opinions.rounds import awaits_opinion
from owl_desktop.core.text import counted

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World

CAVEAT = "A model's opinion, not Owl's evidence"
EARLIER = "The Agent was asked to mend"
MENDS = {
    Mend.OPEN: "The Agent has one Run to mend the serious findings.",
    Mend.PASSED: "The Job has been back to the Agent once, and will not go again by itself.",
    Mend.UNDONE: "The Agent's Run to mend the serious findings did not succeed, so Owl undid it.",
}


def tally(points: Iterable[Point]) -> str:
    """Such as “1 serious finding and 2 minor findings”. Dismissed ones are no approval."""
    counts = Counter("dismissed" if each.dismissed else each.severity for each in points)
    kinds = (*Severity, "dismissed")
    parts = [counted(counts[each], f"{each} finding") for each in kinds if counts[each]]
    return " and ".join(parts) or "no findings"


def opinion_in_brief(job: Job, world: "World") -> str:
    """For a row of a list. It is never green, since it is no evidence."""
    opinion = job.opinion
    if awaits_opinion(job, world):
        return "reviewer has yet to read it"
    if not (opinion and job.changes and job.changes.head == opinion.commit):
        return ""
    if opinion.status is not OpinionStatus.GIVEN:
        return "reviewer: no opinion"
    return f"reviewer{' did not finish' if opinion.detail else ''}: {tally(opinion.points)}"


def about_left_out(count: int) -> str:
    return f"Owl left out {count:,} more, as invalid or too many." if count else ""
