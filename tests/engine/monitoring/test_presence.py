import pytest

from owl_desktop.control.app import GetReport, GetStatus, Pause, Resume
from owl_desktop.core.machine import Machine, Presence
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt


@pytest.fixture
def working(night):
    """A two-hour Run that idleness started, ten minutes in."""
    night.add("api", Attempt(2 * HOUR))
    night.be_away()
    night.advance(10 * MINUTE)
    return night.workshop.runs[0]


def causes(night):
    return [run.cause for run in night.job(1).runs]


def test_work_starts_only_after_idle_after(night):
    job_id = night.add("api")
    night.advance(HOUR)
    night.leave()
    night.advance(10 * MINUTE - 1)
    assert night.job(job_id).reason.code == "machine_in_use"
    night.advance(1)
    assert night.started == [job_id]


@pytest.mark.parametrize(
    ("machine", "code"),
    [
        ({"presence": Presence.UNKNOWN}, "idle_unknown"),
        ({"screen_held": True}, "machine_in_use"),
        ({"on_power": False}, "on_battery"),
    ],
)
def test_a_machine_that_is_not_surely_free_starts_nothing(night, machine, code):
    night.be_away()
    night.tell_machine(**machine)
    job_id = night.add("api")
    night.advance(DAY)
    assert (night.started, night.job(job_id).reason.code) == ([], code)


def test_status_says_unknown_rather_than_not_idle(night):
    night.tell_machine(presence=Presence.UNKNOWN)
    assert night.send(GetStatus()).idle is None


def test_input_freezes_a_run_before_the_scheduler_turns(night, working):
    night.scheduler.machine_changed(Machine(presence=Presence.HERE))
    assert working.frozen


def test_idleness_within_the_grace_thaws_the_same_run(night, working):
    night.come_back()
    assert night.job(1).run.frozen
    night.advance(4 * MINUTE)
    night.leave()
    night.advance(DAY)
    assert (causes(night), night.job(1).runs[0].worked_seconds) == (["passed"], 2 * HOUR)


def test_staying_past_the_grace_interrupts_the_run(night, working):
    night.come_back()
    night.advance(15 * MINUTE - 1)
    assert not working.over
    night.advance(1)
    assert (causes(night), night.job(1).state, night.job(1).ttl) == (
        ["user_returned"],
        "pending",
        9,
    )


def test_a_grace_of_zero_ends_the_run_at_once(night, working):
    night.set(grace="0s")
    night.come_back()
    assert causes(night) == ["user_returned"]


def test_losing_power_freezes_and_regaining_it_thaws(night, working):
    night.tell_machine(on_power=False)
    assert working.frozen
    night.tell_machine(on_power=True)
    assert not working.frozen


@pytest.mark.parametrize(
    ("worked", "wait"), [(19 * MINUTE, 30 * MINUTE), (20 * MINUTE, 10 * MINUTE)]
)
def test_after_a_coffee_break_the_next_start_waits_three_times_as_long(
    night, working, worked, wait
):
    night.advance(worked)
    night.come_back()
    night.advance(HOUR)
    night.leave()
    night.advance(wait - 1)
    assert night.started == [1]
    night.advance(1)
    assert night.started == [1, 1]


def test_a_long_sleep_is_one_interruption_and_is_accounted_for(night, working):
    night.clock.sleep(8 * HOUR)
    night.advance(10 * MINUTE - 1)
    assert causes(night) == ["slept"]
    night.advance(HOUR)
    assert causes(night) == ["slept", "passed"]
    (lost,) = night.send(GetReport()).lost_time
    assert lost.text.startswith("asleep")
    assert "23:10–07:10" in lost.text


def test_after_a_short_sleep_the_same_run_carries_on_once_idle_again(night, working):
    night.clock.sleep(MINUTE)
    night.settle()
    assert working.frozen
    night.advance(DAY)
    assert causes(night) == ["passed"]


@pytest.mark.parametrize("jump", [DAY, -DAY])
def test_a_jump_of_the_clock_neither_shortens_nor_stretches_the_grace(night, working, jump):
    night.come_back()
    night.clock.jump(jump)
    night.advance(15 * MINUTE - 1)
    assert not working.over
    night.advance(1)
    assert working.over


def test_hours_hold_work_back_until_they_open(night):
    night.set(hours="01:00-06:00")
    night.be_away()
    job_id = night.add("api")
    assert night.job(job_id).reason.code == "outside_hours"
    night.advance(DAY)
    assert f"{night.job(job_id).runs[0].started_at:%H:%M}" == "01:00"


def test_a_pause_freezes_while_the_grace_runs_and_survives_a_restart(night, working):
    night.send(Pause())
    assert working.frozen
    night.advance(15 * MINUTE)
    night.restart()
    night.advance(HOUR)
    assert (causes(night), night.job(1).reason.code) == (["paused"], "paused")
    night.send(Resume())
    assert night.started == [1, 1]


def test_the_machine_is_kept_awake_only_while_there_is_work_and_power(night):
    def is_kept_awake():
        return night.snapshot.plan.keep_awake

    assert not is_kept_awake()
    night.add("api")
    assert is_kept_awake()
    night.tell_machine(on_power=False)
    assert not is_kept_awake()
    night.tell_machine(on_power=True)
    night.be_away()
    night.advance(HOUR)
    assert not is_kept_awake()


def test_one_notice_sums_up_the_night_on_return(night):
    night.add("api")
    night.add("api")
    night.be_away()
    night.advance(8 * HOUR)
    night.come_back()
    night.leave()
    night.advance(HOUR)
    night.come_back()
    assert [(each.kind, each.body) for each in night.notices] == [("summary", "2 to review.")]
