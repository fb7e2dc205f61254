"""Deciding on a night's work."""

import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from owl_desktop.control.jobs import DropJob
from owl_desktop.gui.review.changes_tab import ChangesTab
from owl_desktop.gui.review.text_tabs import ChecksTab, HandoffTab, PromptTab
from owl_desktop.gui.review.transcript_tab import TranscriptTab
from tests.support.forms import answer, see, see_no
from tests.support.gui import MARKUP, writes
from tests.support.repositories import add_remote, commit, files_at, git


@pytest.fixture
def repository(gui):
    return gui.add_project(checks=("echo 3 passed",))


def finish(gui, title="Add a file", does=None):
    return gui.run(gui.add_job(title, does)).id


def review(gui, job_id=1):
    gui.open("Review")
    gui.context.open_job(job_id)
    gui.wait_until(lambda: gui.window.shown.detail)
    return gui.window.shown


def diff_of(gui, pane):
    model = pane.tab(ChangesTab).view.diff
    gui.wait_until(model.rowCount, "the diff")
    return [model.index(row).data() for row in range(model.rowCount())]


def test_a_job_shows_its_summary_evidence_and_diff(gui, repository):
    handoff = "echo 'Next: the docs.' > .owl/handoff.md\n"
    finish(gui, "Count", handoff + writes({"a.txt": "two\n"}, "It counts on."))
    commit(repository, {"b.txt": "moved\n"})
    pane = review(gui)
    see(gui, "It counts on.")
    see(gui, "base has moved")
    assert "passed" in pane.summary.evidence.text.toPlainText()
    assert diff_of(gui, pane) == ["a.txt, modified, +1 −1", "@@ -1 +1 @@", "-one", "+two"]
    for keys, text in (("Alt+2", "\n3 passed"), ("Alt+4", "Next: the docs."), ("Alt+5", "History")):
        gui.press(keys)
        see(gui, text)


def test_merging_moves_on_to_the_next_job(gui, repository):
    first, second = finish(gui), finish(gui, "Second")
    page = review(gui)
    gui.press("Ctrl+Return")
    see(gui, "#1: Merged")
    assert gui.job(first).state == "done"
    assert files_at(repository, "main") == {"a.txt", "job1.txt"}
    assert page.job_id == second


def test_a_double_click_decides_on_one_job(gui, repository):
    finish(gui)
    second = finish(gui)
    review(gui)
    gui.click("Merge")
    see(gui, "#1: Merged")
    for act in (QTest.mouseDClick, QTest.mouseRelease):
        act(gui.find("Merge"), Qt.MouseButton.LeftButton)
    gui.settle()
    gui.find("Merge")
    assert gui.job(second).state == "review"


def test_a_merge_that_conflicts_says_so_and_changes_nothing(gui, repository):
    job = finish(gui, does=writes({"a.txt": "two\n"}))
    tip = commit(repository, {"a.txt": "three\n"})
    review(gui)
    gui.click("Merge")
    see(gui, "#1 cannot be merged into main. It conflicts with main: a.txt.")
    gui.find("Retry #1")
    assert (gui.job(job).state, git(repository, "rev-parse", "main")) == ("review", tip)


def test_a_project_remembers_that_it_takes_pull_requests(gui, repository, tmp_path):
    remote = add_remote(repository, tmp_path / "remote.git")
    first, _ = finish(gui), finish(gui)
    page = review(gui)
    gui.press("Ctrl+U")
    see(gui, "#1: Pushed")
    assert "job1.txt" in files_at(remote, gui.job(first).branch)
    assert page.bar.primary.text() == "Open pull request"


def test_keeping_the_branch_leaves_the_base_alone(gui, repository):
    job = finish(gui)
    review(gui)
    gui.click("Keep branch")
    see(gui, "Nothing to review")
    assert files_at(repository, "main") == {"a.txt"}
    assert "job1.txt" in files_at(repository, gui.job(job).branch)


def test_asking_for_changes_needs_a_note(gui, repository):
    job = finish(gui)
    review(gui)
    gui.press("Ctrl+R")
    dialog = gui.dialog()
    gui.press("Ctrl+Return")
    assert dialog.form.error("note") == "Say what the Agent should change."
    answer(gui, {"What should change?": "Add a test."})
    assert (gui.job(job).state, gui.job(job).notes) == ("pending", ("Add a test.",))


def test_a_drop_is_undone_with_its_work_and_its_place(gui, repository):
    first, _ = finish(gui), finish(gui)
    page = review(gui)
    gui.press("Del")
    see(gui, "Dropped #1")
    gui.press("Ctrl+Z")
    gui.wait_until(lambda: page.job_id == first)
    assert "+work" in diff_of(gui, page)


def test_an_answer_is_accepted_rather_than_merged(gui, repository):
    finish(gui, "Why?", "echo Because.")
    pane = review(gui)
    see(gui, "The Agent changed nothing")
    assert (pane.bar.primary.text(), pane.summary.text.toPlainText()) == ("Accept", "Because.")


@pytest.mark.parametrize("width", [1024, 1400])
def test_open_folder_shows_the_worktree(gui, repository, width):
    opened = []

    class FileManager(QObject):
        @Slot(QUrl)
        def show(self, url):
            opened.append(url.toLocalFile())

    job, manager = finish(gui), FileManager()
    QDesktopServices.setUrlHandler("file", manager, "show")
    gui.window.resize(width, 700)
    review(gui)
    gui.click("Open folder")
    QDesktopServices.unsetUrlHandler("file")
    assert opened == [gui.job(job).worktree]


def test_the_selection_and_the_place_in_the_diff_survive_other_changes(gui, repository):
    first, second = finish(gui), finish(gui, does=writes({"long.txt": "line\n" * 300}))
    page = review(gui)
    gui.press("Alt+Down")
    gui.wait_until(lambda: len(diff_of(gui, page)) > 300)
    bar = page.tab(ChangesTab).view.verticalScrollBar()
    bar.setValue(500)
    gui.send(DropJob(first))
    gui.settle()
    assert (page.job_id, bar.value()) == (second, 500)


def test_renames_and_binary_files_are_named(gui, repository):
    finish(gui, does=r"git mv a.txt b.txt; printf '\0\1' > logo.png")
    assert diff_of(gui, review(gui)) == [
        "a.txt → b.txt, renamed, +0 −0",
        "Renamed, with the same content.",
        "logo.png, added, +0 −0",
        "A binary file, which cannot be shown as text.",
    ]


def test_markup_stays_text_in_every_tab(gui):
    gui.add_project(checks=(f"echo '{MARKUP}'",))
    handoff = f"echo '{MARKUP}' > .owl/handoff.md\n"
    finish(gui, MARKUP, handoff + writes({"<b>a.html": MARKUP}, MARKUP))
    pane = review(gui)
    assert (pane.title.text(), pane.summary.text.toPlainText()) == (MARKUP, MARKUP)
    assert f"+{MARKUP}" in diff_of(gui, pane)
    readings = {
        "Alt+2": pane.tab(ChecksTab).results.output,
        "Alt+3": pane.tab(TranscriptTab).reading,
        "Alt+4": pane.tab(HandoffTab).reading,
        "Alt+6": pane.tab(PromptTab).reading,
    }
    for keys, reading in readings.items():
        gui.press(keys)
        gui.wait_until(lambda reading=reading: MARKUP in reading.toPlainText(), keys)
        assert not reading.textCursor().hasSelection()
    gui.press("Del")
    see(gui, f"Dropped #1 {MARKUP}")
    see_no(gui, "The Agent’s summary")
