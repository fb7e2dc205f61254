"""Local times across both changes of summer time.

In Berlin, 28 March 2027 has no 02:30, and 31 October 2027 has it twice.
"""

from datetime import datetime, time
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from owl_desktop.core.automation import cron_times
from owl_desktop.core.daily import Hours, next_midnight, next_occurrence
from owl_desktop.core.errors import OwlError
from owl_desktop.core.plan import plan
from owl_desktop.core.settings import Settings
from tests.support.worlds import HOUR, ZONE, job, world


def moment(text):
    return datetime.fromisoformat(f"2027-{text}").timestamp()


def local(timestamp, zone=ZONE):
    return datetime.fromtimestamp(timestamp, zone).isoformat(" ", "minutes")[5:]


def firings(cron, after, count):
    """Each is found from the one before, as the Scheduler does it."""
    times = [moment(after)]
    for _ in range(count):
        times.append(next(cron_times(cron, times[-1], ZONE)))
    assert times[1:] == list(islice(cron_times(cron, times[0], ZONE), count))
    return times[1:]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("03-27 00:00+01:00", ["03-27 02:30+01:00", "03-28 03:00+02:00", "03-29 02:30+02:00"]),
        ("10-30 00:00+02:00", ["10-30 02:30+02:00", "10-31 02:30+02:00", "11-01 02:30+01:00"]),
    ],
)
def test_a_routine_fires_once_at_a_time_that_is_skipped_or_repeated(after, expected):
    assert [local(each) for each in firings("30 2 * * *", after, 3)] == expected


def test_a_routine_does_not_fire_again_when_asked_within_the_repeated_hour():
    (next_time,) = firings("30 2 * * *", "10-31 02:10+01:00", 1)
    assert local(next_time) == "11-01 02:30+01:00"


@pytest.mark.parametrize("after", ["03-28 00:00+01:00", "10-31 00:00+02:00"])
def test_an_hourly_routine_fires_every_real_hour(after):
    assert firings("0 * * * *", after, 5) == [moment(after) + n * HOUR for n in range(1, 6)]


@pytest.mark.parametrize(
    ("midnight", "hours"),
    [("03-28 00:00+01:00", 23), ("10-31 00:00+02:00", 25), ("06-01 00:00+02:00", 24)],
)
def test_a_day_lasts_until_local_midnight(midnight, hours):
    assert next_midnight(moment(midnight), ZONE) - moment(midnight) == hours * HOUR


def test_where_summer_time_skips_midnight_the_day_begins_at_one():
    havana = ZoneInfo("America/Havana")
    assert local(next_midnight(moment("03-13 20:00-05:00"), havana), havana) == "03-14 01:00-04:00"


@pytest.mark.parametrize(
    ("evening", "hours"), [("03-27 22:00+01:00", 9), ("10-30 22:00+02:00", 11)]
)
def test_the_nights_hours_follow_the_wall_clock(evening, hours):
    night, opens = Hours.parse("22:00-08:00"), moment(evening)
    closes = opens + hours * HOUR
    inside = [night.contain(each, ZONE) for each in (opens - 1, opens, closes - 1, closes)]
    assert inside == [False, True, True, False]
    assert next_occurrence(time(8), opens, ZONE) == closes


@pytest.mark.parametrize(
    ("now", "wakes"),
    [
        ("03-28 01:00+01:00", "03-28 03:00+02:00"),
        ("10-31 02:10+02:00", "10-31 02:30+02:00"),
        ("10-31 02:10+01:00", "10-31 02:30+01:00"),
    ],
)
def test_hours_that_open_in_a_skipped_or_repeated_hour_still_open_that_night(now, wakes):
    state = world(job(1), settings=Settings(hours=Hours.parse("02:30-06:00")))
    waiting = plan(state, moment(now))
    assert (local(waiting.wake_at), waiting.keep_awake) == (wakes, True)
    assert plan(state, waiting.wake_at).starts


def test_hours_that_are_skipped_whole_open_the_next_day():
    opens = Hours.parse("02:10-02:50").next_opening(moment("03-28 01:00+01:00"), ZONE)
    assert local(opens) == "03-29 02:10+02:00"


@pytest.mark.parametrize("text", ["22:00-08:00", "22 – 8", "10pm to 8am", "22:00 TO 8:00"])
def test_hours_are_read_as_people_write_them(text):
    assert str(Hours.parse(text)) == "22:00-08:00"


@pytest.mark.parametrize("text", ["22:00", "8-8", "1-2-3", "night"])
def test_hours_need_two_different_times(text):
    with pytest.raises(OwlError, match="such as"):
        Hours.parse(text)
