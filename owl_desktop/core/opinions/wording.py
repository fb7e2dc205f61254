"""Says how a second opinion stands."""

from collections import Counter
from collections.abc import Iterable

from owl_desktop.core.jobs import Job
from owl_desktop.core.opinions.records import Mend, OpinionStatus, Point, Severity
from owl_desktop.core.opinions.rounds import awaits_opinion
from owl_desktop.core.text import counted
from owl_desktop.core.world import World

CAVEAT = "A model's opinion, not Owl's evidence"
MENDS = {
    Mend.OPEN: "The Agent has one Run to mend the serious findings.",
    Mend.PASSED: "The Agent has had its one Run to mend what was found first.",
    Mend.UNDONE: "The Agent's one Run for mending was undone.",
}


def tally(points: Iterable[Point]) -> str:
    """Such as “1 serious finding and 2 minor findings”, without the dismissed ones."""
    counts = Counter(each.severity for each in points if not each.dismissed)
    parts = [counted(counts[each], f"{each} finding") for each in Severity if counts[each]]
    return " and ".join(parts) or "no findings"


def opinion_in_brief(job: Job, world: World) -> str:
    """For a row of a list. It is never green, since it is no evidence."""
    opinion = job.opinion
    if awaits_opinion(job, world):
        return "reviewer has yet to read it"
    if not (opinion and job.changes and job.changes.head == opinion.commit):
        return ""
    is_given = opinion.status is OpinionStatus.GIVEN
    return f"reviewer: {tally(opinion.points) if is_given else 'no opinion'}"


def about_left_out(count: int) -> str:
    return f"Owl left out {count:,} more, as invalid or too many." if count else ""
