"""The three kinds of time that a laptop has, and its time zone."""

import os
import sys
import time
from datetime import UTC, datetime, tzinfo
from typing import Protocol

_ZONE_KEPT_SECONDS = 60  # a laptop travels while Owl runs


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since the epoch. It can jump."""

    def awake(self) -> float:
        """Seconds that never jump, and stand still while the machine sleeps."""

    def elapsed(self) -> float:
        """Seconds that never jump, and go on while the machine sleeps."""

    def zone(self) -> tzinfo: ...


class SystemClock:
    def __init__(self) -> None:
        self._zone: tuple[tzinfo, float] | None = None

    def now(self) -> float:
        return time.time()

    if sys.platform == "win32":

        def awake(self) -> float:
            from owl_desktop.system.windows import ticks

            return ticks.awake()

        def elapsed(self) -> float:
            from owl_desktop.system.windows import ticks

            return ticks.elapsed()

    elif sys.platform == "darwin":

        def awake(self) -> float:
            return time.clock_gettime(time.CLOCK_UPTIME_RAW)

        def elapsed(self) -> float:
            return time.clock_gettime(time.CLOCK_MONOTONIC_RAW)

    else:

        def awake(self) -> float:
            return time.clock_gettime(time.CLOCK_MONOTONIC)

        def elapsed(self) -> float:
            return time.clock_gettime(time.CLOCK_BOOTTIME)

    def zone(self) -> tzinfo:
        """A ZoneInfo, or the present offset from UTC where the system's zone has no name."""
        if not self._zone or self.elapsed() - self._zone[1] > _ZONE_KEPT_SECONDS:
            self._zone = (_local_zone(), self.elapsed())
        return self._zone[0]


def _local_zone() -> tzinfo:
    from zoneinfo import ZoneInfo

    if sys.platform != "win32":
        time.tzset()
    try:
        if name := os.environ.get("TZ", "").removeprefix(":"):
            return ZoneInfo(name.rpartition("zoneinfo/")[2])
        return _system_zone()
    except (LookupError, ValueError, OSError):
        return datetime.now().astimezone().tzinfo or UTC


def _system_zone() -> tzinfo:
    import warnings

    import tzlocal

    with warnings.catch_warnings(action="ignore"):  # it warns of a system with no zone set
        return tzlocal.reload_localzone()
