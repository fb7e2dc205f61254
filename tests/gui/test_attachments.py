"""Files and screenshots that are pasted into a Job's form or a reply."""

from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from owl_desktop.control.accounts import AccountOptions, AddAccount
from tests.support.forms import answer, see
from tests.support.gui import asks, writes
from tests.support.teaching import png


@pytest.fixture
def paste(gui):
    def paste(*files, image=False, text=""):
        data = QMimeData()
        if files:
            data.setUrls([QUrl.fromLocalFile(str(file)) for file in files])
        if image:
            data.setImageData(QImage.fromData(png()))
        if text:
            data.setText(text)
        QApplication.clipboard().setMimeData(data)
        gui.press("Ctrl+V")

    yield paste
    QApplication.clipboard().clear()


def open_form(gui):
    gui.open("Queue")
    gui.press("Ctrl+N")
    return gui.dialog()


def attached(gui, job_id):
    return {each.name: Path(each.path).read_bytes() for each in gui.job(job_id).attachments}


def test_a_pasted_screenshot_stays_in_the_draft_and_reaches_the_job(gui, paste):
    gui.add_project()
    form = open_form(gui)
    paste(image=True, text="Cells of a sheet")
    paste(image=True)
    [file] = gui.wait_until(form.attached.files, "the image")
    gui.click("Close")
    assert open_form(gui).attached.files() == (file,)
    answer(gui)

    job = gui.job(1)
    assert (job.prompt, job.attachments[0].image) == ("Cells of a sheet", True)
    assert QImage(job.attachments[0].path).pixelColor(0, 0).name() == "#ff0000"
    assert open_form(gui).attached.files() == ()


def test_a_refused_file_can_be_removed_and_an_edit_swaps_one_for_another(gui, paste):
    gui.add_project()
    for name in ("a.txt", "b.txt", "c.txt"):
        (gui.home / name).write_text(name)
    form = open_form(gui)
    gui.type("Read these")
    paste(*(gui.home / name for name in ("a.txt", "b.txt", "gone.txt")))
    gui.press("Ctrl+Return")
    assert "gone.txt: No such file" in gui.wait_until(lambda: form.error("attach"), gui.texts)
    gui.click("Remove gone.txt")
    answer(gui)

    gui.context.edit_job(1)
    gui.dialog()
    gui.click("Remove a.txt")
    paste(gui.home / "c.txt")
    answer(gui)
    assert attached(gui, 1) == {"b.txt": b"b.txt", "c.txt": b"c.txt"}


def test_a_replys_files_stay_with_its_job_until_it_is_sent(gui, paste):
    (gui.home / "log.txt").write_text("It broke")
    for question in ("One?", "Two?"):
        gui.run(gui.add_job(does=asks(question)))
    page = gui.open("Needs you")
    gui.find("Attach…")
    gui.find("Answer").setFocus()
    paste(gui.home / "log.txt")
    page.blocked.table.setFocus()
    gui.press("Down")
    see(gui, "Two?")
    assert page.card.reply.attached.files() == ()
    gui.press("Up")
    gui.find("Remove log.txt")
    gui.click("Send answer")

    gui.wait_for_state(1, "pending")
    assert (attached(gui, 1), attached(gui, 2)) == ({"log.txt": b"It broke"}, {})


def test_a_request_for_changes_takes_a_file_and_the_next_run_lists_it(gui, paste):
    (gui.home / "after.png").write_bytes(png())
    gui.run(gui.add_job(does=writes({"new": ""})))
    gui.context.open_job(1)
    gui.click("Ask for changes")
    gui.dialog()
    paste(gui.home / "after.png")
    answer(gui, {"What should change?": "It still looks like this"})

    assert [item.name for item in gui.run(1).runs[-1].given] == ["after.png"]
    gui.wait_until(lambda: gui.front is gui.window)
    gui.context.open_job(1)
    gui.wait_until(lambda: gui.window.shown.detail)
    gui.press("Alt+4")
    see(gui, "Attachments: after.png")


def test_an_unknown_command_is_reported_when_the_job_is_added(gui):
    gui.send(AddAccount("personal", "claude", AccountOptions(program="/nowhere/claude")))
    gui.add_project()
    open_form(gui).fill({"prompt": "/nonesuch 1"})
    answer(gui)
    see(gui, "no skill or command named “/nonesuch”")
