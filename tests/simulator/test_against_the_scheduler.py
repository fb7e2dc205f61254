"""The forecast and the bench beside the real Scheduler, which runs on a made-up clock."""

from datetime import time
from random import Random

import pytest

from owl_desktop.control.accounts import AccountOptions, EditAccount
from owl_desktop.control.automation import AddRoutine, AddRule
from owl_desktop.control.forecast import GetForecast
from owl_desktop.control.jobs import ReorderJob
from owl_desktop.control.projects import SetFocus
from owl_desktop.core import lifecycle
from owl_desktop.core.accounts import Window
from owl_desktop.core.jobs import JobState
from owl_desktop.core.runs import Cause
from owl_desktop.core.slots import Slots
from owl_desktop.simulator.bench import play
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.scenario import BenchJob, Scenario
from owl_desktop.simulator.span import Span
from tests.support.metered_night import MeteredNight
from tests.support.night import HOUR, MINUTE, at
from tests.support.scripted_work import Attempt

NIGHT = Span(at("2027-01-04 23:00"), at("2027-01-05 08:00"))


class KnownNight(MeteredNight):
    """One in which the forecast is told how long each Job really takes, by its title."""

    def __init__(self, home):
        super().__init__(home, start="2027-01-04 23:00")
        self.seconds = {}
        self.workshop.attempt_for = self._rest_of_the_work

    def _rest_of_the_work(self, order):
        done = sum(run.worked for run in self.workshop.runs if run.order.job.id == order.job.id)
        left, timeout = self.seconds[order.job.title] - done, order.job.policy.timeout
        return Attempt(left) if left <= timeout else Attempt(timeout, Cause.TIMEOUT)

    def add_work(self, title, project, minutes, **options):
        self.seconds[title] = minutes * MINUTE
        return self.add(project, prompt=title, **options)

    def _estimate(self, job):
        seconds = self.seconds[job.title]
        rates = self.rates.get(self.snapshot.world.projects[job.project_id].name, {})
        return Estimate(seconds, *(rates.get(window, 0) * seconds for window in Window))

    def predicted(self):
        """Each start, as its Job's title and the minutes since the user left."""
        night = forecast(self.snapshot.world, self.clock.now(), NIGHT, self._estimate)
        runs = [run for lane in night.lanes for run in lane.runs]
        return _starts((run.job.title, run.starts_at.timestamp()) for run in runs)

    def played(self):
        self.leave()
        self.advance(NIGHT.back_at - NIGHT.leave_at - 1)
        orders = [run.order for run in self.workshop.runs]
        return _starts((order.job.title, order.run.started_at) for order in orders)


def _starts(starts):
    minutes = [(title, round(moment - NIGHT.leave_at) / MINUTE) for title, moment in starts]
    return sorted(minutes, key=lambda start: start[::-1])


@pytest.fixture
def night(tmp_path):
    with KnownNight(tmp_path) as night:
        night.add_account("work")
        night.add_account("personal")
        night.add_project("api", "work")
        night.add_project("site", "personal")
        night.add_project("billing", "personal")
        yield night


def test_the_forecast_predicts_the_starts_across_a_ceiling_reset_a_focus_and_a_chain(night):
    night.rates["api"] = {Window.FIVE_HOUR: 1 / MINUTE}
    night.add_work("first", "api", 50)
    cut_short = night.add_work("cut short", "api", 70)
    night.add_work("chained", "site", 25, after=cut_short)
    night.add_work("passes them", "site", 40)
    night.add_work("focused", "billing", 20)
    night.send(SetFocus("billing"))
    predicted = night.predicted()
    assert predicted == [
        ("focused", 10),
        ("first", 30),
        ("cut short", 80),
        ("passes them", 110),
        ("cut short", 30 + 5 * 60),
        ("chained", 370),
    ]
    assert night.played() == predicted


@pytest.mark.parametrize("seed", range(12))
def test_the_forecast_predicts_the_starts_of_any_night(night, seed):
    dice = Random(seed)
    night.set(
        max_parallel=dice.randint(1, 3),
        review_limit=dice.choice([2, 20]),
        back_at=dice.choice(["none", "08:00"]),
        hours=dice.choice(["any", "any", "00:30-06:00"]),
    )
    night.rates["api"] = {Window.FIVE_HOUR: dice.uniform(0.2, 1.5) / MINUTE}
    night.rates["api"][Window.WEEKLY] = dice.uniform(0.05, 0.5) / MINUTE
    night.send(EditAccount("personal", AccountOptions(max_parallel=dice.randint(1, 2))))
    projects = ["api", "site", "billing"]
    for project in dice.sample(projects, dice.randint(0, 2)):
        night.send(SetFocus(project))
    for id in range(1, 13):
        chain = {"after": dice.randint(1, id - 1)} if id > 1 and dice.random() < 0.25 else {}
        timeout = dice.choice([HOUR, 4 * HOUR])
        minutes = dice.uniform(5, 90)
        night.add_work(f"job {id}", dice.choice(projects), minutes, timeout=timeout, **chain)
    night.send(ReorderJob(dice.randint(1, 12), dice.randint(1, 12)))
    night.seconds["deps"] = dice.uniform(5, 30) * MINUTE
    night.send(
        AddRoutine(name="deps", project=dice.choice(projects), cron="7 * * * *", prompt="deps")
    )
    night.seconds["follow up"] = dice.uniform(5, 30) * MINUTE
    night.send(AddRule(project=dice.choice(projects), when=JobState.REVIEW, prompt="follow up"))
    predicted = night.predicted()
    assert len(predicted) > 3
    assert night.played() == predicted


def bench(*jobs):
    return list(play(Scenario(slots=1, jobs=jobs)).timeline.values())


def test_a_change_to_the_backoff_rule_changes_all_three(night, monkeypatch):
    flaky = BenchJob(name="a", duration=1, attempts=("error",), retries=1, delay=2)
    night.add_work("slow", "api", 40, timeout=30 * MINUTE, retry_delay=2 * MINUTE)
    assert (bench(flaky), night.predicted()) == (["RwwRC"], [("slow", 10), ("slow", 42)])
    monkeypatch.setattr(lifecycle, "backoff_seconds", lambda policy, _: 3 * policy.retry_delay)
    assert bench(flaky) == ["RwwwwwwRC"]
    assert night.predicted() == night.played() == [("slow", 10), ("slow", 46)]


def test_a_change_to_the_slot_rule_changes_all_three(night, monkeypatch):
    pair = BenchJob(name="a", duration=1), BenchJob(name="b", duration=1)
    night.add_work("a", "api", 30)
    night.add_work("b", "site", 30)
    assert (bench(*pair), night.predicted()) == (["RCC", "qRC"], [("a", 10), ("b", 40)])
    monkeypatch.setattr(Slots, "all_taken", False)
    monkeypatch.setattr(Slots, "binding_cap", lambda *_: None)
    assert bench(*pair) == ["RC", "RC"]
    assert night.predicted() == night.played() == [("a", 10), ("b", 10)]


def test_the_schedulers_own_forecast_learns_from_the_runs_it_has_recorded(night):
    night.rates["api"] = {Window.FIVE_HOUR: 0.5 / MINUTE}
    night.add_work("earlier", "api", 44)
    night.played()
    night.come_back()
    night.add_work("next", "api", 1)
    answer = night.send(GetForecast(leave=time(22)))
    assert answer.basis == "Estimated from earlier Runs."
    assert answer.estimates[0].text == "44 min, 22% of five hours a Job (from 1 earlier Job)"
    assert f"{answer.finishing[0].at:%H:%M}" == "22:54"
    assert night.job(2).runs == ()
