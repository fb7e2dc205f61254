"""Accepting a Job with a merge."""

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from tests.support.repositories import add_remote, clone, commit, files_at, git, users_things, write


def refused(job, delivery, words):
    before = users_things(job.bench.repository)
    with pytest.raises(OwlError, match=words):
        job.deliver(delivery)
    assert users_things(job.bench.repository) == before


def test_a_merge_leaves_unrelated_uncommitted_work_as_it_is(bench, repo):
    job = bench.finished()
    commit(repo, {"b.txt": "b\n"})
    write(repo, {"a.txt": "staged\n", "b.txt": "edited\n", "notes": "untracked\n"})
    git(repo, "add", "a.txt")
    status = git(repo, "status", "--porcelain")

    job.deliver(Delivery.MERGE)

    assert git(repo, "rev-parse", "main^2") == job.changes.head
    assert (repo / "new.txt").read_text() == "new\n"
    assert git(repo, "status", "--porcelain") == status
    assert "already" in job.deliver(Delivery.MERGE).message


def test_a_merge_into_a_base_that_is_not_checked_out_touches_no_file(bench, repo):
    git(repo, "switch", "-c", "other")
    job, before = bench.finished(), users_things(repo)

    job.deliver(Delivery.MERGE)

    assert files_at(repo, "main") == {"a.txt", "new.txt"}
    assert users_things(repo)["files"] == before["files"]


def test_a_merge_updates_the_other_worktree_that_has_the_base(bench, repo, tmp_path):
    git(repo, "switch", "-c", "other")
    git(repo, "worktree", "add", tmp_path / "second", "main")

    bench.finished().deliver(Delivery.MERGE)

    assert (tmp_path / "second/new.txt").exists()
    assert git(tmp_path / "second", "status", "--porcelain") == ""


def test_a_commit_made_since_the_review_is_not_merged(bench, repo):
    job = bench.finished()
    commit(job.worktree, {"later": "x"})

    refused(job, Delivery.MERGE, "edited after its checks, in later")


def test_a_merge_that_conflicts_is_refused(bench, repo):
    job = bench.finished()
    commit(repo, {"new.txt": "mine\n"})

    refused(job, Delivery.MERGE, "conflicts in new.txt")


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"a.txt": "mine"}, "a.txt"),
        ({"a.txt": None}, "a.txt"),
        ({"docs/new.txt": "mine"}, "docs/new.txt"),
        ({"docs/new.txt": "mine", ".gitignore": "docs"}, "docs"),
        ({"docs": "a file where a folder must go"}, "docs"),
    ],
    ids=["edited", "deleted", "untracked", "ignored", "in the way"],
)
def test_a_merge_that_would_touch_uncommitted_work_is_refused(bench, repo, files, named):
    job = bench.finished("echo job > a.txt; mkdir docs; touch docs/new.txt")
    write(repo, files)

    refused(job, Delivery.MERGE, f"(?s)uncommitted work.*{named}")


def test_a_merge_waits_for_the_users_own_rebase(bench, repo):
    job = bench.finished()
    commit(repo, {"b.txt": "b"})
    git(repo, "rebase", "--exec", "false", "HEAD~", check=False)

    refused(job, Delivery.MERGE, "unfinished")


def test_a_merge_does_not_bring_back_what_the_user_took_out_of_the_base(bench, repo):
    commit(repo, {"regretted.txt": "r"})
    job = bench.finished()
    git(repo, "reset", "--hard", "HEAD~")

    job.deliver(Delivery.MERGE)

    assert files_at(repo, "main") == {"a.txt", "new.txt"}


def test_a_merge_brings_the_upstream_commits_that_the_job_was_built_on(bench, repo, tmp_path):
    colleague = clone(add_remote(repo, tmp_path / "origin.git"), tmp_path / "colleague")
    commit(colleague, {"theirs.txt": "t"})
    git(colleague, "push")
    job, remotes = bench.finished(), users_things(repo)["remotes"]

    job.deliver(Delivery.MERGE)

    assert git(repo, "rev-parse", "main") == job.changes.head
    assert users_things(repo)["remotes"] == remotes


def test_a_job_cannot_be_merged_before_the_one_that_it_builds_on(bench, repo):
    parent = bench.finished()
    child = bench.finished("touch child", parent=parent)
    refused(child, Delivery.MERGE, "builds on #1, so merge that first")

    git(repo, "merge", "--squash", parent.branch)
    git(repo, "commit", "-m", "Squash")
    child.deliver(Delivery.MERGE)

    assert files_at(repo, "main") == {"a.txt", "new.txt", "child"}
    assert git(repo, "rev-list", "--count", "main") == "3"


def test_a_job_with_no_changes_merges_and_pushes_nothing(bench, repo):
    job, before = bench.add(), users_things(repo)
    job.run("git commit -q --allow-empty -m Nothing")

    assert "nothing to merge" in job.deliver(Delivery.MERGE).message
    assert users_things(repo) == before
    refused(job, Delivery.PULL_REQUEST, "no changes")
