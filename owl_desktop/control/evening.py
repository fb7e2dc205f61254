"""`owl goodnight`, as front ends see it."""

from owl_desktop.control.command import Query
from owl_desktop.control.forecast import GetForecast
from owl_desktop.core.evening.records import Level, Point
from owl_desktop.core.record import Record


class UnderWay(Record, frozen=True, kw_only=True):
    """The slow parts that have not ended."""

    inspections: tuple[int, ...] = ()
    probes: tuple[int, ...] = ()  # by Account

    def __bool__(self) -> bool:
        return bool(self.inspections or self.probes)


class Question(Record, frozen=True):
    job_id: int
    title: str  # the Job's
    text: str


class Evening(Record, frozen=True, kw_only=True):
    summary: str  # the forecast, in a sentence
    verdict: str
    findings: tuple[Point, ...]  # the worst first
    questions: tuple[Question, ...] = ()  # those that are open
    under_way: UnderWay = UnderWay()
    has_more_to_check: bool = False  # `begin` would start something

    @property
    def problems(self) -> list[Point]:
        return [each for each in self.findings if each.level is Level.PROBLEM]


class GetEvening(Query[Evening], frozen=True, kw_only=True):
    """What tonight's Jobs need, as far as it is known. It answers without waiting for a check."""

    hours: GetForecast = GetForecast()
    begin: bool = False  # first start the probes and Inspections that would tell more
    ask: bool = False  # those include an Agent's reading of each Job, which spends usage
    after: UnderWay = UnderWay()  # first wait until one of these has ended


class AnswerQuestion(Query[None], frozen=True):
    """Adds the answer to the Job's notes, once however often it is sent. No answer is a skip."""

    job_id: int
    question: str
    answer: str = ""


class StopEvening(Query[None], frozen=True):
    """Ends the Inspections that `GetEvening` began."""


class GetSleepRisk(Query[str | None], frozen=True):
    """Why Owl cannot keep this machine awake, if it cannot."""
