"""A Job's worktree is also the user's."""

import re
from pathlib import Path

import pytest

from owl_desktop.core.runs import Cause
from tests.support.repositories import commit, files_at, git, write

# It leaves files of its own, before and after it is let go.
WAITS = """
echo junk > junk.txt; sleep 0.05; touch "$SIGNALS/reached"
until [ -e "$SIGNALS/go" ]; do sleep 0.02; done; sleep 0.05; echo junk >> a.txt
cat mine.txt >> "$SIGNALS/seen" 2>/dev/null; true
"""


def while_frozen(bench, job, act, end=None):
    handle = job.start("echo agent > b.txt")
    bench.wait_for("reached")
    handle.freeze()
    act()
    (bench.folder / "go").touch()
    handle.end(end, "Ended.") if end else handle.thaw()
    return job.wait()


def saved_ref(ending):
    return re.search(r"refs/owl/\S+", ending.detail)[0]


@pytest.mark.parametrize("step", ["setup", "checks"])
@pytest.mark.parametrize("end", [None, Cause.USER_RETURNED])
def test_what_the_user_writes_during_a_freeze_joins_the_work(bench, repo, step, end):
    commit(repo, {"c.txt": "c", "d.txt": "d", ".gitignore": "*.local"})
    bench.configure(**{step: (WAITS,)})
    job = bench.add()
    mine = {"mine.txt": "mine", "c.txt": "edited", "notes.local": "private"}

    while_frozen(bench, job, lambda: write(job.worktree, mine), end)

    assert job.changed - {"b.txt"} == {"mine.txt", "c.txt"}
    assert {name: (job.worktree / name).read_text() for name in mine} == mine
    job.free()
    assert Path(job.job.workspace.kept, "notes.local").read_text() == "private"


@pytest.mark.parametrize("how", [write, commit])
def test_the_checks_run_again_on_what_the_user_changed(bench, repo, how):
    bench.configure(checks=(WAITS, "! git cat-file -e HEAD:mine.txt"))
    job = bench.add()

    ending = while_frozen(bench, job, lambda: how(job.worktree, {"mine.txt": "mine"}))

    assert ending.cause is Cause.CHECK_FAILED
    assert "mine.txt" in files_at(repo, ending.changes.head)


def test_an_edit_that_setup_then_overwrites_is_kept(bench):
    bench.configure(setup=(WAITS,))
    job = bench.add()

    ending = while_frozen(bench, job, lambda: write(job.worktree, {"a.txt": "mine\n"}))

    assert Path(job.job.workspace.kept, "a.txt").read_text().startswith("mine\n")
    assert job.job.workspace.kept in ending.detail


def test_an_edit_while_the_checks_run_stays_as_it_is(bench):
    bench.configure(checks=(WAITS,))
    job = bench.add()
    job.start("echo agent > b.txt")
    bench.wait_for("reached")

    write(job.worktree, {"a.txt": "mine\n"})
    (bench.folder / "go").touch()
    job.wait()

    assert (job.worktree / "a.txt").read_text() == "mine\n"
    assert bench.workshop.hand_edits(job.work) == ["a.txt"]


@pytest.mark.parametrize("verb", ["cherry-pick", "merge", "rebase", "revert"])
def test_an_operation_that_the_user_left_half_done_is_saved_and_named(bench, repo, verb):
    job = bench.finished("echo agent > a.txt")
    git(repo, "switch", "--create", "side")
    commit(repo, {"a.txt": "side\n"})
    git(repo, "switch", "main")
    git(job.worktree, verb, "side", check=False)
    write(job.worktree, {"a.txt": "half resolved\n"})
    git(job.worktree, "add", "a.txt")
    write(job.worktree, {"a.txt": "fully resolved\n"})

    ending = job.run("true")

    ref = saved_ref(ending)
    assert (verb in ending.detail, ending.changes.set_aside) == (True, (ref,))
    assert git(repo, "show", f"{ref}:a.txt") == "fully resolved"
    assert "half resolved" in git(repo, "log", "-p", ref)
    assert git(repo, "show", f"{job.branch}:a.txt") == "agent"


@pytest.mark.parametrize("verb", ["cherry-pick", "revert"])
def test_conflict_markers_from_a_half_done_pick_never_reach_review(bench, repo, verb):
    git(repo, "switch", "--create", "side")
    commit(repo, {"a.txt": "side\n"})
    git(repo, "switch", "main")

    ending = bench.add().run(f"echo agent > a.txt; git commit -qam A; git {verb} side; true")

    assert ending.cause is Cause.CONFLICT
    assert git(repo, "show", f"{ending.changes.head}:a.txt") == "agent"


def test_a_file_under_an_ignore_rule_that_is_set_aside_is_moved_and_named(bench, repo):
    job = bench.finished()
    git(job.worktree, "switch", "--detach", "main")
    write(job.worktree, {".gitignore": "data/", "data/results.csv": "1,2"})

    ending = job.run("true")

    assert Path(job.job.workspace.kept, "data/results.csv").read_text() == "1,2"
    assert "data/results.csv" in ending.detail
    assert job.changed == {"new.txt"}


def test_freeing_says_where_an_unfinished_operation_went(bench, repo):
    job = bench.finished("echo agent > a.txt")
    commit(repo, {"a.txt": "user\n"})
    git(job.worktree, "merge", "main", check=False)
    write(job.worktree, {"a.txt": "resolved\n"})

    said = bench.workshop.free(job.work, drop_branch=False)

    ref = re.search(r"refs/owl/\S+", said)[0]
    assert git(repo, "show", f"{ref}:a.txt") == "resolved"


@pytest.mark.parametrize("resolved", [False, True])
def test_a_conflict_with_no_operation_is_committed_only_once_it_is_resolved(bench, repo, resolved):
    job = bench.finished()
    write(job.worktree, {"a.txt": "stashed\n"})
    git(job.worktree, "stash")
    commit(job.worktree, {"a.txt": "committed\n"})
    git(job.worktree, "stash", "pop", check=False)
    write(job.worktree, {"a.txt": "resolved\n"} if resolved else {})

    ending = job.run("true")

    assert git(repo, "show", f"{job.branch}:a.txt") == ("resolved" if resolved else "committed")
    assert bool(ending.changes.set_aside) is not resolved
