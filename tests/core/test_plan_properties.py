"""`plan` on thousands of seeded worlds, judged by a second reading of the rules.

The judge below uses nothing of `core` but its records.
"""

from datetime import time

import pytest

from owl_desktop.core.accounts import FaultKind, Window
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.reasons import ReasonCode
from tests.support.random_worlds import NOW, Dice
from tests.support.worlds import HOUR, MINUTE, at

SEEDS = range(3000)
BACK_AT = at("08:00")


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
        "talking": any(talk.job_id == each.id for talk in state.mode.talks),
        "manual": each.manual,
        "waits_for_job": parent and parent.state is not JobState.REVIEW,
        "backoff": each.ready_at > NOW,
        "model_limit": each.model == "opus" and any(one.until > NOW for one in known.model_holds),
        "project_missing": state.project_status[each.project_id].problem,
        "project_held": len(state.project_status[each.project_id].setup_failed_for) > 1,
        "agent_missing": known.tool.problem,
        "incompatible": held is FaultKind.INCOMPATIBLE,
        "sign_in": held is FaultKind.SIGN_IN,
        "needs_ceiling": known.billing == "by_use"
        and not state.accounts[each.account_id].daily_usd,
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
