"""Pacing: a weekly ceiling that rises each day, as the user needs less kept for the days left."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

DAY_SECONDS = 86_400
DAYS = 7
# What the Account's form offers. The weekly ceiling keeps a share for the last day too.
OFFERED_SHARE, OFFERED_WEEKLY = 10, 90


class Step(NamedTuple):
    begins_at: float
    ceiling: float


def whole_days_left(resets_at: float, now: float) -> int:
    """A day stops counting at the moment that it begins, so that a step is in force at its time."""
    return min(max(ceil((resets_at - now) / DAY_SECONDS) - 1, 0), DAYS - 1)


def paced_ceiling(weekly: float, share: float | None, days_left: int) -> float:
    return max(min(weekly, round(100 - (share or 0) * days_left, 6)), 0)


def later_steps(weekly: float, share: float | None, resets_at: float, now: float) -> Iterator[Step]:
    """Each rise of the ceiling between now and the reset."""
    for days in reversed(range(whole_days_left(resets_at, now))):
        ceiling = paced_ceiling(weekly, share, days)
        if ceiling > paced_ceiling(weekly, share, days + 1):
            yield Step(resets_at - (days + 1) * DAY_SECONDS, ceiling)
