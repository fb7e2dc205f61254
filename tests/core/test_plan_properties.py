"""`plan` on thousands of seeded worlds, judged by a second reading of the rules.

The judge below uses nothing of `core` but its records.
"""

from datetime import time
from random import Random

import pytest

from owl_desktop.core.accounts import FaultKind, Hold, Reading, Tool, Window
from owl_desktop.core.daily import Hours
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.projects import ProjectStatus
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import Mode, Shift
from tests.support.worlds import HOUR, MINUTE, account, after, at, job, project, status, world

SEEDS = range(3000)
NOW = at("05:00")
BACK_AT = at("08:00")
STATES = [JobState.PENDING] * 20 + list(JobState)


class Dice(Random):
    def rarely(self, value=True, otherwise=False):
        return value if self.random() < 0.05 else otherwise

    def moment(self):
        return NOW + self.choice([-HOUR, -1, 0, 1, MINUTE, 2 * HOUR, 4 * HOUR])

    def status(self):
        percents = [0, 5, 10, 20, 26, 27, 50, 66, 67, 76, 77, 80, 100]
        readings = [
            Reading(window, self.choice(percents), self.moment(), NOW - self.choice([1, HOUR]))
            for window in Window
            if self.random() < 0.5
        ]
        hold = Hold(self.choice(list(FaultKind)), "", self.moment())
        return status(
            *readings,
            tool=Tool(problem=self.rarely("Gone", None), can_probe=self.random() < 0.3),
            hold=hold if self.random() < 0.2 else None,
            spent_usd=self.choice([0, 9.6, 9.8]),
            spent_until=at("00:00", days=1),
        )

    def job(self, id, projects):
        home = self.choice(projects)
        return job(
            id,
            home.id,
            self.rarely(1, home.account_id),  # its Project has changed Account since
            rank=self.randint(1, 20),
            state=self.choice(STATES),
            manual=self.rarely(),
            ready_at=self.moment() if self.random() < 0.2 else 0,
            **(after(self.randint(1, id - 1)) if id > 1 and self.random() < 0.15 else {}),
        )

    def world(self):
        account_ids = range(1, self.randint(1, 3) + 1)
        projects = [
            project(id, self.choice(account_ids), max_parallel=self.randint(1, 2))
            for id in range(1, self.randint(1, 5) + 1)
        ]
        accounts = [
            account(
                id,
                max_parallel=self.randint(1, 3),
                daily_usd=self.choice([None, None, 10]),
                focus_project_id=self.choice(
                    [None, *(p.id for p in projects if p.account_id == id)]
                ),
            )
            for id in account_ids
        ]
        shift = Shift(self.choice([None, *account_ids]), self.moment())
        return world(
            *(self.job(id, projects) for id in range(1, self.randint(1, 14) + 1)),
            accounts=accounts,
            projects=projects,
            statuses={id: self.status() for id in account_ids},
            project_statuses={
                each.id: ProjectStatus(
                    problem=self.rarely("Gone", None), setup_failed_for=self.rarely((1, 2), (1,))
                )
                for each in projects
            },
            settings=Settings(
                max_parallel=self.randint(1, 5),
                review_limit=self.choice([1, 20]),
                back_at=self.choice([None, time(8)]),
                hours=self.rarely(Hours(time(6), time(9)), Hours(time(22), time(12))),
            ),
            mode=Mode(
                paused=self.rarely(),
                shifts=(shift,) if self.random() < 0.3 else (),
                after_short_break=self.rarely(),
            ),
            machine=Machine(
                presence=self.rarely(Presence.UNKNOWN, self.rarely(Presence.HERE, Presence.AWAY)),
                last_input_at=NOW - self.choice([9, 10, 20, 30, 300, 400]) * MINUTE,
                screen_held=self.rarely(),
                on_power=not self.rarely(),
            ),
            serving=not self.rarely(),
            free_bytes=self.rarely(10**9, 10**12),
        )


def is_near_a_ceiling(state, owner, on_shift):
    known = state.account_status[owner.id]
    for reading in known.readings:
        ceiling = 70
        if reading.window is Window.FIVE_HOUR:
            is_morning = state.settings.back_at and not on_shift and reading.resets_at > BACK_AT
            ceiling = 30 if is_morning else 80
        if reading.resets_at > NOW and ceiling - reading.percent <= 3:
            return True
    return owner.daily_usd is not None and known.spent_usd >= 0.97 * owner.daily_usd


def obstacles(state, each):
    """Every reason but the caps, in the order of precedence."""
    settings, machine, known = state.settings, state.machine, state.account_status[each.account_id]
    parent, hold = state.jobs.get(each.parent_id), known.hold
    awaits_probe = hold and known.tool.can_probe and hold.kind is not FaultKind.USAGE_LIMIT
    held = hold.kind if hold and (hold.until > NOW or awaits_probe) else None
    shifts = [shift.account_id for shift in state.mode.shifts if shift.until > NOW]
    on_shift = None in shifts or each.account_id in shifts
    idle_minutes = (NOW - machine.last_input_at) / MINUTE
    is_away = machine.presence is Presence.AWAY and not machine.screen_held
    is_idle = is_away and idle_minutes >= (30 if state.mode.after_short_break else 10)
    reviews = [one for one in state.jobs.values() if one.state is JobState.REVIEW]
    applies = {
        "manual": each.manual,
        "waits_for_job": parent and parent.state is not JobState.REVIEW,
        "backoff": each.ready_at > NOW,
        "project_missing": state.project_status[each.project_id].problem,
        "project_held": len(state.project_status[each.project_id].setup_failed_for) > 1,
        "agent_missing": known.tool.problem,
        "sign_in": held is FaultKind.SIGN_IN,
        "ceiling": is_near_a_ceiling(state, state.accounts[each.account_id], on_shift),
        "account_held": held in (FaultKind.USAGE_LIMIT, FaultKind.OUTAGE),
        "review_limit": sum(one.project_id == each.project_id for one in reviews)
        >= settings.review_limit,
        "low_disk": state.free_bytes < settings.min_free_disk,
        "paused": state.mode.paused,
        "app_stopped": not state.serving,
        "outside_hours": not on_shift and settings.hours.opens == time(6),
        "idle_unknown": not on_shift and machine.presence is Presence.UNKNOWN,
        "machine_in_use": not on_shift and not is_idle,
        "on_battery": not machine.on_power,
    }
    return [code for code, holds in applies.items() if holds]


def full_caps(state, each, takers):
    """The caps that leave `each` no room, beside the open Runs and these other Jobs."""
    holders = [*state.runs, *takers]
    room = {
        "project_cap": state.projects[each.project_id].max_parallel
        - sum(one.project_id == each.project_id for one in holders),
        "account_cap": state.accounts[each.account_id].max_parallel
        - sum(one.account_id == each.account_id for one in holders),
        "global_cap": state.settings.max_parallel - len(holders),
    }
    return [code for code, left in room.items() if left <= 0]


class Case:
    def __init__(self, seed):
        self.seed, self.world = seed, Dice(seed).world()
        self.plan = plan(self.world, NOW)
        given = {start.job.id for start in self.plan.starts} | self.plan.awaiting_probe
        self.takers = [self.world.jobs[job_id] for job_id in given]
        pending = [each for each in self.world.jobs.values() if each.state is JobState.PENDING]
        self.waiting = [each for each in pending if each.id not in given]
        self.runnable = [each for each in self.waiting if not obstacles(self.world, each)]

    def __repr__(self):
        return f"<seed {self.seed}>"

    def place(self, each):
        is_focused = self.world.accounts[each.account_id].focus_project_id == each.project_id
        return not is_focused, each.rank, each.id


@pytest.fixture(scope="module")
def cases():
    return [Case(seed) for seed in SEEDS]


def test_the_worlds_show_every_reason_and_every_kind_of_start(cases):
    codes = {case.plan.reason(each).code for case in cases for each in case.waiting}
    starts = [start for case in cases for start in case.plan.starts]
    assert codes == set(ReasonCode)
    assert len(starts) > 500
    assert sum(start.ahead_of is not None for start in starts) > 20
    assert {start.launch for start in starts} == {"idle", "shift"}


def test_no_cap_ceiling_or_other_limit_is_passed(cases):
    for case in cases:
        for each in case.takers:
            others = [one for one in case.takers if one is not each]
            assert each.state is JobState.PENDING, case
            assert obstacles(case.world, each) + full_caps(case.world, each, others) == [], case


def test_no_slot_is_empty_while_a_job_could_run(cases):
    for case in cases:
        for each in case.runnable:
            assert full_caps(case.world, each, case.takers), case


def test_no_runnable_job_is_overtaken_except_by_focus(cases):
    for case in cases:
        for each in case.runnable:
            ahead = [one for one in case.takers if case.place(one) < case.place(each)]
            assert full_caps(case.world, each, ahead), case


def test_every_waiting_job_has_the_first_reason_that_applies(cases):
    for case in cases:
        for each in case.waiting:
            first, *_ = obstacles(case.world, each) + full_caps(case.world, each, case.takers)
            reason = case.plan.reason(each)
            assert (reason.code, bool(reason.text)) == (first, True), case


def test_no_run_starts_on_a_stale_reading_if_the_account_can_be_probed(cases):
    for case in cases:
        for start in case.plan.starts:
            known = case.world.account_status[start.job.account_id]
            is_fresh = any(NOW - each.read_at <= 15 * MINUTE for each in known.readings)
            assert is_fresh or not known.tool.can_probe, case


def test_owl_never_sleeps_through_a_time_at_which_a_job_could_start(cases):
    for case in cases:
        if not (case.takers or case.plan.probes):
            just_before = min(case.plan.wake_at or NOW + 5 * HOUR, NOW + 5 * HOUR) - 0.5
            later = plan(case.world, just_before)
            assert (later.starts, later.probes) == ([], set()), case
