"""However an Agent leaves its worktree, every file can be recovered."""

import os

import pytest

from owl_desktop.core.runs import Cause
from tests.support.repositories import commit, files_at, git, users_things

ADMIN = '"$(git rev-parse --git-dir)"'
UNGUARDED = "env -u GIT_CONFIG_COUNT git"


def saved_ref(ending):
    return ending.detail.rpartition(" is saved as ")[2]


@pytest.mark.parametrize(
    "mishap",
    [
        pytest.param(
            f"cd {ADMIN}; touch index.lock HEAD.lock ../../$(git symbolic-ref HEAD).lock",
            marks=pytest.mark.ref_files,
        ),
        f"echo garbage > {ADMIN}/index",
        f"rm -r {ADMIN}",
        "rm .git",
        "rm .git; git init -q",
        "git checkout -q --detach; git add -A; git commit -qm Detached",
        f"{UNGUARDED} update-ref -d $(git symbolic-ref HEAD)",
        f"admin={ADMIN}; : > $admin/HEAD; : > $admin/index",
        "git bisect start",
        f": > {ADMIN}/commondir",
        f"git init -q --bare .owl/other; echo $PWD/.owl/other > {ADMIN}/commondir",
    ],
    ids=[
        *("stale locks", "damaged index", "unregistered", "unlinked", "git init", "detached"),
        *("branch deleted", "power cut", "bisecting", "link emptied", "link redirected"),
    ],
)
def test_the_work_reaches_the_branch(bench, repo, mishap):
    job, before = bench.add(), users_things(repo)

    ending = job.run(f"echo edited > a.txt; echo x > x; {mishap}")

    assert (ending.cause, job.changed) == (Cause.PASSED, {"a.txt", "x"}), ending
    assert git(repo, "rev-parse", job.branch) == ending.changes.head
    assert users_things(repo) == before


@pytest.mark.parametrize("operation", ["rebase --autostash", "merge", "cherry-pick"])
def test_a_run_that_ends_in_the_middle_of_an_operation_keeps_every_file(bench, repo, operation):
    commit(repo, {"b.txt": "b\n"})
    git(repo, "switch", "-c", "other")
    commit(repo, {"a.txt": "other\n"})
    job, before = bench.add(), users_things(repo)

    ending = job.interrupt(
        "echo mine > a.txt; git commit -qam A; touch later; git add -A; git commit -qm Later\n"
        f"echo uncommitted > b.txt; git {operation} other; echo half > a.txt; touch notes"
    )

    saved = saved_ref(ending)
    assert job.changed == {"a.txt", "later"}
    assert git(repo, "show", f"{saved}:a.txt") == "half"
    assert "notes" in files_at(repo, saved)
    assert "+uncommitted" in git(repo, "log", "--patch", "-m", saved)
    assert users_things(repo) == before
    assert job.run('[ -z "$(git status --porcelain)" ]').cause is Cause.PASSED


def test_work_on_an_older_commit_is_set_aside_and_the_branch_is_kept(bench, repo):
    job = bench.add()

    ending = job.run("touch x; git add x; git commit -qm X; git checkout -q HEAD~; touch y")

    assert job.changed == {"x"}
    assert files_at(repo, saved_ref(ending)) == {"a.txt", "y"}


def test_work_on_a_branch_of_the_users_does_not_move_it(bench, repo):
    git(repo, "branch", "theirs")
    job, before = bench.add(), users_things(repo)

    job.run("git switch -q theirs; touch x")

    assert job.changed == {"x"}
    assert users_things(repo) == before


@pytest.mark.parametrize("then", ["true", "git add -A; git commit -qm Pointer"])
def test_a_repository_made_in_the_worktree_is_saved_as_its_files(bench, then):
    inner = "git init -q app; cd app; touch x; git add x; git commit -qm X; touch y; cd .."
    author = "GIT_AUTHOR_NAME=A GIT_COMMITTER_NAME=A EMAIL=a@example.invalid"

    assert bench.finished(f"export {author}; {inner}; {then}").changed == {"app/x", "app/y"}


def test_files_with_odd_names_are_saved(bench, repo):
    names = ["-rf", "a b", "new\nline", ":(top)*", "é", 'q"\\', os.fsdecode(b"\xff")]
    job = bench.finished("true; touch x")
    for name in names:
        (job.worktree / name).touch()

    job.run("ln -s nowhere link; mkfifo pipe")

    assert files_at(repo, job.branch) == {"a.txt", "x", "link", *names}
    assert len(bench.workshop.diff(job.work)) == len(names) + 2


def test_owls_own_files_stay_out_of_the_diff_even_when_forced_in(bench):
    job = bench.finished("touch x .owl/handoff.md; git add -f .; git commit -qm All; rm .owl/.git*")

    assert job.changed == {"x"}


def test_the_empty_files_that_a_killed_sandbox_leaves_are_not_committed(bench):
    job = bench.finished("touch .bashrc .gitmodules .codex; echo '{}' > .mcp.json")

    assert job.changed == {".mcp.json"}
