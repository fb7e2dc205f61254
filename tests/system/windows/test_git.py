"""Owl's git and the guard, as cmd and other Windows programs meet them."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from owl_desktop.core.runs import Cause
from owl_desktop.system.environment import allowed, git_program
from owl_desktop.system.windows import git_stand_in
from tests.support.repositories import git, make_repository, users_things
from tests.support.workbench import Workbench

AWKWARD = ["/usr/bin", 'a "b" & c', "100%PATH%", "*", "{a,b}", "it's\n2 é🦉", "end\\", ""]

AGENT = """
import shutil, subprocess

def git(*words, input=None):
    "The status, and the output or else the complaint."
    done = subprocess.run([shutil.which("git"), *words], input=input, capture_output=True)
    return done.returncode, (done.stderr if done.returncode else done.stdout).decode()

open("new.txt", "w").close()
"""


@pytest.fixture
def bench(tmp_path):
    repository = make_repository(tmp_path / "my project")
    git(repository, "remote", "add", "origin", "https://example.invalid/api.git")
    with closing(Workbench(tmp_path / "Zoë Lee", repository)) as bench:
        yield bench


def as_agent(bench, code):
    """Runs Python code in a Job's worktree, with the function `git` of `AGENT`."""
    (script := bench.folder / "agent.py").write_text(f"{AGENT}\n{code}", "utf-8")
    job = run_job(bench, f'"{sys.executable}" "{script}"')
    assert job.endings[-1].cause is Cause.PASSED, job.log.read_bytes()


def run_job(bench, line):
    (job := bench.add(timeout=60)).run(line)
    return job


@pytest.mark.parametrize(
    ("steps", "passed"),
    [
        ({"setup": ("git config core.hooksPath .husky",), "checks": ("git status",)}, True),
        ({"checks": ("git remote remove origin",)}, False),
    ],
)
def test_setup_and_checks_in_cmd_leave_the_users_things_alone(bench, steps, passed):
    before = users_things(bench.repository)
    bench.configure(**steps)

    (ending,) = run_job(bench, "echo new> new.txt").endings

    assert [check.passed for check in ending.checks] == [passed], ending
    assert users_things(bench.repository) == before


def test_a_refusal_is_explained_and_applies_to_this_repository_only(bench, tmp_path):
    other = str(make_repository(tmp_path / "other"))
    as_agent(
        bench,
        "status, said = git('stash')\n"
        "assert status == 1 and 'so it is refused' in said, said\n"
        "assert git('stash', 'list') == (0, '')\n"
        f"assert git('-C', {other!r}, 'config', 'a.b', 'c') == (0, '')\n"
        f"assert git('-C', {other!r}, 'branch', '-m', 'renamed') == (0, '')",
    )
    assert (git(other, "config", "a.b"), git(other, "branch")) == ("c", "* renamed")


def test_arguments_input_and_status_pass_through_unchanged(bench):
    as_agent(
        bench,
        f"for word in {AWKWARD!r}:\n"
        "    for reader in (['config', 'a.c'], ['var', 'GIT_PAGER']):\n"
        "        said = git('-c', f'a.c={word}', '-c', f'core.pager=.{word}', *reader)\n"
        "        assert said[1].lstrip('.') == word + '\\n', (word, said)\n"
        "assert git('config', 'a.b', '/usr/bin') == (0, '')\n"
        "assert git('config', 'a.b') == (0, '/usr/bin\\n')\n"
        "assert git('stripspace', input=b'hoot  ') == (0, 'hoot\\n')\n"
        "assert git('rev-parse', '--verify', 'nothing')[0] == 128",
    )


def test_the_shell_need_not_be_on_the_path(bench, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(shutil.which("git")).parent))
    as_agent(bench, "assert 'so it is refused' in git('stash')[1]")


def test_the_hook_lets_the_agent_commit_but_not_move_another_branch(bench):
    as_agent(
        bench,
        "status, said = git('commit', '--allow-empty', '-m', 'Mine')\n"
        "assert status == 0, said\n"
        "status, said = git('update-ref', 'refs/heads/main', 'HEAD')\n"
        "assert status and 'you may change only' in said, said",
    )
    assert git(bench.repository, "log", "--format=%s", "main") == "Start"


def test_the_agents_git_has_long_paths(bench):
    as_agent(bench, "assert git('config', 'core.longpaths') == (0, 'true\\n')")


def test_git_is_found_in_its_usual_folder_when_it_is_not_on_the_path(tmp_path, monkeypatch):
    repository = make_repository(tmp_path / "api")
    real = Path(shutil.which("git"))
    # A stand-in for the installer's Git\cmd\git.exe, which starts the real one in the same way.
    (usual := tmp_path / "Programs/Git/cmd").mkdir(parents=True)
    (usual / "git").touch()
    git_stand_in.install(usual / "git", str(real))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Programs"))
    monkeypatch.setenv("PATH", r"C:\Windows\System32")
    with pytest.raises(FileNotFoundError):
        subprocess.run(["git", "--version"], env=allowed())

    assert Path(git_program(allowed()["PATH"])) == usual / "git.exe"
    with closing(Workbench(tmp_path, repository)) as bench:
        assert bench.finished("echo new> new.txt").changed == {"new.txt"}


def test_a_git_in_the_current_folder_is_never_owls(tmp_path, monkeypatch):
    (tmp_path / "git.exe").touch()
    monkeypatch.chdir(tmp_path)
    assert Path(git_program(allowed()["PATH"])).resolve().parent != tmp_path.resolve()
