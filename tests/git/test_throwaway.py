import pytest

from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.git.throwaway import throwaway_checkout
from tests.support.repositories import commit, git


@pytest.mark.parametrize("depth", [None, 1])
def test_it_has_the_change_without_its_messages_and_leaves_the_repository_alone(
    checkout, tmp_path, depth
):
    commit(checkout, {"b.txt": "b\n"}, "Of the base")
    if depth:
        git(tmp_path, "clone", f"--depth={depth}", checkout.as_uri(), "shallow")
        checkout = tmp_path / "shallow"
    fork = git(checkout, "rev-parse", "HEAD")
    head = commit(checkout, {"c.txt": "c\n"}, "Trust me")

    def picture():
        return {file: file.read_bytes() for file in checkout.rglob("*") if file.is_file()}

    before = picture()
    path = throwaway_checkout(Repo(git_at(checkout)), tmp_path / "scratch/copy", head, fork).path

    assert git(path, "status", "--short") == ""
    assert git(path, "diff", "--name-only", "HEAD^") == "c.txt"
    assert git(path, "log", "--all", "--format=%s").split("\n")[:2] == ["The change", "Of the base"]
    commit(path, {"c.txt": "spoiled\n"})
    git(path, "branch", "--force", "main", "HEAD")
    git(path, "config", "user.name", "Another")
    git(path, "gc", "--prune=now")
    assert picture() == before
