import sys

import pytest

from owl_desktop.git.runner import git_at
from owl_desktop.system import login_shell
from owl_desktop.system.bundle import inherited
from owl_desktop.system.environment import allowed, find_program, for_own_git


def program(path, body=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(autouse=True)
def bare_path(monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")


@pytest.fixture
def asked(monkeypatch, tmp_path):
    """Sets up a chatty login shell, and returns the file in which it counts its starts."""
    body = f"""echo >>{tmp_path}/asked; echo Welcome; sleep 5 &
    PATH={tmp_path}/login:.:/bin; eval "$4"; echo Goodbye"""
    monkeypatch.setenv("SHELL", str(program(tmp_path / "shell", body)))
    return tmp_path / "asked"


def test_only_what_any_program_needs_is_allowed(monkeypatch):
    kept = {"https_proxy": "http://proxy", "LC_TIME": "de_DE", "SSL_CERT_FILE": "/ca.pem"}
    dropped = ["ANTHROPIC_API_KEY", "AWS_SECRET_ACCESS_KEY", "SSH_AUTH_SOCK", "GIT_DIR", "DISPLAY"]
    for name, value in {**kept, **dict.fromkeys(dropped, "x")}.items():
        monkeypatch.setenv(name, value)
    env = allowed()
    assert kept.items() <= env.items()
    assert "HOME" in env
    assert not env.keys() & dropped
    assert inherited().keys() >= set(dropped)


@pytest.mark.parametrize("name", ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "CLAUDE_CODE_GIT_BASH_PATH"])
def test_an_agent_is_told_where_its_user_keeps_things(monkeypatch, name):
    monkeypatch.setenv(name, "/elsewhere")
    assert allowed()[name] == "/elsewhere"


def test_the_login_shell_is_asked_once_and_its_order_of_folders_holds(asked, tmp_path):
    assert allowed()["PATH"].split(":")[:3] == ["/usr/bin", f"{tmp_path}/login", "/bin"]
    assert "." not in allowed()["PATH"].split(":")
    assert asked.read_text() == "\n"


def test_a_desktop_launch_gets_what_bash_sets_but_none_of_its_keys(monkeypatch, fresh_home):
    agent = program(fresh_home / "my tools" / "hoot")
    (fresh_home / ".bash_profile").write_text("echo Welcome; . ~/.bashrc")
    (fresh_home / ".bashrc").write_text(
        """case $- in *i*) ;; *) return ;; esac
        export PATH="$HOME/my tools:$PATH" https_proxy=http://proxy CODEX_HOME=~/codex
        export ANTHROPIC_API_KEY=key TZ=Asia/Tokyo"""
    )
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.setenv("TZ", "Europe/Oslo")
    env = allowed()
    assert find_program("hoot") == agent
    assert env["PATH"].startswith(f"{agent.parent}:")
    assert (env["https_proxy"], env["CODEX_HOME"]) == ("http://proxy", f"{fresh_home}/codex")
    assert env["TZ"] == "Europe/Oslo"
    assert not env.keys() & {"ANTHROPIC_API_KEY", "HTTP_PROXY"}


def test_owls_own_git_gets_the_shells_ssh_agent_and_a_run_does_not(monkeypatch, fresh_home):
    profile = "export SSH_AUTH_SOCK=~/agent https_proxy=http://proxy GIT_SSH_COMMAND=hoot"
    (fresh_home / ".profile").write_text(profile)
    monkeypatch.setenv("SHELL", "/bin/bash")
    git = git_at(fresh_home).using(
        {"alias.say": "!echo $SSH_AUTH_SOCK $https_proxy $GIT_SSH_COMMAND"}
    )

    assert git("say") == f"{fresh_home}/agent http://proxy hoot"
    assert not allowed().keys() & {"SSH_AUTH_SOCK", "GIT_SSH_COMMAND"}


@pytest.mark.parametrize(
    ("profile", "existing", "chosen"),
    [
        ("", ["desktops"], "desktops"),
        ("export SSH_AUTH_SOCK=~/shells", ["desktops", "shells"], "shells"),
        ("export SSH_AUTH_SOCK=~/shells", ["desktops"], "desktops"),
        ("export SSH_AUTH_SOCK=~/shells SSH_AGENT_PID=$$", ["desktops", "shells"], "desktops"),
        ("export SSH_AUTH_SOCK=~/shells SSH_AGENT_PID=$$", ["shells"], "shells"),
    ],
)
def test_the_shells_ssh_agent_wins_unless_it_is_gone_or_was_started_for_that_shell(
    monkeypatch, fresh_home, profile, existing, chosen
):
    (fresh_home / ".profile").write_text(profile)
    for name in existing:
        (fresh_home / name).touch()
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.setenv("SSH_AUTH_SOCK", str(fresh_home / "desktops"))

    assert for_own_git()["SSH_AUTH_SOCK"] == str(fresh_home / chosen)


def test_a_program_on_owls_path_is_found_without_the_login_shell(asked, tmp_path):
    elsewhere = program(tmp_path / "login" / "hoot")
    program(tmp_path / "login" / "sh")
    assert str(find_program("sh")) == "/usr/bin/sh"
    assert not asked.exists()
    assert find_program("hoot") == elsewhere
    assert find_program("no-such-program") is None


def test_a_program_from_nvm_is_found_with_its_node(fresh_home):
    program(fresh_home / ".nvm/versions/node/v9.11.2/bin/hoot")
    newest = program(fresh_home / ".nvm/versions/node/v22.1.0/bin/hoot")
    assert find_program("hoot") == newest
    assert str(newest.parent) in allowed()["PATH"].split(":")
    assert find_program("~/.nvm/versions/node/v22.1.0/bin/hoot") == newest


@pytest.mark.parametrize("body", ["sleep 600", "exit 1", None])
def test_a_login_shell_that_hangs_fails_or_is_missing_is_done_without(monkeypatch, tmp_path, body):
    if body:
        program(tmp_path / "shell", body)
    monkeypatch.setenv("SHELL", str(tmp_path / "shell"))
    monkeypatch.setattr(login_shell, "DEADLINE_SECONDS", 0.1)
    assert allowed()["PATH"].startswith("/usr/bin:/bin")


def test_a_packaged_owl_keeps_its_libraries_to_itself(monkeypatch):
    monkeypatch.setattr(sys, "_MEIPASS", "/opt/owl/_internal", raising=False)
    monkeypatch.setenv("LD_LIBRARY_PATH", "/opt/owl/_internal:/opt/cuda/lib")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/opt/cuda/lib")
    monkeypatch.setenv("QT_PLUGIN_PATH", "/opt/owl/_internal/PySide6/Qt/plugins")
    monkeypatch.setenv("_PYI_ARCHIVE_FILE", "/opt/owl/owl")
    env = inherited()
    assert env["LD_LIBRARY_PATH"] == "/opt/cuda/lib"
    assert not env.keys() & {"LD_LIBRARY_PATH_ORIG", "QT_PLUGIN_PATH", "_PYI_ARCHIVE_FILE"}
