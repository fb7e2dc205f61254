"""What no commit holds is named, and outlives the worktree."""

import os
from pathlib import Path

import pytest
from msgspec.structs import replace

from owl_desktop.core.errors import TOO_MUCH_TO_KEEP, OwlError
from owl_desktop.core.limits import MAX_KEPT_BYTES
from owl_desktop.core.runs import Cause
from tests.support.repositories import commit, files_at, git, write

LARGE = f"truncate -s {MAX_KEPT_BYTES + 1} out/model.bin"


@pytest.fixture(autouse=True)
def ignore_rules(repo):
    commit(repo, {".gitignore": "out/\n*.local\nnode_modules/\n.venv/\n"})


def left_out(job):
    return {entry.path: entry.why for entry in job.changes.left_out}


def kept(job):
    folder = Path(job.job.workspace.kept)
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize("drop", [False, True])
def test_an_ignored_file_is_named_and_kept_until_the_job_is_forgotten(bench, drop):
    job = bench.finished("touch x; mkdir -p out/deep; echo mine > out/deep/tool.py")
    assert left_out(job) == {"out/deep/tool.py": "ignored"}
    write(job.worktree, {"notes.local": "by hand"})

    said = bench.workshop.free(job.work, drop_branch=drop)

    assert kept(job) == {"out/deep/tool.py": "mine\n", "notes.local": "by hand"}
    assert "notes.local" in said
    assert job.job.workspace.kept in said
    bench.workshop.forget(job.work)
    assert not Path(job.job.workspace.kept).exists()


def test_caches_copied_files_and_the_output_of_setup_and_checks_are_not_named(bench, repo):
    write(repo, {"db.local": "url"})
    bench.configure(
        copy=("db.local",),
        setup=("mkdir out; echo built > out/lib.so; touch generated.txt",),
        checks=("echo report > out/report.xml",),
    )
    caches = "mkdir -p node_modules/a .venv/lib; touch node_modules/a/i .venv/{pyvenv.cfg,lib/x}"
    job = bench.finished(f"bash -c 'touch x; {caches}'")
    job.run("touch y")

    assert (left_out(job), job.changed) == ({}, {"x", "y"})
    assert bench.workshop.free(job.work, drop_branch=False) == ""
    assert kept(job) == {}


def test_an_edit_to_what_owl_put_there_is_named(bench, repo):
    write(repo, {"db.local": "url"})
    bench.configure(copy=("db.local",), setup=("echo made > generated.txt",))

    job = bench.finished("touch x; echo more >> db.local; echo more >> generated.txt")

    assert left_out(job) == {"db.local": "edited_copy", "generated.txt": "edited_copy"}


def test_a_copied_file_that_was_edited_is_kept_before_it_is_copied_afresh(bench, repo):
    write(repo, {"db.local": "url"})
    bench.configure(copy=("db.local",))
    job = bench.finished()
    write(job.worktree, {"db.local": "the user's own"})

    ending = job.run("grep -qx url db.local")

    assert (ending.cause, kept(job)) == (Cause.PASSED, {"db.local": "the user's own"})
    assert job.job.workspace.kept in ending.detail


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_named_and_kept(bench, flag):
    job = bench.finished(f"touch x; git update-index {flag} a.txt; echo hidden > a.txt")
    job.free()

    assert (left_out(job), kept(job)) == ({"a.txt": "hidden_edit"}, {"a.txt": "hidden\n"})


def test_the_history_of_a_repository_made_in_the_worktree_is_kept(bench):
    identity = "-c user.name=A -c user.email=a@example.invalid"
    job = bench.finished(
        f"git init -q inner; cd inner; touch f; git add f; git {identity} commit -qm Inner"
    )
    job.free()

    assert left_out(job) == {"inner/.git/": "repository"}
    assert git(Path(job.job.workspace.kept, "inner"), "log", "--format=%s") == "Inner"


def test_many_files_in_a_folder_are_named_by_the_folder(bench):
    job = bench.finished("touch x; mkdir -p out/site; cd out/site; touch 1 2 3 4 5 6 7")

    assert [(each.path, each.files) for each in job.changes.left_out] == [("out/site/", 7)]


def test_a_check_that_cleans_the_worktree_loses_nothing(bench):
    bench.configure(checks=("git clean -fdxq",))

    job = bench.finished("touch x; mkdir out; echo mine > out/tool.py")

    assert (job.worktree / "out/tool.py").read_text() == "mine\n"


def test_an_ignored_file_is_kept_when_the_base_begins_to_track_its_path(bench, repo):
    job = bench.finished()
    write(job.worktree, {"db.local": "mine"})
    commit(repo, {"db.local": "theirs"})

    ending = job.run("true")

    assert ((job.worktree / "db.local").read_text(), kept(job)) == ("theirs", {"db.local": "mine"})
    assert "db.local" in ending.detail


def test_too_much_to_keep_stays_until_it_is_confirmed(bench):
    job = bench.finished(f"touch x; mkdir out; echo mine > out/train.py; {LARGE}")

    with pytest.raises(OwlError, match=r"out/model\.bin") as refusal:
        job.free()
    assert refusal.value.code == TOO_MUCH_TO_KEEP
    assert (job.worktree / "out/model.bin").exists()

    said = bench.workshop.free(replace(job.work, discard=True), drop_branch=False)
    assert "Deleted out/model.bin" in said
    assert (job.worktree.exists(), kept(job)) == (False, {"out/train.py": "mine\n"})


def test_a_restored_job_gets_its_ignored_files_back(bench):
    job = bench.finished(f"touch x; mkdir out; echo mine > out/train.py; {LARGE}")
    job.job = replace(job.job, changes=job.changes)
    job.free(drop_branch=True)
    bench.workshop.restore(job.work)

    assert job.run("grep mine out/train.py").cause is Cause.PASSED


def test_odd_names_and_links_are_kept_as_they_are(bench, repo):
    job = bench.finished()
    names = ["out/new\nline", os.fsdecode(b"out/\xff"), "out/-rf"]
    write(job.worktree, dict.fromkeys(names, "odd"))
    (job.worktree / "out/home").symlink_to(repo)
    os.mkfifo(job.worktree / "out/pipe")

    job.run("true")
    job.free()

    folder = Path(job.job.workspace.kept)
    assert [(folder / name).read_text() for name in names] == ["odd"] * 3
    assert (folder / "out/home").readlink() == repo
    assert files_at(repo, "main") == {".gitignore", "a.txt"}


def test_a_script_inside_a_virtualenv_is_no_cache(bench):
    job = bench.finished("touch x; mkdir -p out/bin; touch out/pyvenv.cfg out/bin/pip out/mine.py")

    assert left_out(job) == {"out/mine.py": "ignored"}
