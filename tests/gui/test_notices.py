"""Offscreen there is no daemon and no tray, so notices end in the window. See also tests/e2e."""

import pytest

from owl_desktop.control.app import Notice
from owl_desktop.gui.notices import notification_for
from owl_desktop.system.notifications import Button
from tests.support.gui import Gui, asks


@pytest.fixture
def gui(qapp, tmp_path):
    with Gui(tmp_path, notices=True) as running:
        yield running


def stuck(job_id, kind="blocked"):
    return Notice(kind=kind, title=f"#{job_id} is {kind}", body="Export\nWhy", job_id=job_id)


def test_a_stuck_job_gets_the_button_that_answers_it():
    for kind, label in (("blocked", "Retry"), ("exhausted", "Extend")):
        assert [each.label for each in notification_for([stuck(7, kind)]).buttons] == [label]
    question = Notice(kind="blocked", title="", body="", job_id=7, question=True)
    assert notification_for([question]).buttons == (Button("Answer", "help:7"),)


def test_many_at_once_become_one():
    notification = notification_for([stuck(number) for number in range(1, 7)])
    assert notification.title == "6 Jobs need you"
    assert notification.body.splitlines()[-2:] == ["#4 is blocked: Export", "and 2 more"]
    assert notification.action == "page:Needs you"


def test_with_nowhere_else_to_go_a_notice_shows_in_the_window_and_leads_to_the_answer(gui):
    gui.run(gui.add_job("Export it", asks("## Question\nWhich table?")))
    gui.open("Queue")
    gui.wait_for_text("#1 has a question · Export it · Which table?")
    gui.click("Open", gui.window.notice)
    gui.wait_until(gui.find("Answer").hasFocus)
    assert gui.window.notice.isHidden()
    gui.type("Billing's.")
    gui.press("Ctrl+Return")
    assert gui.wait_for_state(1, "pending").notes == ("Billing's.",)
    gui.desktop.notices.act("help:1")  # an old notification
    assert gui.window.shown.job_id == 1


def test_the_summary_on_return_opens_the_review(gui):
    gui.add_job()
    gui.open("Queue")
    gui.leave()
    gui.wait_for_state(1, "review")
    gui.come_back()
    gui.wait_for_text("While you were away · 1 to review")
    gui.click("Open", gui.window.notice)
    assert gui.window.page_name == "Review"
