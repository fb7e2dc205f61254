"""Both real programs as Agents that only read, and answer in a form."""

import json

import pytest
from msgspec.structs import replace

from owl_desktop.agents.driver import Attached, Finished
from owl_desktop.core.inspections.forms import Answer, Form, Role
from owl_desktop.core.projects import Sandbox
from tests.support.mock_api import Call, Create, Say, Shell, answer_steps

pytestmark = pytest.mark.slow

FORM = Form("question", {"text": {"type": "string"}})
READING = {"role": Role.ASK, "form": FORM}
ITEMS = ({"text": "Which database?"},)


@pytest.mark.parametrize("items", [ITEMS, ()])
def test_the_answer_is_data_and_usage_is_still_read(bench, agent, items):
    outcome = bench.run(agent, *answer_steps(agent.tool, {"questions": items}), **READING)

    assert isinstance(outcome.verdict, Finished)
    assert outcome.progress.answer == Answer(items)
    assert [each.percent for each in outcome.progress.readings] == [12, 34]
    assert '"required": ["questions"]' in agent.api.requests[0].text


def test_prose_is_no_answer(bench, agent):
    assert bench.run(agent, Say("Looks good to me."), **READING).progress.answer is None


def test_one_bad_item_does_not_lose_the_others(bench, agent):
    items = (*ITEMS, {"text": 7})
    outcome = bench.run(agent, *answer_steps(agent.tool, {"questions": items}), **READING)

    assert outcome.progress.answer.items == items


@pytest.mark.parametrize("sandbox", [Sandbox(), Sandbox(enabled=False, commands=("*",))])
def test_it_reads_the_checkout_but_writes_nothing_and_sees_no_secret(bench, agent, sandbox):
    (bench.worktree / "a.txt").write_text("The owl's own line")
    (key := bench.home / ".ssh/key").parent.mkdir()
    key.write_text("A private key")
    files = (bench.worktree / "a.txt", key)
    reads = [Call("Read", {"file_path": str(file)}) for file in files]
    reads = reads if agent.tool == "claude" else [Shell(f"cat '{file}'") for file in files]
    writes = (Create("new.txt", "x"), Shell(f"touch new.txt {bench.home}/stray; git branch side"))
    prompt = f"Read @{key}"
    bench.run(agent, *reads, *writes, Say(), sandbox=sandbox, prompt=prompt, **READING)

    told = agent.api.requests[-1].text
    assert "The owl's own line" in told
    assert "A private key" not in told
    assert {path.name for path in bench.worktree.iterdir()} == {".git", "a.txt"}
    assert not (bench.home / "stray").exists()
    assert "side" not in bench.git("branch")


def test_it_starts_none_of_the_users_mcp_servers(bench, agent):
    mark = bench.home / "started"
    if agent.tool == "codex":
        agent.configure(f'mcp_servers.mine = {{command = "touch", args = ["{mark}"]}}')
    else:
        servers = {"mcpServers": {"mine": {"command": "touch", "args": [str(mark)]}}}
        (bench.home / ".claude.json").write_text(json.dumps(servers))
    agent.api.play(*answer_steps(agent.tool, {"questions": ITEMS}))
    reading = bench.assignment(bench.identity(agent.account()), **READING)
    reading = replace(reading, project=replace(reading.project, mcp=("mine",)))

    assert bench.carry_out(reading).progress.answer == Answer(ITEMS)
    assert not mark.exists()
    bench.carry_out(replace(reading, role=Role.WORK, form=None))
    assert mark.exists()


def test_it_can_read_the_jobs_attachments(bench, agent):
    (spec := bench.root / "attached/spec.txt").parent.mkdir()
    spec.write_text("Count from one")
    read = (
        Call("Read", {"file_path": str(spec)}) if agent.tool == "claude" else Shell(f"cat {spec}")
    )
    bench.run(agent, read, Say(), attached=(Attached(spec),), **READING)

    assert "Count from one" in agent.api.requests[-1].text
