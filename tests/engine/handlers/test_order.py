import pytest

from owl_desktop.control.accounts import AccountOptions, EditAccount
from owl_desktop.control.jobs import DropJob, MoveJobs, ReorderJob, RetryJob
from owl_desktop.control.projects import (
    ClearFocus,
    EditProject,
    ListProjects,
    ProjectOptions,
    RemoveProject,
    SetFocus,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause
from tests.support.night import DAY, HOUR
from tests.support.scripted_work import Attempt

pytestmark = pytest.mark.usefixtures("two_accounts")


def focused(night):
    return [project.name for project in night.send(ListProjects()) if project.focus]


def test_jobs_of_every_project_start_oldest_first(night):
    ids = [night.add(project) for project in ("web", "api", "api", "web")]
    night.be_away()
    night.advance(DAY)
    assert night.started == ids


def test_a_job_that_can_never_start_holds_up_no_other(night):
    stuck, free = night.add("api"), night.add("web")
    night.workshop.missing_projects.add("api")
    night.be_away()
    night.advance(DAY)
    assert night.started == [free]
    job = night.job(stuck)
    assert (job.position, job.ttl, job.reason.code) == (1, 10, "project_missing")


@pytest.mark.parametrize(
    ("position", "order"), [(1, [2, 1, 3, 4]), (2, [1, 2, 3, 4]), (4, [1, 3, 4, 2])]
)
def test_a_reorder_lands_on_its_position_and_survives_a_restart(night, position, order):
    for _ in range(4):
        night.add("api")
    assert night.send(ReorderJob(2, position)).position == position
    night.restart()
    assert night.queue() == order


@pytest.mark.parametrize("position", [0, 3, -1])
def test_a_position_out_of_range_is_refused(night, position):
    ids = [night.add("api"), night.add("api")]
    with pytest.raises(OwlError, match="the queue has positions 1 to 2"):
        night.send(ReorderJob(ids[0], position))
    assert night.queue() == ids


def test_moving_into_the_same_gap_again_and_again_keeps_the_order(night):
    order = [night.add("api") for _ in range(5)]
    for _ in range(80):
        order.insert(1, order.pop())
        night.send(ReorderJob(order[1], 2))
    night.restart()
    assert night.queue() == order


def test_a_move_lands_right_though_the_job_it_was_dropped_on_has_gone(night):
    for _ in range(5):
        night.add("api")
    night.send(DropJob(2))
    night.send(DropJob(4))
    night.send(MoveJobs((5, 4), before=2))
    assert night.queue() == [1, 5, 3]
    night.send(MoveJobs((3, 1), before=None))
    assert night.queue() == [5, 1, 3]


def test_a_retry_returns_a_job_to_the_place_it_had(night):
    first = night.add("api", Attempt(cause=Cause.ASKED))
    others = [night.add("web", Attempt(DAY)), night.add("api")]
    night.be_away()
    night.advance(HOUR)
    assert night.queue() == others
    night.send(RetryJob(first))
    assert night.queue() == [first, *others]


def test_each_cap_names_itself_and_who_holds_the_slot(night):
    night.add_project("docs", "work")
    running, *waiting = (night.add(project) for project in ("api", "api", "docs", "web"))
    night.be_away()
    reasons = [night.job(each).reason for each in waiting]
    assert [each.code for each in reasons] == ["project_cap", "account_cap", "global_cap"]
    assert all(f"#{running}" in each.text for each in reasons)


def test_raising_a_cap_takes_effect_at_once(night):
    ids = [night.add(project) for project in ("api", "api", "web")]
    night.be_away()
    night.set(max_parallel=3)
    assert night.started == [ids[0], ids[2]]
    night.send(EditProject("api", ProjectOptions(max_parallel=2)))
    assert night.job(ids[1]).reason.code == "account_cap"
    night.send(EditAccount("work", AccountOptions(max_parallel=2)))
    assert night.job(ids[1]).state == "active"


def test_focus_orders_and_never_filters(night):
    older, younger = night.add("api"), night.add("web")
    night.send(SetFocus("WEB"))
    night.restart()
    night.be_away()
    assert night.queue() == [older, younger]
    assert night.job(younger).run.ahead_of == older
    assert f"Focus put it ahead of #{older}" in night.job(older).reason.text
    night.advance(DAY)
    assert night.started == [younger, older]


def test_an_account_has_one_focus(night):
    night.add_project("docs", "work")
    for project in ("api", "web", "docs"):
        night.send(SetFocus(project))
    assert focused(night) == ["web", "docs"]
    night.send(ClearFocus("web"))
    assert focused(night) == ["docs"]


def test_a_focus_goes_when_its_project_changes_account_or_is_removed(night):
    night.send(SetFocus("api"))
    night.send(SetFocus("web"))
    night.send(EditProject("api", ProjectOptions(account="spare")))
    assert focused(night) == ["web"]
    night.send(RemoveProject("web"))
    night.add_project("web", "spare")
    assert focused(night) == []


def test_a_job_stays_with_the_account_it_was_added_on(night):
    before = night.add("api")
    night.send(EditProject("api", ProjectOptions(account="spare")))
    assert [night.job(each).account for each in (before, night.add("api"))] == ["work", "spare"]
