import shutil

import pytest

from owl_desktop.control.app import Pause
from owl_desktop.control.jobs import DropJob, EditJob, StartJob
from tests.support.forms import see, seen
from tests.support.gui import FAILS, KEEPS_WORKING, MARKUP, rows


def test_the_page_says_what_owl_does_and_why_each_job_waits(gui):
    first = gui.add_job("First")
    gui.add_job("Second", after=first)
    gui.run(gui.add_job("Third", FAILS))
    page = gui.open("Queue")
    assert page.state.label.text() == gui.link.snapshot.headline.text
    ready, waiting, retrying = (row[4] for row in rows(page.table))
    assert ready.startswith("Queued\nStarts when the machine has been idle")
    assert waiting.startswith("Waiting\nStarts after #1")
    assert retrying.startswith("Retry at ")
    assert [row[5] for row in rows(page.table)] == ["10 of 10", "10 of 10", "9 of 10"]


def test_a_reason_that_all_share_is_said_once_and_the_titles_get_its_room(gui):
    title = "Move the invoice export to streaming, and keep its columns as they are"
    gui.add_job(does=KEEPS_WORKING)
    gui.add_job(title)
    gui.add_job()
    page = gui.open("Queue")
    assert seen(gui).count("has been idle") == 1
    assert [row[1] for row in rows(page.table)] == ["1st", "2nd", "3rd"]
    assert page.table.columnWidth(2) > 0.6 * page.table.width()
    gui.send(StartJob(1))
    see(gui, "Every waiting Job: ")
    assert seen(gui).count("has been idle") == 1


def test_the_selected_jobs_prompt_is_shown_and_follows_an_edit(gui):
    gui.add_job("First\nIts details")
    gui.add_job(f"Second\n{MARKUP}")
    gui.open("Queue")
    see(gui, "Its details")
    gui.press("End")
    see(gui, MARKUP)
    gui.send(EditJob(id=2, prompt="Second\nOther details"))
    see(gui, "Other details")


def test_dropping_a_job_at_work_asks_first(gui):
    gui.send(StartJob(gui.add_job(does=KEEPS_WORKING)))
    gui.open("Queue")
    gui.press("Down", "Del")
    gui.wait_for_text("#1 is at work", gui.dialog())
    gui.press("Esc")
    assert gui.job(1).state == "active"
    gui.press("Del")
    gui.click("Drop", gui.dialog())
    gui.wait_for_state(1, "cancelled")


def test_an_empty_queue_says_what_to_do_next(gui):
    gui.add_project()
    gui.open("Queue")
    assert "The queue is empty" in gui.texts()
    gui.click("Write a Job")
    assert gui.dialog().windowTitle() == "New Job"


def test_pause_and_resume_show_whoever_sent_them(gui):
    gui.add_job()
    page = gui.open("Queue")
    gui.send(Pause())
    assert page.state.label.text().startswith("Paused")
    gui.click("Resume")
    gui.find("Pause")
    assert not gui.link.snapshot.world.mode.paused


def test_a_shift_shows_its_end_on_the_button_that_began_it(gui):
    gui.add_project()
    page = gui.open("Queue")
    next(each for each in page.work_for.menu().actions() if each.text() == "1 hour").trigger()
    (shift,) = gui.wait_until(lambda: gui.link.snapshot.shifts())
    assert page.work_for.text() == f"Shift until {shift.until:%H:%M}"


def test_keys_start_and_stop_the_selected_job(gui):
    job_id = gui.add_job(does=KEEPS_WORKING)
    page = gui.open("Queue")
    gui.press("Down", "Ctrl+G")
    gui.wait_until(lambda: rows(page.table)[0][4].startswith("Working"))
    gui.press("Ctrl+.")
    gui.wait_for_text("Stopped #1.")
    assert gui.job(job_id).runs[-1].cause == "stopped"


def test_starting_offers_to_end_the_frozen_run_in_the_way(gui):
    frozen, wanted = gui.add_job(does=KEEPS_WORKING), gui.add_job(does=KEEPS_WORKING)
    gui.leave()
    gui.wait_for_state(frozen, "active")
    gui.come_back()
    gui.wait_until(lambda: gui.job(frozen).run.frozen)
    gui.open("Queue").table.select(wanted)
    gui.press("Ctrl+G")
    gui.click("End it and start #2", gui.dialog())
    gui.wait_for_state(wanted, "active")
    assert gui.job(frozen).state == "pending"


def test_a_refusal_is_shown_and_changes_nothing(gui):
    gui.add_job(after=gui.add_job())
    gui.open("Queue").table.select(2)
    gui.press("Ctrl+G")
    gui.wait_for_text("after #1", gui.window.toast)
    assert gui.job(2).runs == ()


def test_dropping_several_jobs_can_be_undone(gui):
    gui.add_many(4)
    gui.open("Queue").table.select(2, 3)
    gui.press("Del")
    gui.wait_for_text("Dropped 2 Jobs.")
    assert gui.queue == [1, 4]
    gui.press("Ctrl+Z")
    gui.wait_for_text("Restored 2 Jobs.")
    assert gui.queue == [1, 2, 3, 4]


def test_the_keyboard_stays_with_the_queue_while_it_is_empty(gui):
    gui.add_job()
    page = gui.open("Queue")
    gui.press("Down", "Del")
    gui.wait_for_text("Dropped #1.")
    gui.add_job()
    assert page.table.hasFocus()


def test_a_job_goes_to_the_backlog_and_back_to_its_place(gui):
    gui.add_many(3)
    page = gui.open("Queue")
    page.table.select(2)
    gui.press("Ctrl+B")
    gui.wait_for_text("1 manual Job, which starts only when you say so")
    assert gui.queue == [1, 3]
    gui.press("Ctrl+L", "Down", "Ctrl+B")
    gui.wait_for_text("Moved #2 to the queue.")
    assert gui.queue == [1, 2, 3]


def test_keys_extend_a_job_and_focus_its_project(gui):
    gui.add_job()
    page = gui.open("Queue")
    gui.press("Down", "Ctrl+Shift+E", "Ctrl+Shift+F")
    gui.wait_until(lambda: gui.job(1).focus and gui.job(1).ttl == 20)
    assert "Focus" in " ".join(rows(page.table)[0])


def test_the_filter_matches_titles_projects_and_ids(gui):
    gui.add_job("Fix the login")
    gui.add_job("Fix the footer", project="site")
    page = gui.open("Queue")
    for words, found in (("FIX site", [2]), ("#1", [1]), ("nothing", [])):
        gui.press("Ctrl+F", "Ctrl+A")
        gui.type(words)
        assert page.table.rows.keys == found
    assert "No queued Job matches" in gui.texts()
    gui.press("Esc")
    assert page.table.rows.keys == [1, 2]
    assert page.table.hasFocus()


@pytest.mark.parametrize("key", ["Down", "Return"])
def test_a_key_leads_from_the_filter_to_its_first_match(gui, key):
    gui.add_job("Fix the login")
    gui.add_job("Fix the footer")
    page = gui.open("Queue")
    gui.press("Ctrl+F")
    gui.type("footer")
    gui.press(key)
    assert page.table.hasFocus()
    assert page.table.selected_keys() == [2]


def test_selection_and_scroll_survive_updates(gui):
    gui.add_many(100)
    table = gui.open("Queue").table
    table.select(60)
    gui.settle()
    place = table.rowViewportPosition(table.rows.row_of(60))
    gui.send(DropJob(1))
    gui.add_job()
    gui.settle()
    assert table.selected_keys() == [60]
    assert table.rowViewportPosition(table.rows.row_of(60)) == place


def test_only_the_rows_in_sight_are_worded(gui, monkeypatch):
    gui.add_many(2000)
    table, worded = gui.open("Queue").table, set()
    cells = table.rows.cells
    monkeypatch.setattr(table.rows, "cells", lambda row: worded.add(row) or cells(row))
    gui.press("Ctrl+A")
    gui.send(DropJob(7))
    table.grab()
    assert len(table.selected_keys()) == 1999
    assert 0 < len(worded) < 30


def test_the_table_is_painted_again_only_when_it_would_differ(gui):
    gui.add_many(3)
    table, changes = gui.open("Queue").table, []
    gui.settle()
    table.grab()
    table.rows.dataChanged.connect(lambda: changes.append(True))
    gui.settle()
    assert not changes
    gui.send(Pause())
    assert changes


def test_a_job_opens_to_its_detail_and_escape_returns(gui):
    gui.add_job("Look at me")
    page = gui.open("Queue")
    gui.press("Down", "Return")
    gui.wait_for_text("Look at me", gui.find("Job detail"))
    gui.press("Esc")
    assert gui.window.shown is page
    assert page.table.selected_keys() == [1]


def test_a_missing_project_has_a_button_that_leads_to_the_remedy(gui):
    gui.set(safety_pass="1s")
    shutil.rmtree(gui.add_project())
    gui.add_job()
    gui.leave()
    gui.open("Queue")
    gui.click("Fix Project api")
    assert "api" in gui.dialog().windowTitle()
