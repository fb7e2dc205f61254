import os

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.support.gui import rows
from tests.support.repositories import make_repository


def drop_on(widget, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    how = offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    for event in (QDragEnterEvent(QPointF(5, 5), *how), QDropEvent(QPointF(5, 5), *how)):
        QApplication.sendEvent(widget, event)
        assert event.isAccepted()
        assert event.dropAction() is Qt.DropAction.CopyAction


def test_a_dropped_file_is_previewed_for_the_project_that_holds_it(gui):
    gui.add_project("api")
    file = gui.add_project("site") / "TODO.md"
    file.write_text("- [ ] One\n- [x] Done\n- [ ] Two\n")
    gui.open("Queue")
    drop_on(gui.window, file)
    dialog = gui.dialog()
    gui.find("Add 2 Jobs")
    assert (rows(dialog.table), gui.queue) == ([["One", "A new Job"], ["Two", "A new Job"]], [])
    gui.press("Return")
    gui.wait_for_text("Added 2 Jobs for site to the queue.", gui.window)
    assert [gui.job(each).title for each in gui.queue] == ["One", "Two"]


def test_a_typed_path_adds_only_what_is_new(gui, fresh_home):
    gui.add_project()
    gui.open("Queue")
    for tasks, preview in (("One", ["A new Job"]), ("One\nTwo", ["Already #1", "A new Job"])):
        (fresh_home / "tasks.txt").write_text(tasks, encoding="utf-16")
        gui.press("Ctrl+I")
        dialog = gui.dialog()
        gui.type("~/tasks.txt")
        gui.press("Return")
        gui.click("Keep in the Backlog until I start them")
        gui.find("Add 1 Job")
        assert [row[1] for row in rows(dialog.table)] == preview
        gui.click("Add 1 Job")
        gui.wait_until(lambda: gui.front is gui.window)
    assert [job.title for job in gui.link.snapshot.backlog] == ["One", "Two"]


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda file: None, "There is no file"),
        (lambda file: file.write_bytes(b"\x89PNG\0\xff"), "text"),
        (lambda file: file.write_text(""), "Give a list"),
        (os.mkfifo, "is not a file"),
    ],
)
def test_a_file_that_is_no_list_is_refused_beside_its_name(gui, tmp_path, make, complaint):
    gui.add_project()
    make(tmp_path / "tasks")
    gui.open("Queue")
    gui.press("Ctrl+I")
    dialog = gui.dialog()
    drop_on(dialog, tmp_path / "tasks")
    assert complaint in gui.wait_until(lambda: dialog.form.error("file"))
    assert not dialog.submit.isEnabled()


def test_a_dropped_folder_begins_a_project(gui, tmp_path):
    gui.add_project()
    folder = make_repository(tmp_path / "shop")
    gui.open("Queue")
    drop_on(gui.window, folder)
    assert str(folder) in [each.text() for each in gui.dialog().findChildren(QLineEdit)]
    assert gui.window.page_name == "Projects"
