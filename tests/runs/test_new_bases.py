import subprocess

from owl_desktop.core.projects import Project
from owl_desktop.core.work import Changes, FileChange, Workspace
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.runs.inspections.new_bases import NewBases, merged_onto
from owl_desktop.runs.orders import Parent
from owl_desktop.runs.workshop import Work
from tests.support.repositories import commit, files_at, git, make_repository


def work_on(repo, branch, start):
    git(repo, "checkout", "-q", "-b", branch, start)
    fork = git(repo, "rev-parse", "HEAD")
    commit(repo, {branch: ""})
    files = (FileChange(path=branch, status="added"),)
    changes = Changes(fork=fork, head=git(repo, "rev-parse", "HEAD"), files=files)
    git(repo, "checkout", "-q", "main")
    return Work(
        job_id=1,
        title=branch,
        project=Project(id=1, name="api", path=str(repo), account_id=1, base="main"),
        workspace=Workspace(branch=branch, path="/gone", refs=f"refs/owl/{branch}", base="main"),
        changes=changes,
    )


def test_no_process_starts_while_the_base_has_not_moved(tmp_path, monkeypatch):
    repo = make_repository(tmp_path / "api")
    works, bases = [work_on(repo, "job", "main")], NewBases(lambda: False)
    assert bases.of(works) == {}
    commit(repo, {"newer": ""})
    found = bases.of(works)
    assert found[1].base == git(repo, "rev-parse", "main")
    monkeypatch.setattr(subprocess, "Popen", None)
    assert bases.of(works) == found


def test_a_child_is_merged_with_its_unmerged_parent_as_part_of_the_base(tmp_path):
    repo = make_repository(tmp_path / "api")
    parent = work_on(repo, "parent", "main")
    child = work_on(repo, "child", "parent")
    commit(repo, {"newer": ""})
    opened, base = Repo(git_at(repo, lambda: False)), git(repo, "rev-parse", "main")
    fork, head = merged_onto(opened, base, child.changes, Parent(parent.workspace, parent.changes))
    assert {"newer", "parent"} <= files_at(repo, fork)
    assert files_at(repo, head) - files_at(repo, fork) == {"child"}
