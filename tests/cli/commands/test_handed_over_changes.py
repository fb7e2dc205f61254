"""What becomes of the changes that came along with a Job, up to its merge."""

import os
from pathlib import Path

import pytest

from owl_desktop.core.judging import AgentResult, LeftBehind, judge_agent
from owl_desktop.core.runs import Cause
from owl_desktop.core.work import Changes, FileChange
from tests.support.repositories import commit, git, users_things, write


@pytest.fixture
def repo(owl):
    return owl.folder / "api"


def finish(owl, job_id):
    owl("start", job_id, "--wait", status=None)
    return owl.job(job_id)


def test_the_users_own_changes_are_not_taken_for_finished_work(owl, repo):
    owl("project", "set", "api", "--check", "true")
    write(repo, {"a.txt": "half done\n"})
    owl.add("Go on", "--with-changes", does="true")
    git(repo, "restore", "a.txt")
    commit(repo, {"later.txt": "x"})

    job = finish(owl, 1)

    assert (job["state"], job["verdict"]) == ("review", "caution")
    assert "added nothing to the changes that you handed over" in owl("jobs", "show", 1).words

    write(Path(job["worktree"]), {"a.txt": "all done\n"})
    assert "added nothing" not in owl("jobs", "check", 1).words


def status(repo):
    return git(repo, "status", "--porcelain", "--untracked-files=all").split()


@pytest.fixture
def handed_over(owl, repo):
    """A Job in review that went on in an edited file, and has a new and a deleted one."""
    commit(repo, {"gone.txt": "x", "mine.txt": "x"})
    write(repo, {"a.txt": "half\n", "src/new é.sh": "#!/bin/sh\n", "gone.txt": None})
    git(repo, "add", "src")
    write(repo, {"notes.txt": "x"})
    finish(owl, owl.add("Go on", "--with-changes", does="echo whole >> a.txt"))


@pytest.mark.usefixtures("handed_over")
def test_the_merge_replaces_what_was_handed_over_and_unmerging_puts_it_back(owl, repo):
    write(repo, {"mine.txt": "since then"})
    git(repo, "add", "mine.txt")

    owl("jobs", "accept", 1, "--merge")

    assert status(repo) == ["M", "mine.txt"]
    assert (repo / "a.txt").read_text() == "half\nwhole\n"

    owl("jobs", "reopen", 1, "--unmerge")

    assert (repo / "a.txt").read_text() == "half\n"
    assert os.access(repo / "src/new é.sh", os.X_OK)
    assert (repo / "notes.txt").exists()
    assert not (repo / "gone.txt").exists()
    assert git(repo, "diff", "--cached", "--name-only") == "mine.txt"


@pytest.mark.usefixtures("handed_over")
def test_nothing_is_merged_over_what_the_user_did_since(owl, repo):
    write(repo, {"a.txt": "only in the index\n"})
    git(repo, "add", "a.txt")
    write(repo, {"a.txt": "half\n", "notes.txt": "y", "gone.txt": "back"})
    before = users_things(repo)

    refusal = owl("jobs", "accept", 1, "--merge", status=1).err

    assert ": a.txt, gone.txt, notes.txt." in " ".join(refusal.split())
    assert users_things(repo) == before


def test_a_merge_that_git_refuses_leaves_the_changes_as_they_were(owl, repo):
    write(repo, {"a.txt": "half\n", "staged.txt": "x", "new.txt": "x"})
    git(repo, "add", "staged.txt")
    finish(owl, owl.add("Go on", "--with-changes", does="echo night > out.log"))
    write(repo, {"out.log": "mine", ".gitignore": "*.log\n"})
    before = status(repo), git(repo, "diff", "HEAD")

    assert "out.log" in owl("jobs", "accept", 1, "--merge", status=1).err

    assert (status(repo), git(repo, "diff", "HEAD")) == before


def test_a_jobs_own_worktree_is_handed_back_by_a_retry(owl, monkeypatch):
    monkeypatch.chdir(finish(owl, owl.add("First"))["worktree"])

    assert "owl jobs retry 1" in owl("add", "Again", "--with-changes", status=1).err
    assert owl.queue() == []


def test_an_agent_that_was_denied_and_added_nothing_is_blocked():
    edit = FileChange(path="a.txt", status="modified")
    changes = Changes(fork="a", head="b", files=(edit,), only_handed_over=True)
    result = AgentResult(denials=("Bash(make)",))

    ending = judge_agent(result, LeftBehind(changes=changes), planning=False, base="main")

    assert ending.cause is Cause.DENIED
