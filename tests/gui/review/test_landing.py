"""Merging one Job and taking that back, in the window."""

from pathlib import Path

from owl_desktop.control.jobs import AcceptJob
from owl_desktop.control.landing import LandJobs
from owl_desktop.core.projects import Delivery, MergeStyle
from owl_desktop.gui.reading.offers import Choice
from tests.support.forms import answer, see
from tests.support.gui import MARKUP, finish, states
from tests.support.mock_github import MockGitHub, comment, discussion
from tests.support.reading import read
from tests.support.repositories import commit, files_at, git


def test_a_merge_in_the_projects_style_shows_its_check_and_can_do_without(gui, project, hold):
    repository = project(merge_style=MergeStyle.SQUASH)
    finish(gui, "one", title="The title")
    commit(repository, {"b.txt": "moved\n"})
    hold.touch()
    bar = read(gui, 1).bar
    gui.find("Squash")
    menu = gui.find("Other ways to accept").menu()
    assert [each.text() for each in menu.actions()] == [
        *("Merge", "Rebase", "Merge without checking the result", "Open pull request")
    ]
    gui.press("Ctrl+M")
    gui.click("Stop", bar.busy)
    see(gui, "Nothing was merged, since the result could not be checked. You stopped it.")

    bar.choices[Choice.MERGE_UNCHECKED].trigger()
    see(gui, "onto main. Warning: The result was not checked.")
    assert git(repository, "log", "-1", "--format=%s", "main") == "The title"
    gui.find("Undo")
    gui.press("Ctrl+Z")
    see(gui, "Reopened #1.")
    assert files_at(repository, "main") == {"a.txt", "b.txt"}


def test_edits_by_hand_are_checked_from_the_refusal_and_then_merged(gui, project):
    repository = project()
    finish(gui, "one")
    Path(gui.job(1).worktree, "one").write_text("mended\n")
    read(gui, 1)
    gui.click("Merge")
    see(gui, "#1 was edited after its checks, in one.")
    gui.click("Check it again")
    see(gui, "#1: 1 check passed")
    gui.click("Merge")
    see(gui, "#1: Merged")
    assert (repository / "one").read_text() == "mended\n"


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
    read(gui, 1)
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
