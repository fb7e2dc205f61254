from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from owl_desktop.core.accounts import Reading, Window
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause
from owl_desktop.simulator.estimates import Estimate
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.span import Span
from tests.support.worlds import HERE, HOUR, NOW, account, active, at, job, status, world

DAY = timedelta(days=1).total_seconds()


def paced(percent, resets_at, *jobs, share=10, weekly=95, **fields):
    return world(
        *(jobs or [job(1)]),
        accounts=[account(weekly_ceiling=weekly, daily_share=share)],
        statuses={1: status(Reading(Window.WEEKLY, percent, resets_at, NOW))},
        **fields,
    )


def reason_in(state, now=NOW):
    return plan(state, now).reason(state.jobs[1])


@pytest.mark.parametrize(
    ("days", "share", "ceiling"),
    [(7, 10, 40), (6.5, 10, 40), (3.01, 10, 70), (3, 10, 80), (0.5, 10, 95), (6.5, None, 95)],
)
def test_the_ceiling_is_the_lower_of_the_weeks_and_what_the_days_left_allow(days, share, ceiling):
    assert reason_in(paced(ceiling - 3.1, NOW + days * DAY, share=share)) is None
    assert reason_in(paced(ceiling - 3, NOW + days * DAY, share=share)).code == "ceiling"


def test_a_job_waits_for_the_next_step_and_owl_wakes_for_it():
    state = paced(71, at("04:00", days=3))
    reason = reason_in(state)
    assert reason.text == (
        "account1 is at 71% of the week; ceiling 70% "
        "(10% a day is kept for the 3 whole days left), rises to 80% at 04:00"
    )
    assert reason.until == plan(state, NOW).wake_at == at("04:00")
    assert reason.remedy.field == "daily_share"
    assert plan(state, NOW).keep_awake


def test_a_step_that_leaves_no_room_is_not_waited_up_for():
    state = paced(79, at("04:00", days=3))
    assert reason_in(state).text.endswith("rises to 80% at 04:00 and to 90% at Wed 04:00")
    assert not plan(state, NOW).keep_awake


def test_past_the_weekly_ceiling_only_the_reset_helps():
    reason = reason_in(paced(93, at("04:00", days=3)))
    assert (reason.until, reason.remedy.field) == (at("04:00", days=3), "weekly_ceiling")


def test_an_agent_is_stopped_at_the_step():
    assert not plan(paced(69, at("04:00", days=3), active(1)), NOW).stops
    assert plan(paced(70, at("04:00", days=3), active(1)), NOW).stops[1].cause is Cause.CEILING


@given(st.floats(0, 100), st.floats(0, 100), st.floats(0, 100), st.integers(1, 8 * 86_400))
def test_a_job_starts_at_the_time_that_its_reason_gives_and_no_sooner(used, share, weekly, left):
    state = paced(used, NOW + left, share=share, weekly=weekly)
    if reason := reason_in(state):
        assert reason_in(state, reason.until - 0.5)
        assert reason_in(state, reason.until) is None


def test_the_forecast_follows_the_steps():
    state = paced(62, at("04:00", days=3), job(1), job(2), job(3), machine=HERE)
    estimate = Estimate(HOUR, weekly_percent=3)
    [lane] = forecast(state, NOW, Span(NOW, at("08:00")), lambda _: estimate).lanes
    assert [f"{run.starts_at:%H:%M}" for run in lane.runs] == ["23:10", "00:10", "04:00"]
    assert [wait.label for wait in lane.waits] == ["At its ceiling until 04:00"]
