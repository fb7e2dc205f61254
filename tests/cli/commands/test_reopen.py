"""`owl jobs reopen`, on real git."""

import signal
import subprocess
import sys

import pytest

from tests.support.repositories import add_remote, commit, files_at, git, users_things, write


@pytest.fixture
def repo(owl):
    return owl.folder / "api"


def reviewed(owl, name="new.txt"):
    job_id = owl.add(f"Add {name}", does=f"echo new > {name}")
    owl("start", job_id, "--wait")
    return job_id


def refused(owl, repo, *args):
    before = users_things(repo), [job["state"] for job in owl.json("jobs", "list")]
    said = owl("jobs", "reopen", *args, status=1).err
    assert (users_things(repo), [job["state"] for job in owl.json("jobs", "list")]) == before
    return " ".join(said.split())


def test_a_reopened_job_stays_in_review_though_the_base_has_it(owl, repo):
    job = owl.json("jobs", "accept", reviewed(owl), "--squash")
    git(repo, "branch", "-D", job["branch"])

    assert owl.json("jobs", "reopen", 1)["state"] == "review"

    assert git(repo, "rev-parse", job["branch"]) == job["changes"]["commit"]
    owl("land", "--dry-run")  # which looks at the branches
    assert owl.job(1)["state"] == "review"
    owl("jobs", "reopen", 1, "--unmerge")
    assert files_at(repo, "main") == {"a.txt"}
    owl("jobs", "drop", 1)
    assert git(repo, "branch", "--list", job["branch"]) == ""


def test_an_unmerged_job_keeps_its_work_through_a_check_a_run_and_another_merge(owl, repo):
    owl("jobs", "accept", reviewed(owl), "--merge")
    merged = git(repo, "rev-parse", "main")
    write(repo, {"a.txt": "staged\n"})
    git(repo, "add", "a.txt")
    write(repo, {"a.txt": "edited since\n"})

    job = owl.json("jobs", "reopen", 1, "--unmerge")

    assert git(repo, "rev-parse", job["detail"].split()[-1]) == merged
    assert git(repo, "status", "--porcelain") == "MM a.txt"
    assert not (repo / "new.txt").exists()
    commit(repo, {"b.txt": "b"})
    assert owl.json("jobs", "check", 1)["changes"]["files"] == 1
    owl("jobs", "edit", 1, "More\necho more > more.txt")
    owl("jobs", "retry", 1)
    owl("start", 1, "--wait")
    owl("jobs", "accept", 1, "--merge")
    assert files_at(repo, "main") == {"a.txt", "b.txt", "new.txt", "more.txt"}


def test_a_landing_comes_off_from_the_top(owl, repo):
    start = git(repo, "rev-parse", "main")
    owl("land", *(reviewed(owl, name) for name in "xyz"))
    assert [owl.job(each)["unmerge_with"] for each in (1, 3)] == [[1, 2, 3], [3]]

    assert "owl jobs reopen 2 3 --unmerge" in refused(owl, repo, 2, "--unmerge")
    owl("jobs", "reopen", 3, "--unmerge")
    assert files_at(repo, "main") == {"a.txt", "x", "y"}
    git(repo, "switch", "-c", "other")
    jobs = owl.json("jobs", "reopen", 2, 1, "--unmerge")

    assert [job["state"] for job in jobs] == ["review", "review"]
    assert git(repo, "rev-parse", "main") == start
    assert git(repo, "rev-parse", "main@{1}") == git(repo, "rev-parse", "other")


def test_unmerging_is_refused_whenever_it_could_lose_work(owl, repo, tmp_path):
    add_remote(repo, tmp_path / "origin.git")
    owl("jobs", "accept", reviewed(owl, "kept.txt"))
    assert "made no merge of #1" in refused(owl, repo, 1, "--unmerge")
    owl("jobs", "accept", reviewed(owl), "--merge")

    write(repo, {"new.txt": "mine\n"})
    assert "uncommitted work" in refused(owl, repo, 2, "--unmerge")
    commit(repo, {"new.txt": "mine\n"})
    assert "no longer the tip of main" in refused(owl, repo, 2, "--unmerge")
    git(repo, "reset", "--hard", "HEAD~")
    git(repo, "push")
    assert "has been pushed" in refused(owl, repo, 2, "--unmerge")


def test_a_refusal_that_only_git_foresees_leaves_the_job_accepted(owl, repo):
    commit(repo, {"old.log": "old\n"})
    owl(
        "start", owl.add("Ignore it", does="git rm -q old.log; echo '*.log' > .gitignore"), "--wait"
    )
    owl("jobs", "accept", 1, "--merge")
    write(repo, {"old.log": "mine\n"})

    assert "old.log" in refused(owl, repo, 1, "--unmerge")


KILLED = """
import os, runpy, signal
from owl_desktop.git import unmerging

def move_back(*args, real=unmerging.move_back):
    if {moved}:
        real(*args)
    os.kill(os.getpid(), signal.SIGKILL)

unmerging.move_back = move_back
runpy.run_module("owl_desktop", run_name="__main__")
"""


def test_after_a_kill_the_jobs_state_follows_the_base(closed, process):
    process.run("start", closed.add("Add a file"), "--wait")
    closed("jobs", "accept", 1, "--squash")

    for moved, state in ((False, "done"), (True, "review")):
        command = [sys.executable, "-c", KILLED.format(moved=moved), "jobs", "reopen", "1"]
        assert subprocess.run([*command, "--unmerge"], check=False).returncode == -signal.SIGKILL

        assert ("new.txt" not in files_at(closed.folder / "api", "main")) == moved
        assert (closed.job(1)["state"], closed.job(1)["changes"]["files"]) == (state, 1)


def test_a_trial_merge_that_the_user_undid_leaves_the_job_its_work(owl, repo):
    git(repo, "merge", owl.job(reviewed(owl))["branch"])
    owl("jobs", "accept", 1)
    git(repo, "reset", "--hard", "ORIG_HEAD")
    commit(repo, {"b.txt": "b"})

    owl("jobs", "reopen", 1)

    assert owl.json("jobs", "check", 1)["changes"]["files"] == 1
    owl("jobs", "accept", 1, "--merge")
    assert files_at(repo, "main") == {"a.txt", "b.txt", "new.txt"}
