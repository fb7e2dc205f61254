"""A branch's history holds only what its review shows."""

import shutil

import pytest

from owl_desktop.core.limits import MAX_NEW_FILE_BYTES
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.repositories import add_remote, commit, files_at, git, make_repository, write

SECRET = "TOKEN=dummy-value\n"


def subjects(repo, job):
    return git(repo, "log", "--reverse", "--format=%s", f"main..{job.branch}").splitlines()


def ever_written(repo, job):
    return set(git(repo, "log", "--name-only", "--format=", f"main..{job.branch}").split())


def left_out(job):
    return {entry.path: entry.why for entry in job.changes.left_out}


@pytest.mark.parametrize("base_moves", [False, True])
def test_checkpoints_leave_no_trace(bench, repo, base_moves):
    job = bench.add("#12: Fix the parser")
    job.interrupt("touch kept.txt; git add .; git commit -qm 'By the Agent'; touch scratch-1")
    if base_moves:
        commit(repo, {"b.txt": "b"})
    job.interrupt('test -n "$(git status --porcelain scratch-1)" && mv scratch-1 scratch-2')
    write(job.worktree, {"by-hand.txt": ""})

    job.run("rm scratch-2; touch last.txt")

    assert subjects(repo, job) == ["By the Agent", "#12: Fix the parser"]
    assert ever_written(repo, job) == job.changed == {"kept.txt", "by-hand.txt", "last.txt"}


def test_what_a_finished_agent_left_uncommitted_is_undone_after_a_failed_check(bench, repo):
    bench.configure(checks=("test ! -e debug.txt",))
    job = bench.add()
    assert job.run("touch x debug.txt").cause is Cause.CHECK_FAILED

    job.run("rm debug.txt")

    assert ever_written(repo, job) == {"x"}


def test_a_commit_that_was_reviewed_stays(bench, repo):
    job = bench.finished()
    reviewed = job.changes.head

    job.run("touch more.txt")

    assert git(repo, "rev-parse", f"{job.branch}^") == reviewed


@pytest.mark.parametrize("holder", ["host", "branch", "child"])
def test_a_checkpoint_that_something_else_holds_stays(bench, repo, tmp_path, holder):
    add_remote(repo, tmp_path / "origin.git")
    job = bench.add()
    checkpoint = job.interrupt("touch x scratch").changes.head
    if holder == "child":
        bench.finished(parent=job)
    else:
        git(repo, *(("push", "origin") if holder == "host" else ("branch", "copy")), job.branch)

    job.run("rm scratch")

    assert git(repo, "rev-parse", f"{job.branch}^") == checkpoint
    assert job.changes.history_only == ("scratch",)


def test_a_file_that_was_forced_past_an_ignore_rule_survives_the_undoing(bench, repo):
    commit(repo, {".gitignore": "*.lock"})
    job = bench.add()
    job.interrupt("touch deps.lock; git add --force deps.lock")

    job.run("touch x")

    assert job.changed == {"deps.lock", "x"}


def test_a_worktree_deleted_while_the_checkpoint_is_undone_loses_no_saved_work(bench):
    job = bench.add()
    job.interrupt("touch x")
    handle = job.start('touch "$SIGNALS/again"; sleep 600')
    bench.wait_for("again")
    shutil.rmtree(job.worktree)
    handle.end(Cause.STOPPED, "Stopped.")
    job.wait()

    assert job.changed == {"x"}


def test_a_path_that_only_the_agents_commits_hold_is_named(bench, repo):
    job = bench.finished(
        "touch x old; git add .; git commit -qm One; git rm -q old; git commit -qm Two"
    )

    assert (subjects(repo, job), job.changes.history_only) == (["One", "Two"], ("old",))


@pytest.mark.parametrize(
    ("script", "path", "why"),
    [
        ("cp .env settings.txt", "settings.txt", "secret"),
        ("mkdir b; (cat .env; echo X=1) > b/env.old; git add b", "b/env.old", "secret"),
        ("sed -i.bak s/dummy/other/ .env", ".env.bak", "secret"),
        ("ln -s /etc/hostname host", "host", "outside_link"),
        ("mkdir d; ln -s ../../elsewhere d/up", "d/up", "outside_link"),
        (f"truncate -s {MAX_NEW_FILE_BYTES + 1} dump.sql", "dump.sql", "too_large"),
    ],
)
def test_what_is_plainly_not_work_is_withheld_and_named(bench, repo, script, path, why):
    write(repo, {".env": SECRET})
    bench.configure(copy=(".env",), checks=("true",))

    job = bench.finished(f"touch x; {script}")
    assert (job.changed, left_out(job)[path]) == ({"x"}, why)
    job.run("touch y; git add --all; git commit -qm All")

    assert ever_written(repo, job) == {"x", "y"}
    assert (job.worktree / path).is_symlink() or (job.worktree / path).exists()


def test_tracked_paths_and_links_within_the_repository_are_never_withheld(bench, repo):
    (repo / "out").symlink_to("/etc/hostname")
    git(repo, "add", "out")
    git(repo, "commit", "--message", "A link")
    write(repo, {".env": SECRET})
    bench.configure(copy=(".env",))

    job = bench.finished("cp .env a.txt; mv out moved; mkdir d; ln -s ../a.txt d/a")

    assert (files_at(repo, job.branch), left_out(job)) == ({"a.txt", "moved", "d/a"}, {})


def test_a_large_file_for_lfs_is_committed(bench, repo, monkeypatch):
    monkeypatch.setattr("owl_desktop.runs.branches.withholding.MAX_NEW_FILE_BYTES", 10)
    git(repo, "lfs", "install", "--local", "--skip-repo")
    commit(repo, {".gitattributes": "*.bin filter=lfs -text\n"})

    job = bench.finished("seq 100 > model.bin; seq 100 > dump.txt")

    assert (job.changed, left_out(job)) == ({"model.bin"}, {"dump.txt": "too_large"})


def test_a_copy_of_a_secret_that_the_agent_committed_and_deleted_leaves_the_history(bench, repo):
    write(repo, {".env": SECRET})
    bench.configure(copy=(".env",))

    job = bench.finished(
        "cp .env saved; touch x; git add .; git commit -qm One; git rm -q saved; git commit -qm Two"
    )

    assert "dummy-value" not in git(repo, "log", "-p", job.branch)
    assert subjects(repo, job) == [job.job.title]
    assert git(repo, "log", "-1", "--format=%s", job.endings[-1].detail.split()[-1]) == "Two"
    assert job.changed == {"x"}


def test_work_in_a_submodule_is_named_and_said_to_be_unpushed(bench, repo, tmp_path):
    git(repo, "submodule", "add", make_repository(tmp_path / "lib"), "lib")
    git(repo, "commit", "--message", "Add lib")

    job = bench.finished("cd lib; touch one; git add one; git commit -qm One; touch two")

    (work,) = job.changes.submodules
    assert (work.path, work.files) == ("lib", ("one", "two"))
    assert git(repo / "lib", "cat-file", "-t", work.commit) == "commit"
    assert work.commit[:12] in job.deliver(Delivery.MERGE).message
