"""Each way of signing in, with the user's own login and a stray key lying in wait."""

import subprocess

import pytest

from owl_desktop.agents.driver import EntryKind, Finished
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import SignIn
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Sandbox
from tests.support.mock_api import Say, Shell

STRAY_KEYS = dict.fromkeys(("ANTHROPIC_API_KEY", "CODEX_API_KEY", "OPENAI_API_KEY"), "sk-stray")


def test_a_separate_login_is_made_and_used_in_the_accounts_folder(bench, mocked, tool):
    agent = mocked(tool, SignIn.SEPARATE)
    identity = bench.identity(agent.account(), **STRAY_KEYS)
    login = driver_named(tool).login(identity)
    credential = agent.log_in(identity.folder, "colleague")
    bench.carry_out(bench.assignment(identity))

    assert [request.credential for request in agent.api.requests] == [credential]
    assert str(identity.folder) in login.env.values()
    assert identity.folder.stat().st_mode & 0o777 == 0o700
    usage = subprocess.run([*login.argv, "--help"], env=login.env, capture_output=True, check=True)
    assert b"login [options]" in usage.stdout.lower()


def test_an_api_key_reaches_only_the_server_even_with_no_sandbox(bench, mocked, tool):
    agent, sandbox = mocked(tool, SignIn.API_KEY), Sandbox(enabled=False, commands=("*",))
    outcome = bench.run(agent, Shell("env"), Say(), sandbox=sandbox)

    assert outcome.verdict == Finished("Done.")
    assert {request.credential for request in agent.api.requests} == {agent.secret}
    assert "GIT_CONFIG_COUNT" in outcome.said(EntryKind.OUTPUT)
    assert agent.secret not in repr(outcome.invocation)
    files = [path for top in (bench.root, bench.home) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if agent.secret.encode() in path.read_bytes()] == []


def test_a_missing_secret_never_falls_back_on_the_users_login(bench, mocked, tool):
    identity = bench.identity(mocked(tool, SignIn.TOKEN).account())

    with pytest.raises(OwlError, match="owl account set work --token-stdin"):
        driver_named(tool).invocation(bench.assignment(identity))


def test_an_account_with_a_secret_has_no_login(bench, mocked, tool):
    identity = bench.identity(mocked(tool, SignIn.API_KEY).account())

    with pytest.raises(OwlError, match="signs in with an API key"):
        driver_named(tool).login(identity)
