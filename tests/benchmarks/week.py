"""A week of the real Scheduler on a made-up clock, beside strict head-of-line order.

Two Accounts with ceilings share a queue that never runs dry, and one attempt in five fails. The
user is away from 23:00 to 08:00. The target is that no slot is empty while a Job could use it.

The same week is then played with a user who works on both Accounts by day, to compare a flat weekly
ceiling with pacing.
"""

import sys
from contextlib import nullcontext
from math import inf
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

from owl_desktop.control.accounts import AccountOptions, EditAccount
from owl_desktop.core.accounts import Probe, Window
from owl_desktop.core.jobs import JobState
from owl_desktop.core.pacing import OFFERED_SHARE, OFFERED_WEEKLY
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause
from tests.support.metered_night import MeteredNight
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt

SEEDS = range(5)
JOBS_A_NIGHT = 30
FAILURE_RATE = 0.2
# Each Project's Account, and the points of five hours and of the week that an hour's work uses.
PROJECTS = {
    "api": ("work", 40, 2.4),
    "billing": ("work", 30, 1.8),
    "site": ("personal", 25, 1.5),
    "notes": ("personal", 15, 0.9),
}
STARTS_BELOW = {Window.FIVE_HOUR: 77, Window.WEEKLY: 67}
ACCOUNTS = ("work", "personal")
POINTS_A_DAY = (3, 6, 10)  # of the week, that a light, a middling and a heavy user want on average
CEILINGS = {  # the weekly ceiling and the daily share
    "flat 70%": (70, None),
    f"{OFFERED_SHARE}% a day, up to {OFFERED_WEEKLY}%": (OFFERED_WEEKLY, OFFERED_SHARE),
    "10% a day, up to 95%": (95, 10),
    "5% a day, up to 95%": (95, 5),
}


class Task:
    """A Job as the checker knows it: only from the Runs that it has seen end."""

    def __init__(self, dice):
        self.project = dice.choice(list(PROJECTS))
        self.account = PROJECTS[self.project][0]
        self.attempts = [
            Attempt(dice.uniform(15, 75) * MINUTE, Cause.CHECK_FAILED if fails else Cause.PASSED)
            for fails in [dice.random() < FAILURE_RATE for _ in range(3)]
        ]
        self.runs = self.failures = self.worked = self.ready_at = 0
        self.has_passed = False

    def next_attempt(self):
        """An interrupted Run's work is kept, so the next has only the rest to do."""
        whole = self.attempts[self.failures]
        return Attempt(whole.seconds - self.worked, whole.cause)

    def note(self, run, now):
        self.runs += 1
        if run.worked < run.attempt.seconds - 1e-6:
            self.worked += run.worked
        elif run.attempt.cause is Cause.PASSED:
            self.has_passed = True
        else:
            self.failures, self.worked = self.failures + 1, 0
            self.ready_at = now + 2 * MINUTE * 2 ** (self.failures - 1)

    @property
    def wants_a_run(self):
        return not self.has_passed and self.failures <= 2 and self.runs < 10


class Week(MeteredNight):
    """Before any time passes, it works out without `plan` how much of it a slot will waste."""

    driver = "command"

    def __init__(self, home, seed, slots, nights):
        super().__init__(home, start="2027-01-04 23:00", max_parallel=slots, review_limit=1000)
        self.empty_seconds = 0
        self._slots, self._noted = slots, set()
        self._usable_from, self._idle_after = inf, 10 * MINUTE
        for account in ACCOUNTS:
            self.add_account(account, self.driver)
        for name, (account, five_hour, weekly) in PROJECTS.items():
            self.add_project(name, account)
            self.rates[name] = {Window.FIVE_HOUR: five_hour / HOUR, Window.WEEKLY: weekly / HOUR}
        dice = Random(seed)
        tasks = [Task(dice) for _ in range(JOBS_A_NIGHT * nights)]
        self.tasks = {self.add(task.project): task for task in tasks}
        self.workshop.attempt_for = self._attempt_for
        self._run_clock, self.clock.run = self.clock.run, self._check_and_run_clock

    def live_a_day(self):
        self._usable_from = self.clock.now() + self._idle_after
        self.leave()
        self.advance(9 * HOUR)
        self._usable_from = inf
        self.come_back()
        if self.workshop.runs[-1].order.run.started_at > self.clock.now() - 9 * HOUR:
            is_short = any(run.worked < 30 * MINUTE for run in self.workshop.open_runs)
            self._idle_after = (30 if is_short else 10) * MINUTE
        self._spend_the_day()

    def _spend_the_day(self):
        self.advance(15 * HOUR)

    @property
    def jobs_in_review(self):
        return sum(job.state is JobState.REVIEW for job in self.snapshot.world.jobs.values())

    @property
    def runs_finished(self):
        return self.jobs_in_review + sum(task.failures for task in self.tasks.values())

    def _attempt_for(self, order):
        self._note_endings()
        return self.tasks[order.job.id].next_attempt()

    def _note_endings(self):
        for run in self.workshop.runs:
            if run.over and run not in self._noted:
                self._noted.add(run)
                self.tasks[run.order.job.id].note(run, self.clock.now())

    def _check_and_run_clock(self, seconds):
        self._note_endings()
        now, busy = self.clock.now(), {run.order.account.name for run in self.workshop.open_runs}
        could_start = sorted(self._could_start_at(name) for name in {*ACCOUNTS} - busy)
        for moment in could_start[: self._slots - len(busy)]:
            self.empty_seconds += max(now + seconds - max(moment, now), 0)
        self._run_clock(seconds)

    def _could_start_at(self, account):
        tasks = [task for task in self.tasks.values() if task.account == account]
        ready_at = min((task.ready_at for task in tasks if task.wants_a_run), default=inf)
        windows = self.providers[account].used.items()
        resets = [at for window, (percent, at) in windows if percent >= STARTS_BELOW[window]]
        return max([self._usable_from, ready_at, *resets])


class SharedWeek(Week):
    """Each day the user wants from half to one and a half times `points_a_day` of each Account.

    They work from 09:00 to 18:00. Each seed has its own hour of the reset, between 08:00 and 23:00,
    so the week holds seven whole nights. Owl learns of the user's use from its probes.
    """

    driver = "claude"

    def __init__(self, home, seed, points_a_day):
        super().__init__(home, seed, slots=2, nights=7)
        self.days_short = 0
        self._dice, self._points_a_day = Random(f"daytime {seed}"), points_a_day
        reset_hour = 8 + 15 * (seed % len(SEEDS) + 0.5) / len(SEEDS)
        self._resets_at = self.clock.now() + 7 * DAY - (23 - reset_hour) * HOUR
        self._before_reset = min(max((reset_hour - 9) / 9, 0), 1)  # of that day's work
        for name in ACCOUNTS:
            self.providers[name].used[Window.WEEKLY] = 0, self._resets_at
        self._work(1 - self._before_reset)
        self.workshop.probe_for = self._probe

    def _probe(self, account):
        return Probe(tuple(self.providers[account.name].readings(self.clock.now())))

    def _spend_the_day(self):
        is_last = self._resets_at < self.clock.now() + DAY
        self._work(self._before_reset if is_last else 1)
        super()._spend_the_day()

    def _work(self, share_of_day):
        is_short = False
        for name in ACCOUNTS:
            used, _ = self.providers[name].used[Window.WEEKLY]
            wanted = used + share_of_day * self._points_a_day * self._dice.uniform(0.5, 1.5)
            self.providers[name].used[Window.WEEKLY] = min(wanted, 100), self._resets_at
            is_short |= wanted > 100
        self.days_short += is_short


def head_of_line(world, now):
    """Owl's own plan, but nothing starts behind a Job that cannot."""
    decided = plan(world, now)
    pending = (job for job in world.queue if job.state is JobState.PENDING)
    in_line = [start.job is job for start, job in zip(decided.starts, pending, strict=False)]
    del decided.starts[[*in_line, False].index(False) :]
    return decided


class Result(NamedTuple):
    runs: int  # those that ran to their end
    jobs: int  # those that reached review
    empty_hours: float


def live(seed, slots, *, strict, nights=7):
    order = patch("owl_desktop.engine.context.plan", head_of_line) if strict else nullcontext()
    with TemporaryDirectory() as home, order, Week(Path(home), seed, slots, nights) as week:
        for _ in range(nights):
            week.live_a_day()
        return Result(week.runs_finished, week.jobs_in_review, round(week.empty_seconds) / HOUR)


def live_with_daytime_use(seed, points_a_day, weekly, share):
    """The Runs that finished, and the days on which the user ran out on either Account."""
    with TemporaryDirectory() as home, SharedWeek(Path(home), seed, points_a_day) as week:
        for name in ACCOUNTS:
            week.send(EditAccount(name, AccountOptions(weekly_ceiling=weekly, daily_share=share)))
        for _ in range(7):
            week.live_a_day()
        return week.runs_finished, week.days_short


def compare_pacing():
    print(f"\nWith daytime use, two at once (mean of {len(SEEDS)} seeded weeks)")
    print(f"  {'The user wants':<18}{'Weekly ceiling':<24}{'Runs finished':>14}{'Days short':>12}")
    for points in POINTS_A_DAY:
        for name, ceilings in CEILINGS.items():
            weeks = [live_with_daytime_use(seed, points, *ceilings) for seed in SEEDS]
            runs, short = (sum(each) / len(each) for each in zip(*weeks, strict=True))
            print(f"  {f'{points}% a day':<18}{name:<24}{runs:>14.1f}{short:>12.1f}")


def main():
    print(f"A week of nights with two Accounts (mean of {len(SEEDS)} seeded weeks)")
    print(f"  {'':<24}{'Runs finished':>14}{'Jobs in review':>16}{'Usable slot-time empty':>24}")
    wasted = 0
    for slots in (1, 2):
        means = {}
        for name, strict in (("head of line", True), ("Owl", False)):
            weeks = [live(seed, slots, strict=strict) for seed in SEEDS]
            mean = means[name] = Result(*(sum(x) / len(x) for x in zip(*weeks, strict=True)))
            label = f"{slots} at once, {name}"
            print(f"  {label:<24}{mean.runs:>14.1f}{mean.jobs:>16.1f}{mean.empty_hours:>22.2f} h")
        owl, strict = means["Owl"], means["head of line"]
        print(f"  {'gain':<24}{owl.runs / strict.runs:>13.2f}×{owl.jobs / strict.jobs:>15.2f}×")
        wasted += owl.empty_hours
    compare_pacing()
    return int(wasted > 0)


if __name__ == "__main__":
    sys.exit(main())
