"""How each credential pays, what stops paid use, and which model a Job gets."""

import threading

import pytest

from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Billing, FaultKind, SignIn
from tests.support.agents import MODELS, other_version
from tests.support.mock_api import ModelLimit, Say, Shell, Usage


def billing(bench, agent, **project_env):
    identity = bench.identity(agent.account(), agent.secret)
    return driver_named(agent.tool).look(identity, project_env, threading.Event()).billing


def choices_in(request):
    effort = (request.body.get("output_config") or request.body["reasoning"])["effort"]
    return request.body["model"], effort


@pytest.mark.parametrize(
    ("sign_in", "expected"),
    [
        (SignIn.EXISTING, Billing.SUBSCRIPTION),
        (SignIn.TOKEN, Billing.SUBSCRIPTION),
        (SignIn.API_KEY, Billing.BY_USE),
        (SignIn.SEPARATE, Billing.UNKNOWN),  # nobody has logged in
    ],
)
def test_the_tool_says_how_each_sign_in_pays(bench, mocked, tool, sign_in, expected):
    agent = mocked(tool, sign_in)

    assert billing(bench, agent) is expected
    assert agent.api.requests == agent.api.probes == []


def test_a_login_that_pays_by_use_is_not_even_probed_without_a_ceiling(bench, agent):
    agent.pay_by_use()
    probe = bench.probe(agent)

    assert (probe.billing, probe.fault, agent.api.probes) == (Billing.BY_USE, None, [])


def test_a_subscription_wins_over_a_key_that_claude_also_stores(bench, mocked):
    agent = mocked("claude")
    agent.pay_by_use()
    agent.log_in(agent.folder, "user")

    assert billing(bench, agent) is Billing.SUBSCRIPTION


def test_a_cloud_provider_that_a_project_selects_pays_by_use(bench, mocked):
    assert billing(bench, mocked("claude"), CLAUDE_CODE_USE_BEDROCK="1") is Billing.BY_USE


def test_a_chatgpt_plan_can_pay_by_use(bench, mocked):
    agent = mocked("codex")
    agent.api.usage = Usage(plan="self_serve_business_usage_based")

    assert billing(bench, agent) is Billing.BY_USE


def test_a_provider_of_the_users_own_is_unknown_and_its_dollars_count(bench, mocked):
    agent = mocked("codex")
    config = agent.folder / "config.toml"
    config.write_text(config.read_text().replace("requires_openai_auth = true", ""))
    probe = bench.probe(agent)

    assert (probe.billing, probe.fault) == (Billing.UNKNOWN, None)
    assert probe.usd > 0


def test_a_probe_finds_credits_in_use_below_every_limit(bench, agent):
    agent.api.usage = Usage(credits=True)
    probe = bench.probe(agent)

    assert [reading.percent for reading in probe.readings] == [12, 34]
    assert probe.fault.kind in (FaultKind.USAGE_LIMIT, FaultKind.OUTAGE)


def test_claude_stops_once_credits_are_in_use_though_it_is_allowed(bench, mocked):
    steps = Shell("true"), Shell("sleep 600", usage=Usage(credits=True))
    verdict = bench.run(mocked("claude"), *steps).verdict

    assert (verdict.kind, verdict.model) == (FaultKind.USAGE_LIMIT, None)


@pytest.mark.parametrize("overage", [False, True])
def test_a_limit_on_one_model_names_it_and_is_never_paid_past(bench, agent, overage):
    limit, model = ModelLimit(overage=overage), MODELS[agent.tool][0]
    verdict = bench.run(agent, limit, Say(gate=threading.Event()), model=model).verdict

    assert verdict.kind is FaultKind.USAGE_LIMIT
    assert verdict.model.casefold() in ("opus", model)
    assert 0 <= verdict.resets_at - limit.resets_at < 60


@pytest.mark.parametrize("sign_in", [SignIn.EXISTING, SignIn.SEPARATE])
def test_the_users_model_and_effort_are_the_default(bench, mocked, tool, sign_in):
    agent, (other, chosen) = mocked(tool, sign_in), MODELS[tool]
    agent.choose(chosen, "low")
    identity = bench.identity(agent.account())
    agent.log_in(identity.folder, "colleague")
    found = driver_named(tool).find_tool(identity)
    bench.run(agent)
    bench.run(agent, model=other, effort="medium")

    assert (found.model, found.effort) == (chosen, "low")
    assert list(map(choices_in, agent.api.requests)) == [(chosen, "low"), (other, "medium")]


def test_an_accounts_variable_wins_over_claudes_settings(bench, mocked):
    agent, (other, chosen) = mocked("claude"), MODELS["claude"]
    agent.choose(chosen, "not an effort")
    identity = bench.identity(agent.account(env=agent.env | {"ANTHROPIC_MODEL": other}))
    bench.carry_out(bench.assignment(identity))

    assert driver_named("claude").find_tool(identity).model == other
    assert agent.api.requests[0].body["model"] == other


def test_claudes_effort_for_one_model_applies(bench, mocked):
    agent, model = mocked("claude"), MODELS["claude"][0]
    by_model = f'{{"modelSettings": {{"{model}": {{"effortLevel": "low"}}}}}}'
    (agent.folder / "settings.json").write_text(by_model)
    bench.run(agent, model=model)

    assert choices_in(agent.api.requests[0]) == (model, "low")


def test_a_version_that_lacks_a_flag_is_the_accounts_fault(bench, agent):
    flag = {"claude": "--permission-prompts", "codex": "--ignore-rules"}[agent.tool]
    program = other_version(agent.tool, bench.root / "older", flag)
    identity = bench.identity(agent.account(program=program))
    probe = driver_named(agent.tool).probe(identity, threading.Event())
    verdict = bench.carry_out(bench.assignment(identity)).verdict

    assert probe.fault.kind is verdict.kind is FaultKind.INCOMPATIBLE
    assert "--unheard-of" in probe.fault.detail
    assert agent.api.requests == agent.api.probes == []


def test_a_probe_tries_every_flag_that_a_run_has(bench, agent):
    log, program = bench.root / "arguments", bench.root / "program"
    program.write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" >> {log}\n")
    program.chmod(0o755)
    agent.choose(MODELS[agent.tool][0], "low")
    driver, identity = driver_named(agent.tool), bench.identity(agent.account(program=str(program)))
    driver.probe(identity, threading.Event())
    run = driver.invocation(bench.assignment(identity, model="m", effort="low", budget_usd=1))

    def flags(arguments):
        return {each.partition("=")[0] for each in arguments if each.startswith("--")}

    assert flags(run.argv) <= flags(log.read_text().splitlines())
