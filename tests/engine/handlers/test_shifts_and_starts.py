import pytest

from owl_desktop.control.app import GetStatus, Pause, StartShift, StopShift
from owl_desktop.control.jobs import FROZEN_RUN_HOLDS_SLOT, StartJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.machine import Presence
from owl_desktop.core.runs import Cause
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt

pytestmark = pytest.mark.usefixtures("two_accounts")


@pytest.fixture
def frozen(night):
    job_id = night.add("api")
    night.be_away()
    night.come_back()
    return job_id


def shifts(night):
    return night.send(GetStatus()).shifts


def test_a_shift_works_while_the_user_does_and_its_last_run_finishes(night):
    night.set(hours="01:00-06:00")
    ids = [night.add("api", Attempt(40 * MINUTE)) for _ in range(3)]
    night.send(StartShift())
    night.tell_machine(presence=Presence.UNKNOWN)
    night.come_back()
    night.advance(90 * MINUTE)
    assert [night.job(each).state for each in ids] == ["review", "review", "pending"]
    assert shifts(night) == ()


def test_a_shift_is_for_its_own_account_and_survives_a_restart(night):
    night.send(StartShift(account="spare"))
    night.restart()
    _, covered = night.add("api"), night.add("web")
    assert night.started == [covered]


def test_a_second_shift_extends_the_first(night):
    night.send(StartShift())
    assert f"{night.send(StartShift(seconds=30 * MINUTE)).until:%H:%M}" == "00:30"
    night.send(StopShift())
    assert shifts(night) == ()


def test_a_shift_can_end_with_its_queue(night):
    night.add("api")
    night.send(StartShift(seconds=DAY, until_empty=True))
    assert len(shifts(night)) == 1
    night.advance(HOUR)
    assert shifts(night) == ()


def test_a_shift_thaws_but_does_not_lift_the_need_for_power(night, frozen):
    night.send(StartShift())
    assert not night.job(frozen).run.frozen
    night.tell_machine(on_power=False)
    assert night.job(frozen).run.frozen


def test_start_lifts_what_the_user_may_decide_and_input_does_not_freeze_it(night):
    night.set(hours="01:00-06:00", review_limit=1)
    night.tell_machine(on_power=False)
    night.add("api")
    in_review, job_id = night.add("api"), night.add("api", Attempt(1, Cause.AGENT_ERROR))
    night.send(StartJob(in_review))
    night.advance(HOUR)
    night.send(StartJob(job_id))
    night.advance(2)
    assert night.job(job_id).reason.code == "backoff"
    night.send(StartJob(job_id))
    night.come_back()
    night.advance(30 * MINUTE)
    assert night.job(job_id).state == "review"


def test_any_other_reason_refuses_a_start(night):
    first, waiting, other = night.add("api"), night.add("api", after=1), night.add("web")

    def refusal(job_id):
        with pytest.raises(OwlError) as raised:
            night.send(StartJob(job_id))
        return raised.value.code

    assert refusal(waiting) == "waits_for_job"
    night.send(StartJob(first))
    assert refusal(other) == "global_cap"
    night.send(Pause())
    assert refusal(other) == "paused"
    assert night.started == [first]


def test_start_thaws_a_frozen_job(night, frozen):
    night.send(StartJob(frozen))
    night.advance(HOUR)
    assert (night.job(frozen).state, night.started) == ("review", [frozen])


def test_start_offers_to_end_the_frozen_run_that_holds_the_slot(night, frozen):
    job_id = night.add("web")
    with pytest.raises(OwlError) as raised:
        night.send(StartJob(job_id))
    assert raised.value.code == FROZEN_RUN_HOLDS_SLOT
    assert night.send(StartJob(job_id, end_frozen=True)).state == "active"
    assert night.job(frozen).runs[0].outcome == "interrupted"


def test_an_owl_that_serves_one_start_takes_nothing_else_from_the_queue(night):
    other, mine = night.add("api"), night.add("web")
    night.quit()
    night.open(serving=False)
    night.be_away()
    night.send(StartJob(mine))
    night.advance(DAY)
    assert (night.started, night.job(other).reason.code) == ([mine], "app_stopped")
