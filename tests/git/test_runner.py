import os

import pytest

from owl_desktop.git.runner import GitError, git_at
from owl_desktop.git.version import checked_version
from tests.support.repositories import make_repository, write


def test_a_call_that_hangs_is_ended_at_its_deadline(repo):
    with pytest.raises(GitError, match="did not finish"):
        repo.git.using({"alias.hang": "!sleep 600"})("hang", seconds=0.1)


def test_nothing_can_prompt_for_a_password(repo, tmp_path):
    write(tmp_path, {"ask": "#!/bin/sh\nexec sleep 600\n"})
    git = repo.git.using({"core.askPass": str(tmp_path / "ask")})

    with pytest.raises(GitError, match="prompts disabled"):
        git("credential", "fill", stdin="url=https://example.invalid\n")


def test_the_variables_of_a_hook_that_started_owl_do_not_redirect_git(tmp_path, monkeypatch):
    ours, other = make_repository(tmp_path / "ours"), make_repository(tmp_path / "other")
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))

    assert git_at(ours)("rev-parse", "--absolute-git-dir") == str(ours / ".git")


def test_a_folder_that_is_gone_is_not_taken_for_a_missing_git(tmp_path):
    with pytest.raises(GitError, match="is gone"):
        git_at(tmp_path / "absent")("status")


def test_a_git_that_is_too_old_is_refused(tmp_path, monkeypatch):
    write(tmp_path, {"git": "#!/bin/sh\necho 'git version 2.9.5 (Apple Git-140)'\n"})
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    with pytest.raises(GitError, match=r"needs 2\.38 or later"):
        checked_version()


def half_registered(repo, tmp_path):
    """The empty file that `git worktree add` has between opening it and writing it."""
    repo.git("worktree", "add", "--detach", str(tmp_path / "other"))
    file = repo.common / "worktrees" / "other" / "commondir"
    file.write_text("")
    return file


@pytest.mark.parametrize("command", [("list",), ("add", "--detach", "../new")])
def test_a_worktree_that_another_git_is_registering_is_waited_for(repo, tmp_path, command):
    file, contents = half_registered(repo, tmp_path), iter([""])

    def write_it_after_the_first_try():
        file.write_text(next(contents, "../..\n"))
        return False

    assert repo.git.until(write_it_after_the_first_try).attempt("worktree", *command).status == 0


def test_a_worktree_that_stays_half_registered_is_an_error(repo, tmp_path):
    half_registered(repo, tmp_path)

    with pytest.raises(GitError, match="other/commondir"):
        repo.git("worktree", "list")
