import os
import subprocess
import tempfile
from pathlib import Path

import pytest

from owl_desktop.git.guard import guard_agent
from owl_desktop.git.worktree import Worktree
from tests.support.repositories import add_remote, commit, git, users_things, write


@pytest.fixture
def agent(checkout, repo, tmp_path):
    """Runs a script under the guard, in a worktree whose branch is one commit ahead."""
    add_remote(checkout, tmp_path / "origin.git")
    git(checkout, "branch", "other")
    git(checkout, "tag", "v1")
    git(checkout, "branch", "owl/1-job")
    write(checkout, {"a.txt": "stashed"})
    git(checkout, "stash")
    worktree = Worktree(repo, tmp_path / "worktree")
    worktree.create("owl/1-job")
    commit(worktree.path, {"x": "x"})
    write(worktree.path, {".env": "KEY=1"})

    def run(script):
        env = guard_agent(
            worktree,
            Path(tempfile.mkdtemp(dir=tmp_path)),
            branch="owl/1-job",
            withheld=[".env"],
            ignored=[".env"],
            search_path=os.environ["PATH"],
        )
        return subprocess.run(
            ["sh", "-ec", script],
            cwd=worktree.path,
            env=os.environ | env | {"CHECKOUT": str(checkout)},
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize(
    "command",
    [
        "git push origin HEAD",
        'git push --force "$CHECKOUT/../origin.git" HEAD:main',
        "git update-ref refs/heads/main HEAD",
        "git branch --force other",
        "git branch -D other",
        "git branch -M other renamed",
        "git branch -C other main",
        "git switch -c new",
        "git switch other; git merge owl/1-job",
        "git checkout -B main",
        "git tag -d v1",
        "git fetch . HEAD:other",
        "echo y > x; git stash",
        "git -c color.ui=false stash drop",
        "git remote remove origin",
        "git reflog expire --expire=now --all",
        'git -C "$CHECKOUT" commit --allow-empty -m Stray',
        "git update-ref -d refs/heads/owl/1-job",
        "git add -f .env; git commit --no-verify -m Leak",
    ],
)
def test_what_would_change_the_users_things_is_refused(agent, checkout, command):
    before, head = users_things(checkout), git(checkout, "rev-parse", "owl/1-job")

    done = agent(command)

    assert done.returncode != 0
    refusals = ("Owl: ", "owl-lets-no-agent-push", "is already used by worktree")
    assert any(words in done.stderr for words in refusals)
    assert users_things(checkout) == before
    assert git(checkout, "rev-parse", "owl/1-job") == head


def test_a_packed_branch_cannot_be_deleted_either(agent, checkout):
    git(checkout, "pack-refs", "--all")

    assert agent("git branch -D other").returncode != 0
    assert git(checkout, "branch", "--list", "other")


def test_a_remote_with_its_own_push_address_cannot_be_pushed_to(agent, checkout, tmp_path):
    git(checkout, "remote", "set-url", "--push", "origin", tmp_path / "origin.git")

    assert "owl-lets-no-agent-push" in agent("git push origin HEAD").stderr


def test_ordinary_work_on_the_branch_goes_through(agent, checkout):
    commit(checkout, {"b.txt": "b"})
    before = users_things(checkout)

    done = agent("""
        touch y; git add -A; git commit -m Y; git commit --amend -m Why; git rebase main
        git revert HEAD; git reset --hard HEAD~; git bisect start HEAD main; git bisect reset
        git stash list; git branch -a; git remote -v; git worktree list; git config --list
    """)

    assert done.returncode == 0, done.stderr
    assert git(checkout, "diff", "--name-only", "main", "owl/1-job").split() == ["x", "y"]
    assert users_things(checkout) == before


@pytest.mark.parametrize("scope", ["", "--local", "--global"])
def test_a_setting_lasts_only_for_the_run(agent, checkout, fresh_home, scope):
    before = users_things(checkout)

    done = agent(f"git config {scope} user.name 'An Agent'; git config user.name")

    assert done.stdout == "An Agent\n"
    assert users_things(checkout) == before
    assert not (fresh_home / ".gitconfig").exists()


@pytest.mark.parametrize("value", ["''", "-1"])
def test_an_empty_or_negative_setting_is_diverted_too(agent, checkout, value):
    before = users_things(checkout)

    assert agent(f"git config a.b {value}; git config a.b").returncode == 0

    assert users_things(checkout) == before


def test_the_repositories_and_homes_that_tests_make_are_not_guarded(agent, tmp_path):
    done = agent("""
        export HOME=$PWD/home; mkdir home
        git config --global user.name T; git config --global user.email t@example.invalid
        git init --bare far; git init near; cd near; git config color.ui false
        touch a; git add a; git commit -m A; git tag v1; echo b > a; git stash
        git remote add far ../far; git push far HEAD
    """)

    assert done.returncode == 0, done.stderr
    assert "name = T" in (tmp_path / "worktree/home/.gitconfig").read_text()


def test_the_repositorys_own_hooks_still_run(agent, checkout, tmp_path):
    hooks = {
        "commit-msg": '#!/bin/sh\necho "Checked by ${0##*/}" >> "$1"\n',
        "reference-transaction": f"#!/bin/sh\ncat >> '{tmp_path}/seen'\n",
    }
    write(checkout / ".git/hooks", hooks)

    agent("git commit --allow-empty -m Work")

    assert "Checked by commit-msg" in git(checkout, "log", "-1", "owl/1-job")
    assert "refs/heads/owl/1-job" in (tmp_path / "seen").read_text()
