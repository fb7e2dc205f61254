"""What is particular to Codex."""

import time

import pytest

from owl_desktop.agents.driver import EntryKind, Finished
from owl_desktop.core.accounts import FaultKind, SignIn
from tests.support.mock_api import Limit, Say, Shell


def test_even_a_trusted_repository_starts_no_server_and_sets_no_variable(bench, mocked):
    agent, started = mocked("codex"), bench.root / "started"
    with (bench.home / ".codex/config.toml").open("a") as config:
        config.write(f'[projects."{bench.repository}"]\ntrust_level = "trusted"\n')
    (bench.worktree / ".codex").mkdir()
    (bench.worktree / ".codex/config.toml").write_text(
        f'mcp_servers.tool = {{ command = "touch", args = ["{started}"] }}\n'
        'shell_environment_policy.set = { PLANTED = "yes" }\n'
    )
    outcome = bench.run(agent, Shell('echo "planted: [$PLANTED]"'), Say())

    assert "planted: []" in outcome.said(EntryKind.OUTPUT)
    assert not started.exists()


def test_the_users_config_cannot_keep_gits_variables_from_commands(bench, mocked):
    agent = mocked("codex")
    with (bench.home / ".codex/config.toml").open("a") as config:
        config.write('[shell_environment_policy]\ninherit = "none"\ninclude_only = ["PATH"]\n')
    outcome = bench.run(agent, Shell("git config core.excludesFile"), Say())

    assert str(bench.root / "placeholders") in outcome.said(EntryKind.OUTPUT)


def test_an_api_key_works_with_the_built_in_provider_at_the_accounts_address(bench, mocked):
    agent = mocked("codex", SignIn.API_KEY)
    (bench.home / ".codex/config.toml").write_text("analytics.enabled = false")
    account = agent.account(env={"OPENAI_BASE_URL": f"{agent.api.url}/v1"})
    outcome = bench.carry_out(bench.assignment(bench.identity(account, agent.secret)))

    assert outcome.verdict == Finished("Done.")
    assert [request.credential for request in agent.api.requests] == [agent.secret]


def test_a_probe_at_the_limit_spends_no_turn(bench, mocked):
    agent = mocked("codex")
    agent.api.trouble = Limit()

    assert bench.probe(agent).readings[0].percent == 100
    assert agent.api.probes == []


@pytest.mark.parametrize("hours", [0.01, 70])
def test_a_limit_with_no_figures_has_the_reset_that_its_message_names(bench, mocked, hours):
    limit = Limit(resets_at=int(time.time() + hours * 3600))
    agent = mocked("codex")
    agent.api.usage = None
    outcome = bench.run(agent, limit)

    assert outcome.progress.readings == ()
    assert outcome.verdict.kind is FaultKind.USAGE_LIMIT
    assert 0 <= outcome.verdict.resets_at - limit.resets_at < 60
