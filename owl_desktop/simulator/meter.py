"""Stands in for an Account's provider, whose figures rise evenly while Agents work."""

from math import inf

from msgspec.structs import replace

from owl_desktop.core import usage
from owl_desktop.core.accounts import AccountStatus, Reading, Window
from owl_desktop.core.daily import next_midnight
from owl_desktop.core.runs import Launch
from owl_desktop.core.world import World
from owl_desktop.simulator.estimates import Estimate

# A ceiling is looked at this long after it is reached, so that rounding cannot leave it just short.
_PAST_THE_CEILING_SECONDS = 0.001
_WINDOWS = tuple(Window)


class Meter:
    """The use of one Account from `now` on, for as long as the same Runs work on it."""

    def __init__(
        self, world: World, account_id: int, runs: list[tuple[Estimate, Launch]], now: float
    ) -> None:
        self.runs = runs
        self._world = world
        self._account = world.accounts[account_id]
        self._status = world.account_status[account_id]
        self._since = now
        launches = set()
        five_hour = weekly = self._usd_rate = 0.0
        for estimate, launch in runs:
            launches.add(launch)
            five_hour += estimate.five_hour_percent / estimate.seconds
            weekly += estimate.weekly_percent / estimate.seconds
            self._usd_rate += estimate.usd / estimate.seconds
        live = {reading.window: reading for reading in usage.live_readings(self._status, now)}
        self._rates = [
            (live.get(window) or Reading(window, 0, now + window.seconds, now), rate)
            for window, rate in zip(_WINDOWS, (five_hour, weekly), strict=True)
            if rate or window in live
        ]
        # When a figure reaches a ceiling, or starts again from nothing.
        self.turns_at = min(self._window_turn(launches), self._money_turn())

    def status_at(self, now: float) -> AccountStatus:
        seconds = now - self._since
        readings = [
            Reading(reading.window, reading.percent + rate * seconds, reading.lapses_at, now)
            for reading, rate in self._rates
        ]
        status = replace(self._status, readings=tuple(readings))
        return usage.with_spending(status, self._usd_rate * seconds, self._since, self._world.zone)

    def _window_turn(self, launches: set[Launch]) -> float:
        turn = inf
        for reading, rate in self._rates:
            for launch in launches:
                ceiling = usage.ceiling_for(
                    self._world, self._account, reading, launch, self._since
                )
                turn = min(turn, reading.lapses_at, self._used_up(ceiling - reading.percent, rate))
        return turn

    def _money_turn(self) -> float:
        if self._account.daily_usd is None:
            return inf
        left = self._account.daily_usd - usage.spent_today(self._status, self._since)
        midnight = next_midnight(self._since, self._world.zone)
        return min(midnight, self._used_up(left, self._usd_rate))

    def _used_up(self, left: float, rate: float) -> float:
        return self._since + max(left, 0) / rate + _PAST_THE_CEILING_SECONDS if rate else inf
