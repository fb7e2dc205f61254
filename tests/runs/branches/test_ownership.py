"""Owl touches only the branches that it can show are its own."""

import shutil

import pytest
from msgspec.structs import replace

from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.repositories import add_remote, clone, commit, files_at, git


def restore(job):
    job.job = replace(job.job, workspace=job.bench.workshop.restore(job.work))


@pytest.mark.parametrize("script", ["true", "echo B > from-b"])
def test_two_owls_keep_off_each_others_branches(bench, new_bench, repo, tmp_path, script):
    first = bench.finished("echo A > from-a")
    first.free(drop_branch=True)
    second = new_bench(tmp_path / "second", repo).add()
    second.run(script)
    second.free()
    assert second.branch == first.branch

    restore(first)
    first.run("touch more")
    assert first.changed == {"from-a", "more"}
    first.free(drop_branch=True)

    assert git(repo, "rev-parse", second.branch) == second.changes.head


@pytest.mark.parametrize("then", ["run", "drop"])
def test_a_branch_that_the_user_made_under_the_same_name_is_theirs(bench, repo, then):
    job = bench.finished()
    name = job.branch
    git(repo, "branch", "--move", name, "renamed")
    git(repo, "branch", name, theirs := commit(repo, {"b.txt": "b"}))

    if then == "run":
        assert job.run("touch more").cause is Cause.PASSED
        assert (job.branch != name, job.changed) == (True, {"new.txt", "more"})
    job.free(drop_branch=True)

    assert git(repo, "rev-parse", name) == theirs


def test_a_restored_job_gets_another_name_if_a_branch_named_owl_has_appeared(bench, repo):
    job = bench.finished()
    job.free(drop_branch=True)
    git(repo, "branch", "owl")

    restore(job)

    assert "new.txt" in files_at(repo, job.branch)


def test_a_name_that_is_known_to_be_taken_on_the_host_is_passed_over(bench, repo, tmp_path):
    add_remote(repo, tmp_path / "origin.git")
    git(repo, "push", "origin", "main:owl/1-add-a-file")

    assert bench.finished().branch == "owl/1-add-a-file-2"


@pytest.mark.parametrize("taken", ["owl", "owl/1-add-a-file", "owl/1-add-a-file/old"])
def test_a_push_finds_a_name_that_the_host_can_take(bench, repo, tmp_path, taken):
    origin = add_remote(repo, tmp_path / "origin.git")
    parent = bench.finished()
    child = bench.finished("touch child", parent=parent)
    git(origin, "branch", taken, "main")

    for job in (parent, parent, child):
        job.deliver(Delivery.PULL_REQUEST)

    tips = git(origin, "for-each-ref", "--format=%(objectname)").split()
    main = git(repo, "rev-parse", "main")
    assert sorted(tips) == sorted([main, main, parent.changes.head, child.changes.head])


def test_pruning_frees_the_branch_and_leaves_the_users_absent_worktrees(bench, repo, tmp_path):
    job, present = bench.finished(), bench.finished()
    git(repo, "worktree", "add", "--detach", tmp_path / "on-a-stick")
    git(job.worktree, "switch", "--detach")
    by_hand = commit(job.worktree, {"hand.txt": ""})
    for folder in (job.worktree, tmp_path / "on-a-stick"):
        shutil.rmtree(folder)

    assert [bench.workshop.prune(each.work) for each in (job, job, present)] == [True, False, False]

    listed = git(repo, "worktree", "list")
    assert (str(job.worktree) in listed, "on-a-stick" in listed) == (False, True)
    assert git(repo, "for-each-ref", "--contains", by_hand, "refs/owl")


def test_only_branches_whose_work_is_all_in_the_base_are_deleted(bench, repo):
    merged, squashed, unmerged, added_to, in_use = jobs = [
        bench.finished(f"echo {number} > {number}.txt") for number in range(5)
    ]
    for job in (merged, added_to, in_use):
        job.deliver(Delivery.MERGE)
    commit(repo, {"1.txt": "1\n"})
    commit(added_to.worktree, {"later.txt": ""})
    for job in jobs:
        job.free()
    bench.workshop.forget(squashed.work)
    git(repo, "switch", in_use.branch)

    deleted = [job for job in jobs if bench.workshop.delete_if_merged(job.work)]

    assert deleted == [merged, squashed]
    left = git(repo, "for-each-ref", "--format=%(refname:short)", "refs/heads/owl").split()
    assert left == [unmerged.branch, added_to.branch, in_use.branch]


def test_a_base_that_could_not_be_fetched_is_recorded(new_bench, repo, tmp_path):
    checkout = clone(repo, tmp_path / "clone")
    git(checkout, "remote", "set-url", "origin", tmp_path / "gone")
    job = new_bench(tmp_path / "home", checkout).finished()
    assert "gone" in job.job.workspace.unfetched

    git(checkout, "remote", "set-url", "origin", repo)
    job.run("true")
    assert job.job.workspace.unfetched == ""
