"""A night whose Agents use up their Accounts' windows, as a provider would count them."""

from collections import defaultdict
from math import inf

from owl_desktop.core.accounts import Reading, Window
from tests.support.night import DAY, HOUR, Night
from tests.support.scripted_work import ScriptedRun

_LENGTHS = {Window.FIVE_HOUR: 5 * HOUR, Window.WEEKLY: 7 * DAY}
_POINTS_BETWEEN_REPORTS = 10  # every ceiling that is used with it is a multiple of this


class Provider:
    """A window opens at its first use. `used` has its percent and its reset."""

    def __init__(self):
        self.used = {}

    def open_windows(self, now, rates):
        for window in rates:
            if self.used.get(window, (0, now))[1] <= now + 1e-6:
                self.used[window] = 0, now + _LENGTHS[window]

    def readings(self, now):
        return [
            Reading(window, round(used, 4), at, now) for window, (used, at) in self.used.items()
        ]


class _MeteredRun(ScriptedRun):
    """It reports its usage when it starts and ends, at a reset, and every ten points."""

    def __init__(self, night, order, reporter, attempt):
        super().__init__(order, reporter, attempt)
        self._clock = night.clock
        self._provider = night.providers[order.account.name]
        self._rates = night.rates.get(order.project.name, {})

    def begin(self):
        super().begin()
        self._provider.open_windows(self._clock.now(), self._rates)
        self.report(*self._provider.readings(self._clock.now()))

    @property
    def seconds_left(self):
        """Until its next report, so that the night's clock stops there."""
        waits = [self.attempt.seconds - self.worked]
        for window, rate in self._rates.items():
            used, resets_at = self._provider.used[window]
            points = _POINTS_BETWEEN_REPORTS - (used + 1e-6) % _POINTS_BETWEEN_REPORTS + 1e-6
            waits += [resets_at - self._clock.now(), points / rate if rate else inf]
        return min(waits)

    def work(self, seconds):
        now, provider = self._clock.now(), self._provider
        self.worked += seconds
        for window, rate in self._rates.items():
            used, resets_at = provider.used[window]
            provider.used[window] = used + rate * seconds, resets_at
        is_done = self.worked >= self.attempt.seconds - 1e-6
        if not is_done:
            provider.open_windows(now, self._rates)
        self.report(*provider.readings(now))
        if is_done:
            self.end(self.attempt.cause, self.attempt.detail)


class MeteredNight(Night):
    """An Account whose Projects have `rates` must allow only one Run at a time."""

    def __init__(self, *args, **settings):
        super().__init__(*args, **settings)
        self.providers = defaultdict(Provider)  # by Account name
        self.rates = {}  # by Project name, the points of each window that a second of work uses
        self.workshop.launch = self._launch

    def _launch(self, order, reporter):
        script = self.workshop.script[order.job.id]
        attempt = script.pop(0) if script else self.workshop.attempt_for(order)
        run = _MeteredRun(self, order, reporter, attempt)
        self.workshop.runs.append(run)
        run.begin()
        return run
