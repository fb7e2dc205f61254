"""`owl jobs check` and the tries on a newer base, with real git and real checks."""

import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.repositories import commit, files_at, git
from tests.support.waiting import wait_until


def after_a_run(owl, state, *options, **more):
    job_id = owl.add("Work", "--retries", 0, *options, **more)
    owl("start", job_id, "--wait", status=None)
    job = owl.job(job_id)
    assert job["state"] == state, job
    return job


def codes(job):
    return {each["code"] for each in job["evidence"]}


def shift(owl):
    owl("shift", "start", "--until-empty")
    wait_until(lambda: not owl.json("status")["shifts"], "the Shift to end")


@pytest.fixture
def red(owl):
    """A Job that is blocked, since its base lacks a file that the check wants."""
    owl("config", "set", "require_power", "false")
    owl("config", "set", "min_free_disk", "0")
    owl("project", "set", "api", "--check", "cat green.txt")
    return after_a_run(owl, "blocked")


def test_a_hand_edit_is_committed_and_checked_both_ways(owl):
    job = after_a_run(owl, "blocked", does="mv a.txt b.txt")
    worktree = Path(job["worktree"])
    (worktree / "a.txt").write_text("Back again\n")
    mended = owl.json("jobs", "check", job["id"])
    assert (mended["state"], mended["ttl"], mended["runs"]) == ("review", job["ttl"], job["runs"])
    assert "checks_passed" in codes(mended)
    assert mended["changes"]["commit"] == git(worktree, "rev-parse", "HEAD")
    assert git(worktree, "status", "--porcelain") == ""

    (worktree / "a.txt").unlink()
    result = owl("jobs", "check", job["id"], status=1)
    assert "The check of #1 failed" in result.err
    assert "failed test -f a.txt" in result.words
    broken = owl.job(job["id"])
    assert (broken["state"], broken["verdict"]) == ("blocked", "failed")


def test_a_merge_that_the_user_has_not_finished_is_left_alone(owl):
    job, repo = after_a_run(owl, "review"), owl.folder / "api"
    worktree = Path(job["worktree"])
    commit(repo, {"new.txt": "Theirs\n"})
    git(worktree, "merge", "main", check=False)
    (worktree / "new.txt").write_text("Half resolved\n")
    assert "A merge is unfinished" in owl("jobs", "check", job["id"], status=1).err
    assert (worktree / "new.txt").read_text() == "Half resolved\n"
    assert owl.job(job["id"])["changes"] == job["changes"]


def test_a_restored_job_is_checked_without_a_worktree(owl):
    job = after_a_run(owl, "review")
    owl("jobs", "drop", job["id"])
    owl("jobs", "restore", job["id"])
    assert owl.json("jobs", "check", job["id"])["changes"] == job["changes"]


def test_a_mended_base_sends_the_job_to_review_and_moves_nothing_of_its_own(owl, red):
    repo, worktree = owl.folder / "api", Path(red["worktree"])
    (worktree / "mine.txt").write_text("A hand edit\n")
    commit(repo, {"other.txt": "Still red\n"})
    shift(owl)
    shift(owl)
    assert [each["cause"] for each in owl.job(1)["inspections"]] == ["base_fails"]
    commit(repo, {"green.txt": "Mended\n"})
    shift(owl)
    job = owl.job(1)
    assert (job["state"], job["ttl"], job["changes"]) == ("review", red["ttl"], red["changes"])
    assert "checks_passed" in codes(job)
    assert [check["output"] for check in job["checks"]] == ["Mended\n"]
    assert git(repo, "rev-parse", job["branch"]) == red["changes"]["commit"]
    assert git(worktree, "status", "--porcelain") == "?? mine.txt"
    assert owl.json("jobs", "check", 1)["state"] == "review"
    owl("jobs", "accept", 1, "--merge")
    assert {"new.txt", "green.txt", "mine.txt"} <= files_at(repo, "main")


def test_a_conflict_with_the_newer_base_is_the_reason_that_it_stays_blocked(owl, red):
    commit(owl.folder / "api", {"green.txt": "", "new.txt": "Theirs\n"})
    shift(owl)
    job = owl.job(1)
    assert (job["state"], job["verdict"]) == ("blocked", "failed")
    assert "conflicts in new.txt" in job["detail"]


def test_it_works_with_the_app_closed(closed, process):
    job_id = closed.add("Work", "--retries", 0, does="mv a.txt b.txt")
    assert process.spawn("start", str(job_id), stdout=subprocess.DEVNULL).wait() == 1
    Path(closed.job(job_id)["worktree"], "a.txt").touch()
    assert process.spawn("jobs", "check", str(job_id), stdout=subprocess.DEVNULL).wait() == 0
    assert closed.job(job_id)["state"] == "review"


def test_ctrl_c_ends_it_and_keeps_the_edit(owl, process):
    job, began = after_a_run(owl, "review"), owl.folder / "began"
    owl("project", "set", "api", "--check", f"touch {began}; sleep 600")
    Path(job["worktree"], "mine.txt").touch()
    checking = process.spawn("jobs", "check", "1", stdout=subprocess.DEVNULL)
    wait_until(began.exists)
    status = owl("status").words
    assert "Checking #1" in status
    assert "Owl is checking it" in status
    assert owl.job(1)["inspection"]["command"] == f"touch {began}; sleep 600"
    assert "Running touch" in status
    checking.send_signal(signal.SIGINT)
    assert checking.wait() == 130
    stopped = owl.job(1)
    assert [each["cause"] for each in stopped["inspections"]] == ["stopped"]
    assert (stopped["changes"]["files"], stopped["verdict"]) == (2, "caution")
    assert "checks_passed" not in codes(stopped)
