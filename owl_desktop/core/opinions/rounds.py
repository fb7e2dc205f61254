"""When a reviewer reads a Job, and what its answer makes of the Job's opinion."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.limits import MAX_POINTS, MAX_REVIEW_INTERRUPTIONS
from owl_desktop.core.opinions.records import Critique, Opinion, OpinionStatus, Point
from owl_desktop.core.runs import Cause, Ending, Outcome
from owl_desktop.core.text import first_line

if TYPE_CHECKING:  # every command imports this module, and few need a World
    from owl_desktop.core.world import World

_SECONDS_AFTER_A_STOP = 10 * 60
_UNFINISHED = "It did not finish reading, so there may be more."


def awaits_opinion(job: Job, world: "World") -> bool:
    """Each commit that reaches review is read once."""
    changes, opinion = job.changes, job.opinion
    is_wanted = job.wants_review and world.projects[job.project_id].reviewer_id is not None
    if not (is_wanted and job.state is JobState.REVIEW and changes and changes.files):
        return False
    if was_accepted(job):
        return False
    return not opinion or opinion.commit != changes.head or opinion.status is OpinionStatus.WAITING


def was_accepted(job: Job) -> bool:
    """The user has already said yes to this very commit."""
    accepted = (job.reopened_at, job.landed and job.landed.head)
    return job.changes is not None and job.changes.head in accepted


def after_reading(
    old: Opinion | None, commit: str, reviewer: str, model: str | None, ending: Ending, now: float
) -> Opinion:
    new = Opinion(commit=commit, status=OpinionStatus.NONE, reviewer=reviewer, model=model)
    if old:
        new = replace(new, points=old.points, sent_back=old.sent_back, last_id=old.last_id)
    if ending.critique:
        detail = "" if ending.cause is Cause.PASSED else _UNFINISHED
        return _with_critique(replace(new, detail=detail), ending.critique)
    if old and old.commit == commit and old.status is OpinionStatus.GIVEN:
        return old
    new = replace(new, detail=first_line(ending.detail))
    had_given_up = old and old.commit == commit and old.status is OpinionStatus.NONE
    if had_given_up or ending.cause.outcome is not Outcome.INTERRUPTED:
        return new
    interruptions = 1 + (old.interruptions if old and old.commit == commit else 0)
    if interruptions >= MAX_REVIEW_INTERRUPTIONS:
        detail = f"It was interrupted {interruptions} times. {new.detail}"
        return replace(new, detail=detail, interruptions=interruptions)
    ready_at = now + _SECONDS_AFTER_A_STOP if ending.cause is Cause.STOPPED else 0
    return replace(
        new, status=OpinionStatus.WAITING, interruptions=interruptions, ready_at=ready_at
    )


def _with_critique(opinion: Opinion, critique: Critique) -> Opinion:
    kept = [each for each in opinion.points if _stays(each, opinion.commit, critique)]
    kept = kept[-MAX_POINTS:]
    fresh = [each for each in critique.points if not _repeats(each, kept)]
    numbered = [replace(each, id=opinion.last_id + n) for n, each in enumerate(fresh, 1)]
    return replace(
        opinion,
        status=OpinionStatus.GIVEN,
        points=(*kept, *numbered),
        left_out=critique.left_out,
        last_id=opinion.last_id + len(numbered),
    )


def _stays(point: Point, commit: str, critique: Critique) -> bool:
    """Only a whole answer on other code withdraws an objection. Asking again does not."""
    if point.dismissed:
        return True
    if not point.objects:
        return point.commit == commit and point.comment_id is not None
    is_superseded = critique.is_whole or any(each.objects for each in critique.points)
    return point.commit == commit or not is_superseded


def _repeats(point: Point, earlier: Sequence[Point]) -> bool:
    return any((each.path, each.text) == (point.path, point.text) for each in earlier)


def point_of(job: Job, point_id: int) -> Point:
    for point in job.opinion.points if job.opinion else ():
        if point.id == point_id:
            return point
    raise OwlError(f"#{job.id} has no finding {point_id}.", field="finding")


def with_point(job: Job, point: Point) -> Job:
    """Puts it in the place of the one with its id."""
    assert job.opinion, "the point is one of its own"
    points = tuple(point if each.id == point.id else each for each in job.opinion.points)
    return replace(job, opinion=replace(job.opinion, points=points))


def without_comment(job: Job, comment_id: int) -> Job:
    """A finding is open again once the comment that was made of it is deleted."""
    for point in job.opinion.points if job.opinion else ():
        if point.comment_id == comment_id:
            return with_point(job, replace(point, comment_id=None))
    return job
