"""Times of day, placed on the calendar."""

import re
from datetime import datetime, time, timedelta, tzinfo
from functools import lru_cache

from owl_desktop.core.errors import OwlError
from owl_desktop.core.record import Record
from owl_desktop.core.units import parse_time_of_day


@lru_cache(maxsize=256)  # every plan asks again when each open window meets `back_at`
def next_occurrence(time_of_day: time, after: float, zone: tzinfo) -> float:
    today = datetime.fromtimestamp(after, zone).date()
    days = (today + timedelta(days=ahead) for ahead in range(3))
    moments = (_reached(datetime.combine(day, time_of_day, zone)) for day in days)
    return next(moment for moment in moments if moment > after)


def _reached(local: datetime) -> float:
    """A time that summer time skips is reached as the clock jumps over it."""
    while datetime.fromtimestamp(local.timestamp(), local.tzinfo).time() != local.time():
        local += timedelta(minutes=1)
    return local.timestamp()


def next_midnight(after: float, zone: tzinfo) -> float:
    return next_occurrence(time(0), after, zone)


class Hours(Record, frozen=True):
    """Part of every day. It may run past midnight."""

    opens: time
    closes: time

    @classmethod
    def parse(cls, text: str) -> "Hours":
        ends = [parse_time_of_day(end) for end in re.split(r"[-–—]|\bto\b", text.lower())]
        if len(ends) != 2 or ends[0] == ends[1]:
            raise OwlError(f"“{text}” is not a range of two different times, such as 22:00-08:00.")
        return cls(*ends)

    def __str__(self) -> str:
        return f"{self.opens:%H:%M}-{self.closes:%H:%M}"

    def contain(self, moment: float, zone: tzinfo) -> bool:
        local = datetime.fromtimestamp(moment, zone).time()
        if self.opens < self.closes:
            return self.opens <= local < self.closes
        return local >= self.opens or local < self.closes

    def next_opening(self, after: float, zone: tzinfo) -> float:
        """When summer time ends, an opening in the hour that is repeated comes twice."""
        usual = next_occurrence(self.opens, after, zone)
        if not self.contain(usual, zone):  # summer time skips the whole of them
            usual = next_occurrence(self.opens, usual, zone)
        today = datetime.fromtimestamp(after, zone).date()
        again = datetime.combine(today, self.opens.replace(fold=1), zone).timestamp()
        return again if after < again < usual and self.contain(again, zone) else usual
