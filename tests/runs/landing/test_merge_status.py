"""Noticing what the user has done with a branch in review."""

import pytest

from owl_desktop.core.work import Standing
from tests.support.repositories import add_remote, clone, commit, git

TWO_COMMITS = "echo 1 > one; git add one; git commit -qm One; echo 2 > two"


def merge(repo, branch):
    git(repo, "merge", "--no-edit", branch)


def squash(repo, branch):
    git(repo, "merge", "--squash", branch)
    git(repo, "commit", "-m", "Squash")


def pick(repo, branch):
    git(repo, "cherry-pick", f"..{branch}")


@pytest.mark.parametrize("take", [merge, squash, pick])
def test_work_that_the_user_took_is_merged_whatever_came_after(bench, repo, take):
    job = bench.finished(TWO_COMMITS)
    assert job.standing == Standing()
    commit(repo, {"b.txt": "b"})
    assert job.standing == Standing(base_moved=True)

    take(repo, job.branch)
    assert job.standing == Standing(merged=True)

    commit(repo, {"one": "changed since"})
    job.free(drop_branch=True)
    git(repo, "gc", "--quiet", "--prune=now")
    assert job.standing == Standing(merged=True, branch_missing=True)


def test_a_part_of_the_work_is_not_the_work(bench, repo):
    job = bench.finished(TWO_COMMITS)

    git(repo, "cherry-pick", f"{job.branch}~")

    assert not job.standing.merged


def test_a_squash_on_the_host_shows_once_the_user_has_fetched(bench, repo, tmp_path):
    origin = add_remote(repo, tmp_path / "origin.git")
    job = bench.finished(TWO_COMMITS)
    git(repo, "push", "origin", job.branch)
    host = clone(origin, tmp_path / "host")
    squash(host, f"origin/{job.branch}")
    git(host, "push")
    assert not job.standing.merged

    git(repo, "fetch")

    assert job.standing.merged


def test_a_branch_that_the_user_mended_before_squashing_it_is_merged(bench, repo):
    job = bench.finished(TWO_COMMITS)
    commit(job.worktree, {"one": "mended"})
    assert job.standing == Standing(branch_moved=True)

    squash(repo, job.branch)

    assert job.standing.merged


@pytest.mark.parametrize("script", ["true", "git commit -q --allow-empty -m Nothing"])
def test_a_job_with_no_changes_is_never_merged(bench, repo, script):
    job = bench.add()
    job.run(script)

    merge(repo, job.branch)
    commit(repo, {"b.txt": "b"})

    assert bench.workshop.standings([job.work]) == {}


def test_a_job_whose_base_is_gone_is_left_out(bench, repo):
    job = bench.finished()

    git(repo, "branch", "--move", "trunk")

    assert bench.workshop.standings([job.work]) == {}


def test_work_that_has_lost_the_job_beneath_it_stands_on_a_moved_base(bench):
    child = bench.finished("touch child", parent=bench.finished())
    assert not child.standing.base_moved

    child.parent = None

    assert child.standing.base_moved
