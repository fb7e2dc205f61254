"""Ways to look at a Job's changes, and to get to them."""

import shlex
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from owl_desktop.control.jobs import RetryJob
from owl_desktop.control.landing import AwaitRehearsals, RehearseNow
from owl_desktop.core.evidence.findings import Code
from tests.support.findings import PROVED, find_next, finding
from tests.support.forms import see, see_no
from tests.support.gui import Gui, writes
from tests.support.reading import diff_of, go_to, point_on, read
from tests.support.repositories import git

LONG = "".join(f"line {n}\n" for n in range(1, 101))


def changed(gui, before, after, **options):
    gui.add_project(files=before, **options)
    return gui.run(gui.add_job(does=writes(after))).id


def under_cursor(screen):
    return screen.changes.view.currentIndex().data()


def test_the_diff_has_most_of_the_window(gui):
    gui.window.resize(1280, 800)
    view = read(gui, changed(gui, {"a.txt": ""}, {"a.txt": LONG})).changes.view
    gui.settle()
    assert (gui.window.width(), gui.window.height()) == (1280, 800)
    assert view.viewport().width() * view.viewport().height() >= 0.6 * 1280 * 800
    assert view.columns >= 100


def test_more_lines_are_shown_on_demand(gui):
    screen = read(gui, changed(gui, {"a.txt": LONG}, {"a.txt": LONG.replace("line 30", "new")}))
    view = screen.changes.view
    QTest.mouseClick(
        view.viewport(), Qt.MouseButton.LeftButton, pos=point_on(view, "Show 26 more lines", 99)
    )
    diff_of(gui, screen, having=" line 1")
    go_to(view, "Show more lines")
    gui.press("Return")
    assert diff_of(gui, screen, having=" line 34")[-2:] == [" line 53", "Show more lines"]


def test_white_space_can_be_ignored(gui):
    screen = read(gui, changed(gui, {"a.txt": "a\nb\n"}, {"a.txt": "  a\nc\n"}))
    assert "-a" in diff_of(gui, screen)
    gui.press("W")
    see(gui, "no white space")
    assert diff_of(gui, screen)[1:] == ["   a", "-b", "+c"]


def test_a_lock_file_starts_folded_and_find_looks_into_it(gui):
    screen = read(gui, changed(gui, None, {"b.txt": "Needle\n", "uv.lock": "a needle\n"}))
    assert diff_of(gui, screen)[-1] == "uv.lock, added, +1 −0"
    gui.press("Ctrl+F")
    gui.type("needle")
    see(gui, "1 of 2 lines")
    gui.press("Return")
    assert under_cursor(screen) == "+a needle"
    gui.press("Esc")
    assert screen.changes.view.hasFocus()


def test_an_image_is_shown_before_and_after(gui, tmp_path):
    repository = gui.add_project()
    for path, width in ((repository / "logo.png", 30), (tmp_path / "new.png", 900)):
        image = QImage(width, 20, QImage.Format.Format_RGB32)
        image.fill(QColor("red"))
        image.save(str(path))
    git(repository, "add", "-A")
    git(repository, "commit", "-qm", "Logo")
    does = rf"cp {tmp_path}/new.png logo.png; printf '\0' > broken.png"
    read(gui, gui.run(gui.add_job(does=does)).id)
    for text in ("Before · 30 × 20", "After · 900 × 20", "This image cannot be shown."):
        see(gui, text)


def test_a_read_mark_lasts_through_a_restart_and_lapses_with_a_change(qapp, tmp_path):
    with Gui(tmp_path) as gui:
        screen = read(gui, changed(gui, None, {"b.txt": "b\n", "c.txt": "c\n"}))
        gui.press("R", "R")
        see(gui, "2 of 2 read")
        gui.settle()
    with Gui(tmp_path) as gui:
        screen = read(gui, 1)
        assert diff_of(gui, screen) == ["b.txt, added, +1 −0, read", "c.txt, added, +1 −0, read"]
        gui.script(1, writes({"c.txt": "changed\n"}))
        gui.send(RetryJob(1, "Change c."))
        gui.run(1)
        gui.wait_until(lambda: screen.detail.state == "review" and len(screen.detail.runs) == 2)
        diff_of(gui, screen, having="-c")
        gui.press("Alt+1", "L")
        see(gui, "1 of 2 read")


def test_evidence_leads_to_a_test_though_the_diff_lacks_it(gui, monkeypatch):
    test = "tests/test_a.py::test_old"
    find_next(monkeypatch, *PROVED, finding("old_tests_fail", test), checks=("true",))
    before = {"tests/test_a.py": f"{LONG}def test_old():\n    pass\n"}
    job = changed(gui, before, {"b.txt": "b\n"}, checks=("true",))
    screen = read(gui, job, focus=Code.OLD_TESTS_FAIL)
    gui.wait_until(lambda: under_cursor(screen) == " def test_old():")
    gui.click("1 check passed, with 2 tests")
    gui.find("Output")


def test_evidence_leads_to_the_other_job(gui):
    first = changed(gui, None, {"a.txt": "two\n"}, checks=("true",), proof=False)
    second = gui.run(gui.add_job(does=writes({"a.txt": "three\n"}))).id
    gui.send(AwaitRehearsals(tuple(each.id for each in gui.send(RehearseNow()))))
    screen = read(gui, second)
    screen.side.evidence.lines[0].click()
    (opening,) = (a for a in QApplication.activePopupWidget().actions() if a.text() == "Open #1")
    opening.trigger()
    assert screen.job_id == first


def test_the_editor_opens_at_the_line_and_its_edits_are_included(gui, tmp_path):
    editor = tmp_path / "code.sh"
    editor.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\n')
    editor.chmod(0o755)
    gui.set(editor=f"{shlex.quote(str(editor))} {{file}}:{{line}}")
    screen = read(gui, changed(gui, None, {"b.txt": "a\nb\n"}, checks=("true",)))
    file = Path(screen.detail.worktree, "b.txt")
    go_to(screen.changes.view, "+b")
    gui.press("O")
    said = tmp_path / "arguments"
    assert gui.wait_until(lambda: said.exists() and said.read_text()).strip() == f"{file}:2"

    file.write_text("mended\n")
    QApplication.sendEvent(gui.window, QEvent(QEvent.Type.WindowActivate))
    see(gui, "Your edits are not in this diff yet: b.txt")
    gui.click("Check and include")
    diff_of(gui, screen, having="+mended")
    see_no(gui, "Your edits")


def test_the_keys_are_listed(gui):
    read(gui, changed(gui, None, {"b.txt": "b\n"}))
    gui.press("?")
    gui.dialog()
    for text in ("C\nComment on the selected lines", "Ctrl+M\nMerge", "Alt+Down\nNext Job"):
        see(gui, text)


def test_the_diff_keeps_the_keys_when_a_job_is_opened_again_or_a_file_is_ticked(gui):
    job = changed(gui, {"a.txt": ""}, {"a.txt": LONG, "b.txt": "new\n"})
    diff_of(gui, read(gui, job), having="+new")
    gui.press("Esc")

    screen = read(gui, job)
    gui.wait_until(screen.changes.view.hasFocus, "the diff to have the keyboard")
    QTest.mouseClick(screen.side.files.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(12, 8))

    assert (screen.changes.view.diff.read, screen.changes.view.hasFocus()) == ({"a.txt"}, True)
