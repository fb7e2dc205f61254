from math import inf

from msgspec.structs import replace

from owl_desktop.core import lifecycle
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.simulator import playback
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.front import Front
from owl_desktop.simulator.span import Span
from tests.support import worlds
from tests.support.random_worlds import NOW, Dice
from tests.support.worlds import HOUR, after, at, five_hours, job, status


def played(seed):
    dice = Dice(seed)
    estimate = Estimate(dice.uniform(60, 9000), dice.choice([0, 45]), 3, dice.choice([0, 7]))
    span = Span(NOW + dice.choice([0, HOUR]), NOW + 20 * HOUR)
    night = forecast(dice.world(), NOW, span, lambda _: estimate)
    return [lane.runs for lane in night.lanes], night.unfinished


def test_a_forecast_is_the_same_when_every_plan_scans_every_job(monkeypatch):
    quick = [played(seed) for seed in range(400)]
    monkeypatch.setattr(
        playback, "plan", lambda world, now: plan(replace(world, queue=list(world.queue)), now)
    )
    assert sum(len(runs) for lanes, _ in quick for runs in lanes) > 500
    for seed, expected in enumerate(quick):
        assert played(seed) == expected, seed


def test_the_released_front_still_feeds_plans():
    jobs = job(1), job(2, **after(1)), job(3, 2)
    world = worlds.world(*jobs, statuses={1: status(five_hours(90, "04:00"))})
    front = Front(world, worlds.NOW)
    world = replace(world, queue=front.jobs)
    front.shut_out(plan(world, worlds.NOW).gates)
    assert (front.reopens_at, tuple(front.with_shut_out())) == (at("04:00"), jobs)
    front.reopen(at("04:00"))
    (start,) = plan(world, at("04:00")).starts
    assert (front.reopens_at, start.job.id) == (inf, 1)
    front.update(running := lifecycle.begin_run(start.job))
    front.update(lifecycle.after_run(running, Ending(Cause.PASSED), at("05:00")))
    front.add(job(4))
    assert [each.id for each in world.queue] == [2, 3, 4]
