from msgspec.structs import replace

from owl_desktop.simulator import playback
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.front import Front
from owl_desktop.simulator.span import Span
from tests.support.random_worlds import NOW, Dice
from tests.support.worlds import HOUR


class WholeQueue(Front):
    def __init__(self, world, now):
        super().__init__(replace(world, queue=()), now)
        self.jobs += world.queue

    def shut_out(self, gates):
        """Every plan sees every Job."""


def played(seed):
    dice = Dice(seed)
    estimate = Estimate(dice.uniform(60, 9000), dice.choice([0, 45]), 3, dice.choice([0, 7]))
    span = Span(NOW + dice.choice([0, HOUR]), NOW + 20 * HOUR)
    night = forecast(dice.world(), NOW, span, lambda _: estimate)
    return [lane.runs for lane in night.lanes], night.unfinished


def test_keeping_jobs_back_from_the_plans_changes_no_forecast(monkeypatch):
    quick = [played(seed) for seed in range(400)]
    monkeypatch.setattr(playback, "Front", WholeQueue)
    assert sum(len(runs) for lanes, _ in quick for runs in lanes) > 500
    for seed, expected in enumerate(quick):
        assert played(seed) == expected, seed
