"""Deciding on a night's work."""

from pathlib import Path

import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from owl_desktop.control.jobs import DropJob
from owl_desktop.core.jobs import JobState
from owl_desktop.gui.reading.tabs.texts import ChecksTab, HandoffTab, PromptTab
from owl_desktop.gui.reading.tabs.transcript import TranscriptTab
from tests.support.forms import answer, see, see_no
from tests.support.gui import MARKUP, writes
from tests.support.reading import diff_of, read
from tests.support.repositories import add_remote, commit, files_at, git


@pytest.fixture
def repository(gui):
    return gui.add_project(checks=("echo 3 passed",))


def finish(gui, title="Add a file", does=None):
    return gui.run(gui.add_job(title, does)).id


def review(gui):
    """As the overview opens it: a decision moves on."""
    jobs = [job.id for job in gui.link.snapshot.in_state(JobState.REVIEW)]
    return read(gui, jobs[0], *jobs[1:] or jobs)


def test_a_job_shows_its_summary_evidence_and_diff(gui, repository):
    handoff = "echo 'Next: the docs.' > .owl/handoff.md\n"
    finish(gui, "Count", handoff + writes({"a.txt": "two\n"}, "It counts on."))
    commit(repository, {"b.txt": "moved\n"})
    screen = review(gui)
    see(gui, "It counts on.")
    see(gui, "base has moved")
    see(gui, "1 check passed")
    assert diff_of(gui, screen) == ["a.txt, modified, +1 −1", "-one", "+two"]
    for keys, text in (("Alt+2", "\n3 passed"), ("Alt+6", "Next: the docs."), ("Alt+4", "History")):
        gui.press(keys)
        see(gui, text)


def test_merging_moves_on_to_the_next_job(gui, repository, qtmodeltester):
    first, second = finish(gui), finish(gui, "Second")
    screen = review(gui)
    qtmodeltester.check(screen.side.files.model())
    gui.press("Ctrl+Return")
    see(gui, "#1: Merged")
    assert gui.job(first).state == "done"
    assert files_at(repository, "main") == {"a.txt", "job1.txt"}
    assert screen.job_id == second
    see(gui, "#2 · api · 2 of 2")
    gui.click("Merge")
    gui.wait_until(lambda: gui.window.shown is not screen, "the screen to close")
    assert gui.window.sidebar.isVisible()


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
    see(gui, "#1 cannot be merged into main. It conflicts in a.txt.")
    gui.find("Retry #1")
    assert (gui.job(job).state, git(repository, "rev-parse", "main")) == ("review", tip)


def test_a_project_remembers_that_it_takes_pull_requests(gui, repository, tmp_path):
    remote = add_remote(repository, tmp_path / "remote.git")
    first, _ = finish(gui), finish(gui)
    review(gui)
    gui.press("Ctrl+U")
    see(gui, "#1: Pushed")
    assert "job1.txt" in files_at(remote, gui.job(first).branch)
    gui.find("Open pull request")


def test_keeping_the_branch_leaves_the_base_alone(gui, repository):
    job = finish(gui)
    review(gui)
    gui.click("Keep branch")
    gui.wait_for_state(job, "done")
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
    screen = review(gui)
    gui.press("Del")
    see(gui, "Dropped #1")
    gui.press("Ctrl+Z")
    gui.wait_until(lambda: screen.job_id == first)
    assert "+work" in diff_of(gui, screen)


def test_an_answer_is_accepted_rather_than_merged(gui, repository):
    finish(gui, "Why?", "echo Because.")
    screen = review(gui)
    see(gui, "Caution")
    assert (screen.bar.primary.text(), screen.side.summary.toPlainText()) == ("Accept", "Because.")


@pytest.fixture
def opened():
    """The files and folders that Owl hands to the desktop."""
    paths = []

    class FileManager(QObject):
        @Slot(QUrl)
        def show(self, url):
            paths.append(url.toLocalFile())

    manager = FileManager()
    QDesktopServices.setUrlHandler("file", manager, "show")
    yield paths
    QDesktopServices.unsetUrlHandler("file")


def test_open_folder_shows_the_worktree(gui, repository, opened):
    job = finish(gui)
    review(gui)
    gui.press("Ctrl+O")
    assert gui.wait_until(lambda: opened) == [gui.job(job).worktree]


def open_failed_check(gui, printing):
    gui.add_project(checks=(f"test ! -e bad || {{ {printing}; false; }}",))
    job = gui.run(gui.add_job(does=writes({"bad": ""}), retries=0))
    gui.open()
    gui.context.open_job(job.id)
    see(gui, "Open its log")


def test_all_of_a_long_checks_output_can_be_opened(gui, opened):
    open_failed_check(gui, "seq 20000")
    gui.click("Open its log")
    (log,) = gui.wait_until(lambda: opened)
    assert Path(log).read_text().split() == [str(n) for n in range(1, 20001)]


def test_a_checks_output_can_be_searched(gui):
    open_failed_check(gui, "echo needle; seq 300")
    gui.press("Ctrl+F")
    gui.type("NEEDLE")
    see(gui, "1 of 1 on this page")
    assert gui.window.shown.tab(ChecksTab).results.output.textCursor().selectedText() == "needle"
    gui.type("S")
    see(gui, "No match")


def test_the_selection_and_the_place_in_the_diff_survive_other_changes(gui, repository):
    first, second = finish(gui), finish(gui, does=writes({"long.txt": "line\n" * 300}))
    screen = review(gui)
    gui.press("Alt+Down")
    gui.wait_until(lambda: len(diff_of(gui, screen)) > 300)
    bar = screen.changes.view.verticalScrollBar()
    bar.setValue(500)
    gui.send(DropJob(first))
    gui.settle()
    assert (screen.job_id, bar.value()) == (second, 500)


def test_renames_and_binary_files_are_named(gui, repository):
    finish(gui, does=r"git mv a.txt b.txt; printf '\0\1' > logo.bin")
    assert diff_of(gui, review(gui)) == [
        "a.txt → b.txt, renamed, +0 −0",
        "Renamed, with no other change to show.",
        "logo.bin, added, +0 −0",
        "A binary file, which cannot be shown as text.",
    ]


def test_markup_stays_text_in_every_tab(gui):
    gui.add_project(checks=(f"echo '{MARKUP}'",))
    handoff = f"echo '{MARKUP}' > .owl/handoff.md\n"
    finish(gui, MARKUP, handoff + writes({"<b>a.html": MARKUP}, MARKUP))
    screen = review(gui)
    assert screen.title.text() == MARKUP
    assert screen.side.summary.toPlainText() == MARKUP.replace("&amp;", "&")
    assert f"+{MARKUP}" in diff_of(gui, screen)
    readings = {
        "Alt+2": screen.tab(ChecksTab).results.output,
        "Alt+3": screen.tab(TranscriptTab).reading,
        "Alt+6": screen.tab(HandoffTab).reading,
        "Alt+5": screen.tab(PromptTab).reading,
    }
    for keys, reading in readings.items():
        gui.press(keys)
        gui.wait_until(lambda reading=reading: MARKUP in reading.toPlainText(), keys)
        assert not reading.textCursor().hasSelection()
    gui.press("Del")
    see(gui, f"Dropped #1 {MARKUP}")
    see_no(gui, "The Agent’s summary")
