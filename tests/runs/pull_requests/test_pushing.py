"""Which commits reach the host, and under which name."""

import subprocess

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from tests.support.repositories import add_remote, clone, commit, files_at, git, users_things, write

PR = Delivery.PULL_REQUEST


@pytest.fixture
def origin(repo, tmp_path):
    return add_remote(repo, tmp_path / "origin.git")


def refused(job, words):
    before = users_things(job.bench.repository)
    with pytest.raises(OwlError, match=words):
        job.deliver(PR)
    assert users_things(job.bench.repository) == before


def subjects(origin):
    return git(origin, "log", "--all", "--format=%s").splitlines()


def test_the_reviewed_commit_is_pushed_and_nothing_else(bench, repo, origin):
    git(repo, "tag", "--annotate", "private", "-m", "Not for the remote")
    git(repo, "config", "push.followTags", "true")
    job = bench.finished()

    assert "not the one" not in job.deliver(PR).message

    refs = git(origin, "for-each-ref", "--format=%(refname:short) %(objectname)").splitlines()
    assert refs == [f"main {job.changes.fork}", f"{job.branch} {job.changes.head}"]


@pytest.mark.parametrize("beneath", ["unpushed", "force-pushed away by another", "a dropped Job"])
def test_the_commits_beneath_a_job_stay_off_the_host(bench, repo, origin, beneath):
    parent = None
    if beneath == "a dropped Job":
        parent = bench.finished("touch private", title="Private")
    else:
        commit(repo, {"private": ""}, "Private")
    if beneath == "force-pushed away by another":
        git(repo, "push")
    job = bench.finished("touch x; git add x; git commit -qm First; touch y", parent=parent)
    job.parent = None
    if beneath == "force-pushed away by another":
        git(origin, "update-ref", "refs/heads/main", "main~")

    delivered = job.deliver(PR)

    assert "Private" not in subjects(origin)
    assert "First" in subjects(origin)
    assert files_at(origin, job.branch) == {"a.txt", "x", "y"}
    notice = f"{git(origin, 'rev-parse', job.branch)[:12]}, is not the one that was checked"
    assert notice in delivered.message
    assert notice in (bench.paths.job_logs(job.job.id) / "pull-request.md").read_text()


def test_work_that_needs_an_unpushed_commit_is_refused(bench, repo, origin):
    commit(repo, {"private": "one\n"})

    refused(bench.finished("echo two >> private"), "conflict in private.*Push main first")


def test_what_is_pushed_is_signed_or_nothing_is_pushed(bench, repo, origin, tmp_path):
    job, key = bench.finished(), tmp_path / "key"
    for name, value in {"gpg.format": "ssh", "user.signingKey": key, "commit.gpgSign": 1}.items():
        git(repo, "config", name, value)
    refused(job, "could not sign")
    subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", key], check=True)

    assert "not the one" not in job.deliver(PR).message

    assert "gpgsig" in git(origin, "cat-file", "commit", job.branch)
    assert git(origin, "rev-parse", f"{job.branch}~") == job.changes.fork


def test_a_rebased_job_replaces_its_own_commits_and_nobody_elses(bench, repo, origin, tmp_path):
    job = bench.finished()
    job.deliver(PR)

    def rebase(name):
        commit(repo, {name: ""})
        git(repo, "push")
        job.run("true")

    rebase("b.txt")
    job.deliver(PR)
    assert git(origin, "rev-parse", job.branch) == job.changes.head
    reviewer = clone(origin, tmp_path / "reviewer", "--branch", job.branch)
    commit(reviewer, {"theirs.txt": "t"})
    git(reviewer, "push")
    refused(job, f"Someone else has pushed.*git pull --no-rebase origin {job.branch}")

    git(job.worktree, "pull", "--no-rebase", "origin", job.branch)
    rebase("c.txt")
    job.deliver(PR)

    assert files_at(origin, job.branch) == {"a.txt", "b.txt", "c.txt", "new.txt", "theirs.txt"}
    assert git(origin, "branch", "--format=%(refname:short)").split() == ["main", job.branch]


def test_a_commit_that_arrives_during_the_push_is_not_overwritten(bench, repo, origin):
    job = bench.finished()
    job.deliver(PR)
    job.run("git commit -q --amend -m Reworded")
    theirs = git(origin, "commit-tree", "-p", job.branch, "-m", "Theirs", "main^{tree}")
    arrives = f"git -C '{origin}' update-ref refs/heads/{job.branch} {theirs}"
    git(repo, "config", "remote.origin.receivepack", f"{arrives}; git-receive-pack")

    with pytest.raises(OwlError, match="stale info"):
        job.deliver(PR)

    assert git(origin, "rev-parse", job.branch) == theirs


def test_a_push_that_the_users_hook_refuses_changes_nothing(bench, repo, origin):
    write(repo, {".git/hooks/pre-push": "#!/bin/sh\necho Not on Fridays >&2; exit 1\n"})

    refused(bench.finished(), "Not on Fridays")


def test_a_first_push_leaves_a_branch_of_the_same_name_alone(bench, repo, origin):
    job = bench.finished()
    theirs = commit(repo, {"b.txt": "b"})
    git(repo, "push", "origin", f"main:{job.branch}")

    delivered = job.deliver(PR)

    assert git(origin, "rev-parse", job.branch) == theirs
    assert git(origin, "rev-parse", f"{job.branch}-2") == job.changes.head
    assert f"{job.branch}-2" in delivered.message


def test_a_pull_request_needs_a_remote_that_has_the_base(bench, repo, tmp_path):
    job = bench.finished()
    refused(job, "no remote")

    git(repo, "init", "--bare", tmp_path / "empty.git")
    git(repo, "remote", "add", "origin", tmp_path / "empty.git")
    refused(job, "no main on origin")
