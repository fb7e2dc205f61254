"""Worktrees keep out of a data folder whose path would break a build."""

import os
import shutil
import sys
from contextlib import closing

import pytest

from owl_desktop.core.runs import Cause
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.system import paths, work_folder
from owl_desktop.system.paths import Paths
from tests.support.repositories import git, make_repository
from tests.support.workbench import Workbench

MAKEFILE = "check:\n\ttest -f $(CURDIR)/a.txt\n"


@pytest.fixture
def bench(tmp_path):
    repository = make_repository(tmp_path / "api", {"Makefile": MAKEFILE, "a.txt": "one\n"})
    with closing(Workbench(tmp_path / "Application Support", repository)) as bench:
        yield bench


@pytest.fixture
def as_released(bench, monkeypatch):
    """Has the bench work in its data folder. Calling the result upgrades it."""

    def restart(choice):
        monkeypatch.setattr(paths, "work_folder", choice)
        bench.workshop.close()
        bench.workshop = LocalWorkshop(bench.paths)

    restart(lambda data, _: data)
    return lambda: restart(work_folder.work_folder)


def test_a_plain_data_folder_holds_the_worktrees(tmp_path, fresh_home):
    assert Paths.under(tmp_path / "zoë-1.0").worktrees == tmp_path / "zoë-1.0/worktrees"
    assert not list(fresh_home.iterdir())


def test_each_owl_whose_path_needs_quotes_has_a_private_folder_in_the_home(tmp_path, fresh_home):
    names = ("a b", "O'Brien", "R&D", "owl(2)")
    folders = {Paths.under(tmp_path / name).work for name in names}

    assert folders == set(fresh_home.iterdir())
    assert [folder.stat().st_mode & 0o777 for folder in folders] == [0o700] * len(names)


def test_with_a_space_in_the_home_too_linux_has_no_better_place(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "Ann Lee"))

    assert Paths.standard().work == tmp_path / "Ann Lee/.local/share/owl"


def test_with_a_space_in_the_home_too_a_mac_uses_its_shared_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "Ann Lee"))
    monkeypatch.setattr(work_folder, "_SHARED_ON_A_MAC", tmp_path / "Shared")
    monkeypatch.setattr(sys, "platform", "darwin")

    assert Paths.under(tmp_path / "Ann Lee/owl").work.parent == tmp_path / "Shared"


@pytest.mark.parametrize("obstacle", ["file", "link", "another user's"])
def test_a_place_that_is_taken_is_not_used(tmp_path, monkeypatch, obstacle):
    owl = Paths.under(tmp_path / "a b")
    (place := owl.work).rmdir()
    if obstacle == "file":
        place.touch()
    elif obstacle == "link":
        place.symlink_to(tmp_path)
    else:
        monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)

    assert owl.work == owl.data


def test_a_makefile_that_does_not_quote_its_folder_passes(bench):
    bench.configure(checks=("make check",))

    job = bench.finished()

    assert job.worktree.parent == bench.paths.worktrees
    assert [step.passed for step in bench.workshop.try_project(bench.project, 60)] == [True]


def test_the_base_is_no_longer_blamed_for_the_space(bench, as_released):
    bench.configure(checks=("make check",))
    (check,) = bench.add().run("touch new").checks
    assert (check.passed, check.base_passed) == (False, False)
    as_released()

    (check,) = bench.add().run("rm a.txt").checks

    assert (check.passed, check.base_passed) == (False, True)


def test_a_worktree_in_the_data_folder_is_worked_in_and_freed_there(bench, as_released):
    job = bench.add()
    job.interrupt("touch first")
    (job.worktree / "by-hand").touch()
    as_released()

    assert job.run("touch second").cause is Cause.PASSED

    assert job.worktree.parent == bench.paths.data / "worktrees"
    assert job.changed == {"first", "by-hand", "second"}
    bench.workshop.free(job.work, drop_branch=False)
    assert not list(job.worktree.parent.iterdir())


def test_a_worktree_that_must_be_made_again_leaves_the_data_folder(bench, as_released):
    job = bench.add()
    job.interrupt("touch first")
    shutil.rmtree(former := job.worktree)
    as_released()

    assert job.run("touch second").cause is Cause.PASSED

    assert job.worktree.parent == bench.paths.worktrees
    assert job.changed == {"first", "second"}
    assert not list(former.parent.iterdir())
    assert str(former) not in git(bench.repository, "worktree", "list")


def test_what_a_crash_left_in_either_scratch_folder_is_swept(bench):
    left = [folder / "scratch/left" for folder in (bench.paths.data, bench.paths.work)]
    for folder in left:
        folder.mkdir(parents=True)

    bench.workshop.sweep()

    assert [folder.exists() for folder in left] == [False, False]
