"""Ranks leave gaps, so that moving a Job rarely rewrites any other."""

from collections.abc import Sequence

from owl_desktop.core.jobs import Job

RANK_GAP = 2**30
_LEAST_GAP_AFTER_SPREADING = 2**16


def ranks_for_move(others: Sequence[Job], index: int, moved: Sequence[Job]) -> dict[int, int]:
    """New ranks, by Job id, that put `moved` in that order before `others[index]`."""
    reach = 0
    while True:
        start, end = max(index - reach, 0), min(index + reach, len(others))
        jobs = [*others[start:index], *moved, *others[index:end]]
        low, high = _bounds(others, start, end, room=RANK_GAP * (len(jobs) + 1))
        gap = (high - low) // (len(jobs) + 1)
        if gap >= (_LEAST_GAP_AFTER_SPREADING if reach else 1):
            return {job.id: low + gap * place for place, job in enumerate(jobs, start=1)}
        reach = reach * 2 or 1


def _bounds(others: Sequence[Job], start: int, end: int, room: int) -> tuple[int, int]:
    """The ranks on either side of `others[start:end]`; an open end has all the room needed."""
    if end < len(others):
        high = others[end].rank
        return (others[start - 1].rank if start else high - room), high
    low = others[start - 1].rank if start else 0
    return low, low + room
