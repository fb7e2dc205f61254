"""Rehearsing, landing and taking that back, in the window."""

from pathlib import Path

import pytest

from owl_desktop.control.jobs import AcceptJob, DropJob, StartJob
from owl_desktop.control.landing import LandJobs
from owl_desktop.core.projects import Delivery, MergeStyle
from owl_desktop.gui.review.offers import Choice
from tests.support.forms import answer, fill, see, see_no, seen
from tests.support.gui import KEEPS_WORKING, MARKUP, writes
from tests.support.mock_github import MockGitHub, comment, discussion
from tests.support.repositories import commit, files_at, git


@pytest.fixture
def hold(gui):
    """The checks wait while this file exists."""
    return gui.home / "hold"


@pytest.fixture
def project(gui, hold):
    """Its check fails once the files `left` and `right` are both there."""
    check = f"while [ -e {hold} ]; do sleep 0.02; done; ! test -e left -a -e right"
    return lambda **options: gui.add_project(checks=(check,), proof=False, **options)


def finish(gui, *names, title="Add a file"):
    return [gui.run(gui.add_job(title, writes({name: "work\n"}))).id for name in names]


def states(gui, *ids):
    return [gui.job(each).state for each in ids]


def open_plan(gui, count):
    gui.open("Review")
    gui.click(f"Land {count} Jobs…")
    gui.find(f"Land {count} Jobs", within=gui.dialog())


def test_a_rehearsed_night_lands_in_two_clicks_and_is_undone_in_one(gui, project):
    repository = project()
    tip = git(repository, "rev-parse", "main")
    finish(gui, "left", "other", "right", title=MARKUP)
    page = gui.open("Review")
    gui.click("Rehearse now")
    see(gui, "Rehearsed 3 Jobs: 2 ready to land. #3 clashes.")
    see(gui, "#2 · api · +1 −0 · ready · passes together")
    see(gui, "#3 · api · +1 −0 · failed · fails with #1")

    open_plan(gui, 2)
    plan = seen(gui)
    assert (
        f"to be merged into main, in this order\n#1 {MARKUP}\n#2 {MARKUP}\nNo more checks" in plan
    )
    assert f"Left in review\n#3 {MARKUP}\nIt passes alone, and fails together with #1" in plan
    gui.click("Land 2 Jobs")
    see(gui, "Landed #1, #2 on main.\nUndo")
    assert files_at(repository, "main") == {"a.txt", "left", "other"}
    assert page.pane.bar.primary.text() == "Retry"

    gui.click("Undo")
    see(gui, "Reopened #1, #2.")
    assert (states(gui, 1, 2), git(repository, "rev-parse", "main")) == (["review"] * 2, tip)


def test_a_landing_can_be_stopped_and_says_afterwards_what_was_refused(gui, project, hold):
    repository = project()
    finish(gui, "left", "right")
    hold.touch()
    open_plan(gui, 2)
    see(gui, "Owl first runs the checks on the result")
    gui.click("Land 2 Jobs")
    see(gui, "Checking #1, #2 on main…")
    gui.click("Stop")
    see(gui, "Nothing landed.")
    assert (states(gui, 1, 2), files_at(repository, "main")) == (["review"] * 2, {"a.txt"})
    gui.click("Close")

    open_plan(gui, 2)
    gui.click("Land 2 Jobs")
    gui.click("Hide")
    see(gui, "Checking #1, #2 on main…")
    gui.open("Queue")
    see(gui, "Checking #1, #2 as merged onto main.")
    hold.unlink()
    see(gui, "Landed #1 on main. #2 did not land.")
    gui.open("Review")
    gui.click("Show result")
    see(gui, "#2 cannot be merged into main. It passes alone, and fails together with #1")
    gui.click("Retry #2")
    see(gui, "Owl tells the Agent what it clashes with.")
    answer(gui)
    assert states(gui, 1, 2) == ["done", "pending"]
    see_no(gui, "Show result")


def test_only_the_jobs_of_the_plan_land_and_an_unchecked_result_has_a_warning(gui, project):
    project()
    finish(gui, "one", "two")
    open_plan(gui, 2)
    finish(gui, "late")
    fill(gui, {"Run the checks first": False})
    gui.click("Land 2 Jobs")
    see(gui, "The result was not checked.")
    assert states(gui, 1, 2, 3) == ["done", "done", "review"]
    gui.click("Undo")
    see(gui, "Reopened #1, #2.")


def test_a_merge_in_the_projects_style_shows_its_check_and_can_do_without(gui, project, hold):
    repository = project(merge_style=MergeStyle.SQUASH)
    finish(gui, "one", title="The title")
    commit(repository, {"b.txt": "moved\n"})
    hold.touch()
    bar = gui.open("Review").pane.bar
    gui.find("Squash")
    menu = gui.find("Other ways to accept").menu()
    assert [each.text() for each in menu.actions()] == [
        *("Merge", "Rebase", "Merge without checking the result", "Open pull request")
    ]
    gui.press("Ctrl+M")
    gui.click("Stop", bar)
    see(gui, "Nothing was merged, since the result could not be checked. You stopped it.")

    bar.choices[Choice.MERGE_UNCHECKED].trigger()
    see(gui, "onto main. Warning: The result was not checked.")
    assert git(repository, "log", "-1", "--format=%s", "main") == "The title"
    gui.press("Ctrl+Z")
    see(gui, "Reopened #1.")
    assert files_at(repository, "main") == {"a.txt", "b.txt"}


def test_edits_by_hand_are_checked_from_the_refusal_and_then_merged(gui, project):
    repository = project()
    finish(gui, "one")
    Path(gui.job(1).worktree, "one").write_text("mended\n")
    gui.open("Review")
    gui.click("Merge")
    see(gui, "#1 was edited after its checks, in one.")
    gui.click("Check it again")
    see(gui, "#1: 1 check passed")
    gui.click("Merge")
    see(gui, "#1: Merged")
    assert (repository / "one").read_text() == "mended\n"


def test_a_rehearsal_says_what_it_waits_for_and_can_be_stopped(gui, project, hold):
    project()
    finish(gui, "one", "two")
    gui.send(StartJob(gui.add_job(does=KEEPS_WORKING)))
    hold.touch()
    page = gui.open("Review")
    gui.click("Rehearse now")
    see(gui, "Rehearsal in line")
    see(gui, "Waits for #3")
    gui.send(DropJob(3))
    see(gui, "Rehearsing api…")
    assert gui.desktop.tray.toolTip() == "Owl is rehearsing"
    assert gui.link.snapshot.headline.text == "Rehearsing the Jobs in review for api."
    gui.click("Stop", page.landing)
    see(gui, "The rehearsal did not finish. You stopped it.")
    gui.find("Rehearse now")


def test_history_reopens_a_job_with_or_without_its_merge(gui, project):
    repository = project()
    finish(gui, "kept", "one", "two")
    gui.send(AcceptJob(1, Delivery.KEEP))
    gui.send(LandJobs())
    table = gui.open("History").table
    gui.wait_until(lambda: len(table.rows.keys) == 3)

    table.select(1)
    gui.press("Ctrl+R")
    see(gui, "Reopened #1.")
    table.select(2)
    gui.click("Reopen")
    answer(gui, {"Also take its merge off main, and that of #3 on top": True})
    see(gui, "Reopened #2, #3.")
    assert (states(gui, 1, 2, 3), files_at(repository, "main")) == (["review"] * 3, {"a.txt"})


def test_undo_leaves_a_base_that_has_moved_on_and_offers_only_to_reopen(gui, project):
    repository = project()
    finish(gui, "one")
    gui.open("Review")
    gui.click("Merge")
    see(gui, "#1: Merged")
    tip = commit(repository, {"b.txt": "later\n"})
    gui.click("Undo")
    gui.click("Only reopen")
    see(gui, "main stays as it is.")
    assert (states(gui, 1), git(repository, "rev-parse", "main")) == (["review"], tip)


def test_a_pull_requests_comments_are_shown_before_the_agent_gets_them(gui, project, monkeypatch):
    with MockGitHub(gui.home) as github:
        github.sign_in(monkeypatch)
        github.add_remote(project(), "origin", "me")
        finish(gui, "one")
        gui.send(AcceptJob(1, Delivery.PULL_REQUEST))
        github.discussion = discussion(comments=[comment(MARKUP)])
        gui.open("History")
        gui.click("Reopen")
        answer(gui, {"Bring its review comments and failed checks": True})
        see(gui, f"reviewer commented:\n{MARKUP}")
    assert states(gui, 1) == ["review"]
    gui.click("Send to the Agent")
    assert gui.wait_for_state(1, "pending").notes == (f"reviewer commented:\n{MARKUP}",)
