"""The forecast of a night, as front ends see it."""

from datetime import datetime, time

from owl_desktop.control.command import Query
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.record import Record
from owl_desktop.core.runs import Cause

_MOST_JOBS_NAMED = 4
_HOUR = 3600
_OUTCOMES = {
    None: "still running when you are back",
    Cause.PASSED: "finishes",
    Cause.PLANNED: "writes its plan",
    Cause.CEILING: "stops at the ceiling",
    Cause.TIMEOUT: "times out",
}


class JobName(Record, frozen=True):
    id: int | None  # None for a Job that a rule or routine has yet to add
    title: str
    project: str
    origin: str | None = None  # such as "routine deps" or "rule 2"

    @property
    def label(self) -> str:
        return str(self.origin) if self.id is None else f"#{self.id}"

    @property
    def full(self) -> str:
        return f"{self.title} ({self.origin})" if self.id is None else f"#{self.id} {self.title}"


class ForecastRun(Record, frozen=True):
    job: JobName
    starts_at: datetime
    ends_at: datetime
    cause: Cause | None  # None if it is still open when the user is back

    @property
    def finishes_job(self) -> bool:
        return self.cause is Cause.PASSED

    @property
    def outcome(self) -> str:
        return _OUTCOMES.get(self.cause, "is interrupted")


class ForecastWait(Record, frozen=True):
    """A time in which an Account has Jobs, and can start none."""

    starts_at: datetime
    ends_at: datetime
    code: ReasonCode
    label: str  # such as "At its ceiling until 04:00"
    text: str


class Lane(Record, frozen=True):
    account: str
    runs: tuple[ForecastRun, ...]  # by their start
    waits: tuple[ForecastWait, ...]


class Finish(Record, frozen=True):
    job: JobName
    at: datetime


class Leftover(Record, frozen=True):
    """The Jobs that will not finish for one same reason."""

    code: str  # a reason's code, or else the state that they will be in
    text: str
    jobs: tuple[JobName, ...]

    @property
    def names(self) -> str:
        named = ", ".join(job.label for job in self.jobs[:_MOST_JOBS_NAMED])
        more = len(self.jobs) - _MOST_JOBS_NAMED
        return f"{named} and {more:,} more" if more > 0 else named


class EstimateView(Record, frozen=True, kw_only=True):
    """What one Job of a Project is taken to need."""

    project: str
    seconds: float
    five_hour_percent: float
    weekly_percent: float
    usd: float
    earlier_jobs: int  # how many it was measured on; 0 means that these are the defaults
    text: str


class ReviewCost(Record, frozen=True, kw_only=True):
    """What the night's second opinions take of one Account."""

    account: str
    reviews: int
    unread: int  # Jobs in review that it will not get to
    seconds: float
    five_hour_percent: float
    weekly_percent: float
    usd: float
    text: str


class Forecast(Record, frozen=True, kw_only=True):
    leave_at: datetime
    back_at: datetime
    summary: str  # such as "If you leave at 23:00, about 5 of 6 Jobs finish by 08:00."
    basis: str  # whether the estimates come from earlier Runs or from the defaults
    assumptions: tuple[str, ...]  # what is not so now, and must be for the forecast to hold
    lanes: tuple[Lane, ...]
    finishing: tuple[Finish, ...]
    unfinished: tuple[Leftover, ...]
    estimates: tuple[EstimateView, ...]
    reviews: tuple[ReviewCost, ...] = ()

    @property
    def hours(self) -> list[datetime]:
        """The full hours of the night, for an axis."""
        first = self.leave_at.replace(minute=0, second=0).timestamp()
        moments = range(int(first), int(self.back_at.timestamp()) + 1, _HOUR)
        return [
            datetime.fromtimestamp(moment, self.leave_at.tzinfo)
            for moment in moments
            if moment >= self.leave_at.timestamp()
        ]

    def share(self, moment: datetime) -> float:
        """How far through the night a moment is, from 0 to 1."""
        leave, back = self.leave_at.timestamp(), self.back_at.timestamp()
        return min(max((moment.timestamp() - leave) / max(back - leave, 1), 0), 1)


class GetForecast(Query[Forecast], frozen=True, kw_only=True):
    """By default, from 23:00 until `back_at` or else 08:00."""

    leave: time | None = None
    leave_now: bool = False
    back: time | None = None
