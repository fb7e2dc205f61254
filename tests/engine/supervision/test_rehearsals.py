"""When a rehearsal starts by itself."""

import pytest

from owl_desktop.control.app import StartShift
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.core.runs import Cause
from tests.support.night import HOUR, MINUTE, Night
from tests.support.scripted_work import Attempt


@pytest.fixture
def night(tmp_path):
    with Night(tmp_path) as night:
        night.add_account("work")
        night.add_project("api", "work", checks=("test",))
        night.workshop.rehearsal_for = lambda order: Attempt(5 * MINUTE)
        yield night


def rehearsed(night):
    return [[work.job_id for work in each.order.stack.works] for each in night.workshop.rehearsals]


def work_through(night, jobs, seconds=3 * HOUR):
    for _ in range(jobs):
        night.add("api", Attempt(MINUTE))
    night.be_away()
    night.advance(seconds)


def test_a_slow_one_lets_the_queue_go_first_for_a_while(night):
    work_through(night, 5)

    assert rehearsed(night) == [[1, 2], [1, 2, 3, 4, 5]]


def test_a_quick_one_follows_each_run_but_the_first_and_spends_no_ttl(night):
    night.workshop.rehearsal_for = lambda order: Attempt(30)

    work_through(night, 3)

    assert rehearsed(night) == [[1, 2], [1, 2, 3]]
    assert [(night.job(n).ttl, len(night.job(n).runs)) for n in (1, 2, 3)] == [(9, 1)] * 3
    assert not night.snapshot.plan.keep_awake


def test_with_no_checks_it_waits_for_the_queue(night):
    night.send(EditProject("api", ProjectOptions(checks=())))

    work_through(night, 4)

    assert rehearsed(night) == [[1, 2, 3, 4]]


def test_it_ignores_the_review_limit_and_is_repeated_when_the_base_moves(night):
    night.set(review_limit=2)
    work_through(night, 3)

    night.workshop.base = "newer"
    night.advance(2 * HOUR)

    assert rehearsed(night) == [[1, 2], [1, 2]]


def test_it_keeps_a_shift_open_and_the_machine_awake(night):
    night.add("api", Attempt(MINUTE))
    night.add("api", Attempt(MINUTE))
    night.send(StartShift(until_empty=True))

    night.advance(4 * MINUTE)
    assert (len(night.snapshot.shifts()), night.snapshot.plan.keep_awake) == (1, True)
    night.advance(4 * MINUTE)
    assert (night.snapshot.shifts(), night.snapshot.plan.keep_awake) == ((), False)


def test_it_freezes_is_abandoned_after_the_grace_and_begins_again(night):
    work_through(night, 2, 4 * MINUTE)
    (first,) = night.workshop.rehearsals

    night.come_back()
    assert first.frozen
    night.advance(HOUR)
    assert (first.over, len(rehearsed(night))) == (True, 1)

    night.be_away()
    night.advance(HOUR)
    assert "passes_together" in [each.code for each in night.job(2).evidence]


def test_one_that_keeps_failing_is_given_up(night):
    night.workshop.rehearsal_for = lambda order: Attempt(MINUTE, Cause.SETUP_FAILED)

    work_through(night, 2, 12 * HOUR)

    assert len(rehearsed(night)) == 3
    assert not night.snapshot.plan.keep_awake
