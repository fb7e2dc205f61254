"""Freeing, dropping and restoring, and what a user moves or deletes by hand."""

import shutil

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.repositories import clone, commit, files_at, git, users_things, write


def delete_refs(repo, pattern):
    for ref in git(repo, "for-each-ref", "--format=%(refname)", pattern).split():
        git(repo, "update-ref", "-d", ref)


def collect_garbage(repo):
    git(repo, "reflog", "expire", "--expire=now", "--all")
    git(repo, "gc", "--quiet", "--prune=now")


def test_a_dropped_job_comes_back_whole_after_garbage_collection(bench, repo):
    job = bench.add()
    job.interrupt("touch one; git add one; git commit -qm One; touch two", Cause.REMOVED)
    write(job.worktree, {"by hand": "x"})

    job.free(drop_branch=True)
    job.free(drop_branch=True)
    collect_garbage(repo)
    assert not job.worktree.exists()
    assert not git(repo, "branch", "--list", job.branch)
    assert [each.change.path for each in bench.workshop.diff(job.work)] == ["one", "two"]
    bench.workshop.restore(job.work)

    assert files_at(repo, job.branch) == {"a.txt", "one", "two", "by hand"}
    assert job.run("test -f 'by hand'").cause is Cause.PASSED


def test_a_forgotten_job_leaves_no_ref_and_says_that_its_work_is_gone(bench, repo):
    job = bench.finished()
    job.free(drop_branch=True)

    bench.workshop.forget(job.work)
    collect_garbage(repo)

    assert git(repo, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
    for ask in (bench.workshop.restore, bench.workshop.diff):
        with pytest.raises(OwlError, match="no longer in"):
            ask(job.work)


def test_fifty_accepted_jobs_give_their_space_back_and_keep_their_branches(bench, repo):
    commit(repo, {".gitignore": "cache"})

    for _ in range(50):
        job = bench.finished("touch x; mkdir -p cache/deep; touch cache/deep/y; chmod -R a-w cache")
        job.deliver(Delivery.KEEP)
        job.free()

    assert len(git(repo, "branch", "--list", "owl/*").splitlines()) == 50
    for folder in (bench.paths.worktrees, bench.paths.data / "scratch", repo / ".git/worktrees"):
        assert list(folder.iterdir()) == []


def test_the_users_own_absent_worktree_stays_registered(bench, repo, tmp_path):
    on_a_stick = tmp_path / "1-fix"
    git(repo, "worktree", "add", "--detach", on_a_stick)
    shutil.rmtree(on_a_stick)

    bench.finished(title="Fix").free(drop_branch=True)

    assert str(on_a_stick) in git(repo, "worktree", "list")


BY_HAND = {
    "deletes the worktree": lambda repo, job: shutil.rmtree(job.worktree),
    "deletes all worktrees": lambda repo, job: shutil.rmtree(job.bench.paths.worktrees),
    "deletes Owl's notes": lambda repo, job: shutil.rmtree(f"{job.worktree}.owl"),
    "removes the worktree": lambda repo, job: git(repo, "worktree", "remove", "-f", job.worktree),
    "locks the worktree": lambda repo, job: git(repo, "worktree", "lock", job.worktree),
    "deletes the registration": lambda repo, job: shutil.rmtree(repo / ".git/worktrees"),
    "deletes the branch": lambda repo, job: delete_refs(repo, f"refs/heads/{job.branch}"),
    "renames the branch": lambda repo, job: git(repo, "branch", "--move", job.branch, "mine"),
    "deletes the hidden refs": lambda repo, job: delete_refs(repo, "refs/owl"),
    "packs the refs": lambda repo, job: collect_garbage(repo),
}


@pytest.mark.parametrize("deed", BY_HAND)
def test_a_job_carries_on_after_the_user(bench, repo, deed):
    job = bench.finished()
    BY_HAND[deed](repo, job)
    commit(repo, {"b.txt": "b"})
    before = users_things(repo)

    ending = job.run("test -f new.txt -a -f b.txt && touch more")

    assert (ending.cause, job.changed) == (Cause.PASSED, {"new.txt", "more"}), ending
    assert users_things(repo) == before


@pytest.mark.parametrize("deed", BY_HAND)
def test_a_job_is_dropped_and_restored_after_the_user(bench, repo, deed):
    job = bench.finished()
    BY_HAND[deed](repo, job)
    before = users_things(repo)

    job.free(drop_branch=True)
    assert len(git(repo, "worktree", "list").splitlines()) == 1
    assert not git(repo, "branch", "--list", "owl/*")
    bench.workshop.restore(job.work)

    assert files_at(repo, job.branch) == {"a.txt", "new.txt"}
    assert users_things(repo) == before


def test_the_users_edits_in_the_worktree_are_kept_through_a_rebase(bench, repo):
    job = bench.finished()
    commit(job.worktree, {"committed": "x"})
    write(job.worktree, {"uncommitted": "x"})
    commit(repo, {"b.txt": "b"})

    job.run("true")

    assert job.changed == {"new.txt", "committed", "uncommitted"}


def test_a_branch_that_the_user_has_checked_out_is_not_moved_or_deleted(bench, repo):
    job = bench.finished()
    taken = job.branch
    git(repo, "switch", "--ignore-other-worktrees", taken)
    job.free(drop_branch=True)

    assert job.run("touch more").cause is Cause.PASSED

    assert job.branch != taken
    assert job.changed == {"new.txt", "more"}
    assert files_at(repo, taken) == {"a.txt", "new.txt"}
    assert git(repo, "status", "--porcelain") == ""


def test_a_worktree_that_the_user_has_moved_is_theirs(bench, repo, tmp_path):
    job = bench.finished()
    git(repo, "worktree", "move", job.worktree, tmp_path / "mine")
    write(tmp_path / "mine", {"notes": "x"})

    assert job.run("touch more").cause is Cause.PASSED
    job.free(drop_branch=True)

    assert git(tmp_path / "mine", "status", "--porcelain") == "?? notes"


def test_a_job_carries_on_once_its_project_has_the_repositorys_new_path(bench, repo, tmp_path):
    job = bench.finished()
    write(job.worktree, {"uncommitted": "x"})
    moved = repo.rename(tmp_path / "moved")
    assert "is gone" in bench.workshop.project_problem(bench.project)
    assert job.run("true").cause is Cause.REPOSITORY_UNFIT

    bench.configure(path=str(moved))

    assert bench.workshop.project_problem(bench.project) is None
    assert (job.run("true").cause, job.changed) == (Cause.PASSED, {"new.txt", "uncommitted"})


def test_a_worktree_outlives_a_repository_that_was_cloned_afresh(bench, repo, tmp_path):
    job = bench.finished()
    clone(repo.rename(tmp_path / "old"), repo, "--no-local", "--single-branch")

    ending = job.run("true")

    assert ending.cause is Cause.REPOSITORY_UNFIT
    assert str(job.worktree) in ending.detail
    with pytest.raises(OwlError, match="cloned afresh"):
        job.free(drop_branch=True)
    assert (job.worktree / "new.txt").exists()


def test_a_job_follows_its_project_to_a_renamed_base(bench, repo):
    job = bench.finished()
    git(repo, "branch", "--move", "trunk")
    assert "no branch named “main”" in bench.workshop.project_problem(bench.project)

    bench.configure(base="trunk")
    job.run("true")
    job.deliver(Delivery.MERGE)

    assert files_at(repo, "trunk") == {"a.txt", "new.txt"}
