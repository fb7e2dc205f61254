"""The Review page: landing the ready Jobs, and the next step for each of the others."""

from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import AcceptJob, CheckJob, DropJob, StartJob
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.control.review import AddComment, GetDestination
from owl_desktop.core.projects import Delivery, MergeStyle
from tests.support.forms import answer, see, see_no, seen
from tests.support.gui import FAILS, KEEPS_WORKING, MARKUP, asks, finish, rows, states, writes
from tests.support.repositories import add_remote, commit, files_at, git


def ready(page):
    return next(iter(page.ready.values()))


def choose(card, way):
    card.others.menu().aboutToShow.emit()
    next(each for each in card.others.menu().actions() if each.text() == way).trigger()


def test_an_empty_review_says_what_to_do_and_fills_by_itself(gui, project):
    project()
    gui.open("Review")
    see(gui, "Nothing to review")
    see(gui, "In the last 12 hours, no Job finished.")
    finish(gui, "one", title="Tidy up")
    gui.run(gui.add_job(does=FAILS, ttl=1))
    see(gui, "Tidy up\n#1 · 1 file · +1 −0 | 1 check passed")
    see(gui, "1 Job finished and 1 Job needs you, after ")
    see(gui, "It ran out of attempts. The last one: ")
    assert "Nothing to review" not in seen(gui)
    gui.click("See why")
    see(gui, "It ran out of attempts\nRun 1 failed after ")
    gui.press("Esc")
    see(gui, "Look closer")


def test_a_rehearsed_night_lands_in_one_click_and_is_undone_in_one(gui, project, qtmodeltester):
    repository = project()
    tip = git(repository, "rev-parse", "main")
    finish(gui, "left", "other", "right", title=MARKUP)
    page = gui.open("Review")
    qtmodeltester.check(ready(page).table.model())
    see(gui, "api: 3 Jobs are ready for main\nThey are not known to pass together.")
    gui.click("Rehearse the merge")
    see(gui, "Rehearsed 3 Jobs: 2 ready to merge. #3 clashes.")
    see(gui, "api: 2 Jobs are ready, and pass together on main")
    see(gui, f"{MARKUP}\n#3 · api · 1 file · +1 −0\nIt passes alone, and fails together with #1")

    gui.click("Merge 2 Jobs")
    see(gui, "Merged #1, #2 into main.\nUndo")
    assert files_at(repository, "main") == {"a.txt", "left", "other"}
    gui.find("Retry")
    gui.click("Undo")
    see(gui, "Reopened #1, #2.")
    assert (states(gui, 1, 2), git(repository, "rev-parse", "main")) == (["review"] * 2, tip)
    see(gui, "api: 2 Jobs are ready, and pass together on main")
    assert (Path(gui.send(GetDestination(id=1)).worktree) / "left").read_text() == "work\n"


def test_jobs_no_longer_pass_together_once_another_joins_them(gui, project):
    project()
    finish(gui, "one", "two")
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "and pass together")
    finish(gui, "late")
    see(gui, "api: 3 Jobs are ready for main\nThey are not known to pass together.")


def test_jobs_are_not_said_to_pass_together_without_one_that_they_passed_with(gui, project):
    project()
    finish(gui, "one", "two", "three")
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "and pass together")
    gui.send(DropJob(3))
    see(gui, "api: 2 Jobs are ready for main\nThey are not known to pass together.")


def test_ready_jobs_are_rehearsed_without_one_that_clashes_with_an_accepted_job(gui, project):
    project()
    finish(gui, "left", "right", "one", "two")
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "#2 clashes.")
    gui.send(AcceptJob(1, Delivery.KEEP))
    see(gui, "They are not known to pass together.")
    gui.click("Rehearse the merge")
    see(gui, "api: 2 Jobs are ready, and pass together on main")


def test_a_landing_can_be_stopped_and_says_afterwards_what_was_refused(gui, project, hold):
    repository = project()
    finish(gui, "left", "right")
    hold.touch()
    page = gui.open("Review")
    gui.click("Merge 2 Jobs")
    see(gui, "Checking #1, #2 on main…")
    assert not ready(page).land.isEnabled()
    gui.click("Stop")
    see(gui, "Nothing was merged.")
    assert (states(gui, 1, 2), files_at(repository, "main")) == (["review"] * 2, {"a.txt"})

    gui.click("Merge 2 Jobs")
    gui.open("Queue")
    see(gui, "Checking #1, #2 as merged onto main. Running while [ -e ")
    hold.unlink()
    see(gui, "Merged #1 into main. Not merged: #2.")
    gui.open("Review")
    see(gui, "#2 cannot be merged into main. It passes alone, and fails together with #1")
    gui.click("Retry #2")
    see(gui, "Owl tells the Agent what it clashes with.")
    answer(gui)
    assert states(gui, 1, 2) == ["done", "pending"]
    gui.click("Close")
    see_no(gui, "cannot be merged")


def test_a_clash_is_kept_though_one_job_was_accepted_during_the_rehearsal(gui, project, hold):
    project()
    finish(gui, "left", "right")
    hold.touch()
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "Rehearsing api")
    gui.send(AcceptJob(1, Delivery.KEEP))
    hold.unlink()
    see(gui, "It clashes with #1, which you have accepted")
    gui.find("Retry")


@pytest.mark.parametrize(
    ("button", "doing"),
    [("Merge 2 Jobs", "Checking #1, #2 on main…"), ("Rehearse the merge", "Rehearsing api…")],
)
def test_the_progress_line_names_each_command_as_it_runs(gui, button, doing):
    script = gui.home / "wait"
    script.write_text(f"while [ -e {gui.home}/hold-$1 ]; do sleep 0.02; done")
    setup, check = f"sh {script} setup", f"sh {script} check"
    gui.add_project(setup=(setup,), checks=("true", check), proof=False)
    finish(gui, "one", "two")
    for name in ("setup", "check"):
        (gui.home / f"hold-{name}").touch()
    gui.open("Review")
    gui.click(button)
    for name, command in (("setup", setup), ("check", check)):
        see(gui, f"{doing} Running {command}")
        (gui.home / f"hold-{name}").unlink()
    see_no(gui, doing)


def test_only_ticked_jobs_land_and_an_unchecked_result_has_a_warning(gui, project):
    project()
    finish(gui, "one", "two", "three", "four")
    page = gui.open("Review")
    gui.press("Down", "Space")
    table = ready(page).table
    box = QPoint(18, table.row_height * 7 // 2)
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=box)
    assert ["not ticked" in row[0] for row in rows(table)] == [False, True, False, True]
    choose(ready(page), "Merge without checking the result")
    see(gui, "The result was not checked.")
    assert states(gui, 1, 2, 3, 4) == ["done", "review", "done", "review"]
    assert not ready(page).land.isEnabled()
    gui.click("Undo", page.result)
    see(gui, "Reopened #1, #3.")


def test_a_job_with_unsent_comments_starts_without_a_tick(gui, project):
    project()
    finish(gui, "one", "two")
    gui.send(AddComment(id=1, path="one", first=1, text="Why?"))
    page = gui.open("Review")
    see(gui, "not ticked | 1 comment not sent")
    assert ready(page).ticked == [2]


def test_the_key_lands_the_project_that_has_the_keyboard_in_its_own_style(gui, project):
    project()
    site = project(name="site", merge_style=MergeStyle.SQUASH)
    finish(gui, "one")
    gui.run(gui.add_job("The title", project="site"))
    gui.open("Review")
    gui.find("Squash and merge 1 Job")
    gui.press("Down", "Ctrl+L")
    see(gui, "Merged #2 into main.")
    assert git(site, "log", "-1", "--format=%s", "main") == "The title"
    assert states(gui, 1) == ["review"]


def test_pull_requests_are_opened_in_turn_and_a_refusal_stops_them(gui, project, tmp_path):
    repository = project(delivery=Delivery.PULL_REQUEST)
    finish(gui, "one", "two")
    gui.open("Review")
    gui.click("Open 2 pull requests")
    see(gui, "Owl stopped at #1.")
    assert states(gui, 1, 2) == ["review"] * 2
    remote = add_remote(repository, tmp_path / "remote.git")
    gui.click("Open 2 pull requests")
    see(gui, "Accepted #1, #2.")
    assert "two" in files_at(remote, gui.job(2).branch)
    assert files_at(repository, "main") == {"a.txt"}


def test_a_conflict_moves_a_job_to_look_closer_where_a_key_retries_it(gui, project):
    repository = project()
    finish(gui, "a.txt")
    commit(repository, {"a.txt": "three\n"})
    page = gui.open("Review")
    gui.press("Ctrl+L")
    gui.wait_until(lambda: page.closer.cards and page.result.isVisible())
    see(gui, "It conflicts with main: a.txt.")
    gui.press("Ctrl+R")
    gui.wait_for_state(1, "pending")


def test_a_question_is_shown_whole_and_is_answered_by_keyboard(gui, project):
    project()
    gui.run(gui.add_job("Why?", "echo Because."))
    gui.run(gui.add_job("Export", asks(f"## Question\n\nWhich **table**?\n\n- {MARKUP}")))
    page = gui.open("Review")
    see(gui, "The Agent changed nothing.")
    see(gui, "Question\nWhich table?\n<b>bold</b>")
    gui.press("Down", "Return", "Ctrl+Return")
    see(gui, "Type your answer first.")
    gui.type("Billing's")
    gui.open("Needs you")
    assert gui.find("Answer").toPlainText() == "Billing's"
    gui.open("Review")
    gui.press("Return", "End")
    gui.type(".")
    gui.click("Send answer")
    assert gui.wait_for_state(2, "pending").notes == ("Billing's.",)
    gui.press("Del")
    see(gui, "Dropped #1.")
    gui.press("Ctrl+Z")
    gui.wait_until(lambda: page.order == [1])
    gui.press("Return")
    gui.wait_until(lambda: gui.window.shown is not page and gui.window.shown.job_id == 1)


@pytest.mark.parametrize("place", ["Review", "Needs you"])
def test_a_click_in_the_box_gives_it_the_keyboard(gui, project, place):
    project()
    gui.run(gui.add_job(does=asks("Which table?")))
    gui.open(place)
    box = gui.find("Answer")
    QTest.mouseClick(gui.window.windowHandle(), Qt.MouseButton.LeftButton, pos=middle(box))
    gui.type("Bills")
    gui.press("Home", "Del")
    assert (box.toPlainText(), states(gui, 1)) == ("ills", ["blocked"])


def middle(widget):
    return widget.mapTo(widget.window(), widget.rect().center())


def test_a_conflict_does_not_hide_another_doubt(gui):
    repository = gui.add_project()
    finish(gui, "a.txt")
    commit(repository, {"a.txt": "three\n"})
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "It conflicts with main: a.txt.\nThe Project has no checks, so nothing tested")


def test_a_failed_check_is_told_by_its_last_line(gui):
    gui.add_project(checks=("test ! -e new || { echo '== 2 errors =='; false; }",))
    gui.run(gui.add_job(does=writes({"new": "x"}), ttl=1))
    gui.open("Review")
    see(gui, "A check failed, and ended with “2 errors”")


def test_a_check_that_fails_again_is_told_in_the_same_way(gui):
    gui.add_project(checks=("test ! -e bad || { cat bad; false; }",))
    job = gui.run(gui.add_job(does=writes({"bad": "3 errors"}), retries=0))
    gui.open("Review")
    see(gui, "A check failed, and ended with “3 errors”")
    Path(job.worktree, "bad").write_text("2 errors")
    gui.send(CheckJob(job.id))
    see(gui, "A check failed, and ended with “2 errors”")


def test_a_question_mark_lists_the_keys_of_the_page(gui, project):
    project()
    finish(gui, "one")
    gui.open("Review")
    gui.press("?")
    see(gui, "Accept the ticked Jobs")
    see(gui, "Ctrl+T\nRehearse the merge")
    see(gui, "Find a Job or an action")


def test_a_long_question_is_not_cut_short(gui, project):
    project()
    gui.run(gui.add_job(does=asks("\n\n".join(f"Option {n}?" for n in range(60)))))
    gui.open("Review")
    question = gui.find("Question")
    gui.wait_until(lambda: question.height() > gui.window.height())
    assert question.verticalScrollBar().maximum() == 0


def test_only_a_few_cards_are_built_until_more_are_asked_for(gui, project, monkeypatch):
    monkeypatch.setattr("owl_desktop.gui.morning.closer._BATCH", 2)
    project()
    for number in range(3):
        gui.run(gui.add_job(f"Answer {number}", "true"))
    gui.open("Review")
    see(gui, "Answer 1")
    assert "Answer 2" not in seen(gui)
    gui.click("Show 1 more")
    see(gui, "Answer 2")


def test_a_rehearsal_says_what_it_waits_for_and_can_be_stopped(gui, project, hold):
    project()
    finish(gui, "one", "two")
    gui.send(StartJob(gui.add_job(does=KEEPS_WORKING)))
    hold.touch()
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "Rehearsal in line")
    see(gui, "Waits for #3")
    gui.send(DropJob(3))
    see(gui, "Rehearsing api…")
    assert gui.desktop.tray.toolTip() == "Owl is rehearsing"
    assert gui.link.snapshot.headline.text == "Rehearsing the Jobs in review for api."
    gui.click("Stop")
    see(gui, "The rehearsal did not finish. You stopped it.")
    gui.find("Rehearse the merge")


def test_a_base_that_moved_shows_on_returning_to_the_window(gui, project):
    repository = project()
    gui.set(safety_pass="10m")
    finish(gui, "one", "two")
    gui.open("Review")
    gui.click("Rehearse the merge")
    see(gui, "and pass together")
    gui.wait_until(lambda: not gui.link.is_waiting)
    elsewhere = QWidget()
    elsewhere.show()
    gui.wait_until(elsewhere.isActiveWindow)
    commit(repository, {"b.txt": "moved\n"})
    gui.open()
    see(gui, "They are not known to pass together.")


def test_a_check_that_never_ran_is_named_before_the_one_that_passed(gui, project):
    project()
    finish(gui, "one")
    gui.send(EditProject("api", ProjectOptions(checks=("false",))))
    gui.open("Review")
    see(gui, "| checks changed · 1 check passed")
