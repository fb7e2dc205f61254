"""Comments on lines, from the draft to the second look."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from owl_desktop.control.review import ListComments
from owl_desktop.core.limits import MAX_COMMENT_CHARS
from tests.support.forms import answer, see
from tests.support.gui import MARKUP, Gui, writes
from tests.support.reading import diff_of, go_to, point_on, read
from tests.support.repositories import commit


@pytest.fixture
def screen(gui):
    gui.add_project()
    return read(gui, gui.run(gui.add_job(does=writes({"a.txt": "a\nb\nc\n", "b.txt": "x\n"}))).id)


def drafts(gui, count):
    gui.wait_until(lambda: gui.job(1).drafts == count)
    comments = (each.comment for each in gui.send(ListComments(1)))
    return [(each.side, each.first, each.last, each.text) for each in comments]


def write(gui, screen, row, text):
    go_to(screen.changes.view, row)
    gui.press("C")
    gui.type(text)


def test_a_comment_that_is_being_written_outlasts_quit(qapp, tmp_path):
    with Gui(tmp_path) as gui:
        screen = read(gui, gui.run(gui.add_job(does=writes({"b.txt": "b\n"}))).id)
        write(gui, screen, "+b", "Half a thought")
    with Gui(tmp_path) as gui:
        assert gui.job(1).drafts == 1


def test_a_comment_moves_no_button_and_is_not_merged_past_unasked(gui, screen):
    drop = gui.find("Drop", within=screen.bar)
    gui.settle()
    place = drop.mapTo(screen, drop.rect().center())
    write(gui, screen, "+b", "Use a capital.")
    gui.press("Ctrl+Return")
    gui.find("Send 1 comment")
    gui.settle()
    assert drop.mapTo(screen, drop.rect().center()) == place
    gui.press("Ctrl+M")
    see(gui, "You have 1 comment that the Agent has not been sent.")
    assert gui.job(1).state == "review"
    gui.click("Accept anyway")
    gui.wait_for_state(1, "done")


def test_comments_are_sent_together_and_the_second_look_has_only_the_answer(gui, screen):
    write(gui, screen, "+b", "Use a capital.")
    gui.press("Ctrl+Return")
    diff_of(gui, screen, having="Your comment: Use a capital.")
    assert gui.job(1).state == "review"
    write(gui, screen, "+x", "Why x?")
    commit(gui.home / "code" / "api", {"moved.txt": "on\n"})
    gui.script(1, writes({"a.txt": "a\nB\nc\n"}))

    gui.click("Send 2 comments")
    drafts(gui, 2)
    answer(gui, {"Start the Run now": True})

    see(gui, "The Agent’s summary")
    gui.wait_until(lambda: len(screen.detail.runs) == 2 and screen.detail.state == "review")
    assert "Why x?" in Path(gui.job(1).runs[1].briefing).read_text()
    screen = read(gui, 1)
    gui.press("Alt+1")
    see(gui, "Since your review")
    assert diff_of(gui, screen, having="+B") == [
        *("a.txt, modified, +1 −1", " a", "-b", "+B", "Your comment: Use a capital.", " c")
    ]
    see(gui, "Why x?\nsent · its lines are unchanged")
    gui.click("Why x?")
    assert diff_of(gui, screen, having=" x")[-1] == "Your comment: Why x?"
    gui.press("L")
    diff_of(gui, screen, having="-one")


def test_a_drag_over_the_numbers_comments_on_a_range(gui, screen):
    view, left = screen.changes.view, Qt.MouseButton.LeftButton
    QTest.mousePress(view.viewport(), left, pos=point_on(view, "+a", 30))
    QTest.mouseMove(view.viewport(), point_on(view, "+c", 30))
    QTest.mouseRelease(view.viewport(), left, pos=point_on(view, "+c", 30))
    gui.type(MARKUP)
    gui.click("Save comment")
    assert drafts(gui, 1) == [("new", 1, 3, MARKUP)]
    see(gui, "lines 1–3 · not sent yet")
    assert MARKUP in gui.texts()


def test_a_draft_on_the_old_side_is_edited_deleted_and_brought_back(gui, screen):
    gui.press("S", "Left")
    write(gui, screen, "-one | +a", "Keep")
    gui.press("Ctrl+Return")
    gui.click("Edit")
    gui.type(" this.")
    gui.press("Ctrl+Return")
    diff_of(gui, screen, having="Your comment: Keep this.")
    gui.click("Delete")
    assert drafts(gui, 0) == []
    gui.click("Undo")
    assert drafts(gui, 1) == [("old", 1, 1, "Keep this.")]


def test_the_keys_that_save_a_comment_do_not_merge_past_it(gui, screen):
    write(gui, screen, "+b", "Wait.")
    gui.press("Ctrl+Return")
    diff_of(gui, screen, having="Your comment: Wait.")
    gui.press("Ctrl+Return")
    assert (gui.dialog().windowTitle(), gui.job(1).state) == ("Send 1 comment", "review")


def test_leaving_keeps_what_was_typed(gui, screen):
    write(gui, screen, "+b", "Half a thought")
    gui.click("Back")
    assert drafts(gui, 1) == [("new", 2, 2, "Half a thought")]


def test_a_refused_comment_stays_in_its_box(gui, screen):
    write(gui, screen, "+b", "")
    gui.find("Comment").setPlainText(text := "word\n" * MAX_COMMENT_CHARS)
    gui.press("Ctrl+Return")
    see(gui, f"{MAX_COMMENT_CHARS:,}")
    assert gui.find("Comment").toPlainText() == text
