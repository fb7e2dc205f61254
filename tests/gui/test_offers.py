"""The window offers what a Job allows, and no more."""

import pytest
from msgspec.structs import replace

from owl_desktop.control.app import CollectGarbage
from owl_desktop.control.jobs import DropJob, StartJob
from owl_desktop.core.actions import Action
from owl_desktop.core.jobs import JobState
from owl_desktop.core.projects import Delivery
from owl_desktop.engine.monitoring import cleanup
from owl_desktop.gui.reading.action_bar import ActionBar
from owl_desktop.gui.reading.offers import Choice, offer_for
from tests.support.gui import KEEPS_WORKING
from tests.support.repositories import files_at

NEED_NO_ACTION = {
    Choice.ADD_AGAIN,
    Choice.COPY_BRANCH,
    Choice.OPEN_EDITOR,
    Choice.OPEN_TERMINAL,
    Choice.OPEN_FOLDER,
}


def offered_in_detail(gui, job_id):
    gui.context.open_job(job_id)
    bar = gui.find("Job detail").findChild(ActionBar)
    return gui.wait_until(lambda: {key for key, each in bar.choices.items() if each.isEnabled()})


def test_no_state_offers_what_its_actions_leave_out(gui):
    job = gui.run(gui.add_job())

    for state in JobState:
        for delivery in Delivery:
            assert (
                offer_for(replace(job, state=state, actions=()), delivery).choices == NEED_NO_ACTION
            )
    only_drop = offer_for(replace(job, actions=(Action.DROP,)), Delivery.MERGE)
    assert only_drop.choices - NEED_NO_ACTION == {Choice.DROP}


def test_an_active_job_cannot_be_edited(gui):
    job_id = gui.add_job(does=KEEPS_WORKING)
    gui.send(StartJob(job_id))
    table = gui.open("Queue").table
    table.select(job_id)

    disabled = {
        each.text() for each in table.actions() if each.isVisible() and not each.isEnabled()
    }

    assert disabled == {"Edit…", "Start now", "Move to the Backlog"}
    offered = offered_in_detail(gui, job_id)
    assert offered - NEED_NO_ACTION == {Choice.STOP, Choice.EXTEND, Choice.DROP}


@pytest.mark.parametrize("is_expired", [False, True])
def test_only_a_job_whose_work_is_kept_can_be_restored(gui, monkeypatch, is_expired):
    job = gui.run(gui.add_job())
    gui.send(DropJob(job.id))
    if is_expired:
        monkeypatch.setattr(cleanup, "KEEP_DROPPED_SECONDS", 0)
        assert gui.send(CollectGarbage()).expired == 1

    page = gui.open("History")
    gui.wait_until(page.table.current)

    assert page.restore.isEnabled() is not is_expired
    assert (Choice.RESTORE in offered_in_detail(gui, job.id)) is not is_expired


def test_the_main_button_keeps_the_branch_if_the_project_says_so(gui):
    repository = gui.add_project(delivery=Delivery.KEEP)
    job = gui.run(gui.add_job())
    gui.open("Review")
    gui.press("Return")
    pane = gui.window.shown
    gui.wait_until(lambda: pane.detail)
    assert pane.bar.primary.text() == "Keep branch"
    assert pane.bar.choices[Choice.MERGE].isEnabled()

    gui.press("Ctrl+Return")

    gui.wait_until(lambda: gui.job(job.id).cause == "kept", "the branch to be kept")
    assert files_at(repository, "main") == {"a.txt"}
    assert files_at(repository, job.branch) == {"a.txt", "job1.txt"}
