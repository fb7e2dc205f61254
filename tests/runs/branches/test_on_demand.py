"""Giving up a worktree for its room, and making it again."""

import pytest

from tests.support.repositories import commit, git, write


def test_a_worktree_with_only_its_commit_and_caches_goes_and_comes_back(bench, repo):
    commit(repo, {".gitignore": "node_modules\n"})
    job = bench.finished("echo new > b.txt; mkdir node_modules; touch node_modules/x")

    assert bench.workshop.disk_use(bench.project.id, [job.work]).worktrees > 0
    assert bench.workshop.give_up(job.work)
    assert not job.worktree.exists()
    assert bench.workshop.disk_use(bench.project.id, [job.work]).worktrees == 0

    bench.workshop.bring_back(job.work)
    assert (job.worktree / "b.txt").read_text() == "new\n"
    assert git(job.worktree, "branch", "--show-current") == job.branch


def hide_an_edit(worktree):
    git(worktree, "update-index", "--assume-unchanged", "a.txt")
    write(worktree, {"a.txt": "mine"})


@pytest.mark.parametrize(
    "leave_work",
    [
        lambda worktree: write(worktree, {"a.txt": "mine"}),
        lambda worktree: write(worktree, {"new.txt": "mine"}),
        lambda worktree: write(worktree, {"ignored.txt": "mine"}),
        lambda worktree: commit(worktree, {"a.txt": "mine"}),
        lambda worktree: git(worktree, "checkout", "--detach"),
        hide_an_edit,
    ],
    ids=["edit", "new file", "ignored file", "commit", "detached", "hidden edit"],
)
def test_one_that_holds_anything_else_stays(bench, repo, leave_work):
    commit(repo, {".gitignore": "ignored.txt\n"})
    job = bench.finished("echo new > b.txt")
    leave_work(job.worktree)

    assert not bench.workshop.give_up(job.work)
    assert job.worktree.exists()
