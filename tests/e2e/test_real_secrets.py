"""A token in a real keyring, and a key in the user's shell, with the real Agent programs."""

import threading
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from owl_desktop.core.accounts import SignIn
from tests.support.agents import TOOLS, MockedAgent
from tests.support.desktop import Desktop
from tests.support.mock_api import Create, Say, Shell
from tests.support.owl_process import Owl
from tests.support.repositories import make_repository, write
from tests.support.waiting import wait_until

KEY = "sk-planted-in-the-shell-40f2"
KEYS = dict.fromkeys(("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY", "DEPLOY_KEY"), KEY)


def argument_lists(app):
    for process in psutil.Process(app.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            yield " ".join(process.cmdline())


def files_in(folder):
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            if path.is_file():
                yield path.read_bytes().decode(errors="replace")


@pytest.fixture
def desktop():
    with Desktop(tray=False, notifications=False) as desktop:
        yield desktop


@pytest.mark.parametrize("tool", TOOLS)
def test_a_token_reaches_only_its_server_and_a_key_in_the_shell_nothing(tmp_path, desktop, tool):
    repo, home = make_repository(tmp_path / "api"), Path(desktop.env["HOME"])
    write(home, {".profile": "".join(f"export {name}={KEY}\n" for name in KEYS)})
    env, looked = desktop.env | KEYS | {"SHELL": "/bin/sh"}, threading.Event()

    with MockedAgent(tool, home, SignIn.TOKEN) as agent, Owl(tmp_path / "owl", env) as owl:
        agent.api.play(Shell("env"), Create("x", "x"), Say(gate=looked))
        owl.run("account", "add", "work", *agent.arguments, stdin=agent.secret)
        app = owl.start_app("--headless")  # a new process, so the token comes from the keyring
        owl.run("project", "add", repo, "--account", "work", "--setup", "env", "--check", "env")
        owl.run("add", "Look around", cwd=repo)
        owl.run("start", 1)
        wait_until(lambda: len(agent.api.requests) == 3, "the Agent's last request")
        arguments, during = list(argument_lists(app)), list(files_in(tmp_path))
        looked.set()
        job = owl.wait_for(1, "review")
        shown = owl.run("account", "list", "--json").stdout
        owl.quit()

    requests = agent.api.probes + agent.api.requests
    assert {request.credential for request in requests} == {agent.secret}
    assert "GIT_CONFIG_COUNT=" in requests[-1].text
    assert "CI=true" in job.runs[0].checks[0].output
    assert any(tool in each for each in arguments)
    told = [request.text for request in requests]
    # Owl would put "[secret]" in a log in the token's place.
    for planted in (agent.secret, KEY, "[secret]"):
        for text in (*arguments, *during, *files_in(tmp_path), *told, shown):
            assert planted not in text
