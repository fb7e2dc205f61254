"""Keys that come sooner than the screen expects reach no Job that they were not meant for."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from owl_desktop.control.jobs import DropJob
from owl_desktop.control.review import AddComment, ListComments
from owl_desktop.core.projects import Delivery
from tests.support.forms import see
from tests.support.gui import FAILS, asks, finish, states, writes
from tests.support.reading import diff_of, read
from tests.support.repositories import commit, files_at


@pytest.fixture
def slow_double_clicks(qapp, gui):
    qapp.setDoubleClickInterval(600_000)


@pytest.mark.usefixtures("slow_double_clicks")
@pytest.mark.parametrize("keys", ["Ctrl+M", "Ctrl+Return", "Ctrl+Shift+K", "Del"])
def test_a_doubled_key_decides_on_one_job(gui, project, keys):
    project()
    screen = read(gui, *finish(gui, "one", "two"))
    gui.press(keys)
    gui.wait_until(lambda: screen.detail and screen.detail.id == 2)
    gui.press(keys)
    gui.wait_until(lambda: not gui.link.is_waiting)
    assert states(gui, 2) == ["review"]


@pytest.mark.usefixtures("slow_double_clicks")
def test_a_doubled_key_lands_one_project(gui):
    for name in ("api", "site"):
        gui.add_project(name, checks=("true",), proof=False, delivery=Delivery.MERGE)
        gui.run(gui.add_job(project=name))
    page = gui.open("Review")
    gui.wait_until(lambda: len(page.ready) == 2)
    gui.press("Ctrl+L")
    see(gui, "Merged #1 into main.")
    gui.press("Ctrl+L")
    gui.wait_until(lambda: not gui.link.is_waiting)
    assert states(gui, 1, 2) == ["done", "review"]


@pytest.mark.usefixtures("slow_double_clicks")
def test_a_doubled_key_extends_one_job(gui):
    for _ in range(2):
        gui.run(gui.add_job(does=FAILS, ttl=1))
    box = gui.open("Needs you").card.reply.text
    for _ in range(2):
        gui.wait_until(lambda: not box.isReadOnly())
        gui.press("Ctrl+Return")
        gui.wait_until(lambda: not gui.link.is_waiting)
    assert states(gui, 1, 2) == ["pending", "exhausted"]

    box.setFocus()
    gui.type("Meant.")
    gui.press("Ctrl+Return")
    assert gui.wait_for_state(2, "pending").notes == ("Meant.",)


@pytest.mark.usefixtures("slow_double_clicks")
def test_a_doubled_click_retries_one_clash(gui, project):
    repository = project()
    finish(gui, "a.txt", "a.txt")
    commit(repository, {"a.txt": "moved\n"})
    page = gui.open("Review")
    gui.click("Rehearse the merge")
    for count in (2, 1):
        gui.wait_until(lambda count=count: len(page.closer.cards) == count)
        gui.click("Retry")
        gui.wait_until(lambda: not gui.link.is_waiting)
    assert sorted(states(gui, 1, 2)) == ["pending", "review"]


def test_undo_during_a_merge_leaves_the_merge_before_it(gui, project, hold):
    repository = project()
    screen = read(gui, *finish(gui, "one", "two"))
    gui.press("Ctrl+M")
    gui.find("Undo")
    hold.touch()
    gui.click("Merge")
    gui.find("Stop", within=screen.bar.busy)
    gui.press("Ctrl+Z")
    hold.unlink()
    gui.wait_until(lambda: not gui.link.is_waiting)
    assert files_at(repository, "main") == {"a.txt", "one", "two"}


def test_undo_during_a_drop_leaves_the_merge_before_it(gui, project):
    repository = project()
    read(gui, *finish(gui, "one", "two"))
    gui.press("Ctrl+M")
    gui.find("Undo")
    page = gui.open("Review")
    gui.wait_until(lambda: len(page.ready) == 1)
    gui.find("Ready in api").setFocus()
    gui.press("Del")
    gui.press("Ctrl+Z")
    gui.wait_until(lambda: not gui.link.is_waiting)
    assert files_at(repository, "main") == {"a.txt", "one"}


def test_a_held_key_drops_one_job(gui):
    for _ in range(2):
        gui.add_job()
    table = gui.open("Queue").table
    table.select(1)
    gui.press("Del")
    gui.wait_until(lambda: table.selected_keys() == [2])
    repeat = QKeyEvent(
        QEvent.Type.KeyPress, Qt.Key.Key_Delete, Qt.KeyboardModifier(0), autorep=True
    )
    QApplication.sendEvent(table, repeat)
    gui.wait_until(lambda: not gui.link.is_waiting)
    assert states(gui, 1, 2) == ["cancelled", "pending"]


@pytest.mark.parametrize(
    ("keys", "asked"), [("Ctrl+M", "Accept #1 as it is?"), ("Ctrl+Return", "Send 1 comment")]
)
def test_comments_are_not_merged_past_before_the_diff_is_read(gui, project, keys, asked):
    project()
    finish(gui, "one")
    gui.send(AddComment(id=1, path="one", first=1, last=1, text="Why?"))
    gui.open("Queue")
    gui.context.open_job(1)
    assert gui.window.shown.changes.source.reading is None
    gui.press(keys)
    see(gui, asked)
    assert states(gui, 1) == ["review"]


def test_a_comment_with_no_line_chosen_goes_to_the_first_change(gui):
    gui.add_project()
    screen = read(gui, gui.run(gui.add_job(does=writes({"a.txt": "one\ntwo\nthree\n"}))).id)
    diff_of(gui, screen)
    gui.wait_until(screen.changes.view.hasFocus)
    gui.press("C")
    gui.type("needs a name")
    gui.press("Ctrl+Return")
    gui.wait_until(lambda: gui.job(1).drafts)
    [placed] = gui.send(ListComments(1))
    assert (placed.comment.first, placed.comment.text) == (2, "needs a name")


def test_a_reply_whose_job_leaves_does_not_go_to_the_next(gui):
    for _ in range(2):
        gui.run(gui.add_job(does=FAILS, ttl=1))
    page = gui.open("Needs you")
    gui.find("Note").setFocus()
    gui.type("For the ")
    gui.send(DropJob(1))
    see(gui, "#1 has left this page. Your reply was not sent.")
    gui.wait_until(lambda: not page.card.reply.text.isReadOnly())
    gui.type("first")
    gui.press("Ctrl+Return")
    gui.settle()
    assert (page.card.reply.text.toPlainText(), states(gui, 2)) == ("", ["exhausted"])


def test_a_reply_that_was_sent_leaves_the_keyboard_in_the_box(gui):
    for question in ("One?", "Two?"):
        gui.run(gui.add_job(does=asks(question)))
    gui.open("Needs you")
    gui.find("Answer").setFocus()
    gui.type("Yes.")
    gui.press("Ctrl+Return")
    see(gui, "#1 is back in the queue")
    assert gui.find("Answer").hasFocus()
