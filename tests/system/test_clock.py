import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from owl_desktop.system.clock import SystemClock
from tests.support.waiting import wait_until


@pytest.fixture
def set_zone():
    with pytest.MonkeyPatch.context() as patch:
        yield lambda name: patch.setenv("TZ", name)
    SystemClock().zone()  # has the C library read TZ again


def test_the_three_clocks_run():
    clock = SystemClock()
    before = time.time()
    assert before <= clock.now() <= time.time()
    awake, elapsed = clock.awake(), clock.elapsed()
    wait_until(lambda: clock.awake() > awake and clock.elapsed() > elapsed)


@pytest.mark.parametrize("name", ["Asia/Tokyo", ":Asia/Tokyo", "/usr/share/zoneinfo/Asia/Tokyo"])
def test_the_zone_honours_tz(set_zone, name):
    set_zone(name)
    assert SystemClock().zone() == ZoneInfo("Asia/Tokyo")


@pytest.mark.parametrize("name", ["", "Nowhere/Land", "../x", "XYZ-3", "Europe"])
def test_without_a_named_zone_the_offset_is_still_the_systems(set_zone, name):
    set_zone(name)
    zone = SystemClock().zone()
    assert datetime.now(zone).utcoffset() == timedelta(seconds=time.localtime().tm_gmtoff)
