"""Both real programs, doing a Job's work against a mock."""

import json

from owl_desktop.agents.driver import EntryKind, Failed
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.projects import Sandbox
from owl_desktop.system.processes import Warden
from tests.support.mock_api import Refuse, Say, Shell
from tests.support.waiting import wait_until

SHOWN = (EntryKind.OUTPUT, EntryKind.ERROR)


def test_the_sandbox_keeps_commands_from_other_folders_and_the_network(bench, agent):
    hook, stray = bench.repository / ".git/hooks/pre-commit", bench.home / "stray"
    fetch = f"curl -sf -m 5 --noproxy '' {agent.api.url}/hello -o /dev/null -w 'got %{{http_code}}'"
    outcome = bench.run(agent, Shell(f"(touch {hook} {stray}) 2>/dev/null; {fetch}; true"), Say())

    assert not hook.exists()
    assert not stray.exists()
    assert outcome.said(*SHOWN).count("got ") == 1
    assert "got 404" not in outcome.said(*SHOWN)  # which is the mock's answer


def test_a_project_can_open_a_folder_and_a_host(bench, agent):
    cache = bench.home / "cache"
    cache.mkdir()
    sandbox = Sandbox(hosts=("127.0.0.1",), writable=("~/cache", "~/not made yet"))
    allowed = f"curl -s -m 5 --noproxy '' {agent.api.url}/hello"
    other = allowed.replace("127.0.0.1", "localhost")
    step = Shell(f"{allowed} > {cache}/allowed; {other} > {cache}/other")
    bench.run(agent, step, Say(), sandbox=sandbox)

    assert "Not part of the mock" in (cache / "allowed").read_text()
    assert "Not part of the mock" not in (cache / "other").read_text()


def test_a_killed_sandbox_leaves_only_the_placeholders_that_its_driver_names(bench, agent):
    agent.api.play(Shell("touch started; sleep 600"))
    assignment = bench.assignment(bench.identity(agent.account()))
    driver = driver_named(agent.tool)

    def made():
        return {path.name for path in bench.worktree.iterdir()} - {".git", "started"}

    with Warden() as warden:
        bench.start(warden, driver.invocation(assignment))
        wait_until((bench.worktree / "started").exists)
        assert made() == set(driver.placeholders)

    assert made() <= set(driver.placeholders)  # the tool may remove some as it dies


def test_a_project_can_turn_the_sandbox_off_and_set_variables(bench, agent):
    sandbox = Sandbox(enabled=False, commands=("sh",))
    (bench.worktree / "build.sh").write_text(f"echo $MY_KEY > {bench.home}/built")
    bench.run(agent, Shell("sh build.sh"), Say(), sandbox=sandbox, project_env={"MY_KEY": "mine"})

    assert (bench.home / "built").read_text() == "mine\n"


def test_the_model_gets_the_prompt_all_instructions_and_the_choices(bench, agent):
    name = {"claude": "CLAUDE.md", "codex": "AGENTS.md"}[agent.tool]
    (bench.worktree / name).write_text("Indent with owls.")
    prompt, instructions = "/usage --force $(date) é", 'Say "hoo" \\ 🦉\nand\x7f stop.'
    bench.run(agent, prompt=prompt, instructions=instructions, model="claude-opus-5", effort="High")

    [request] = agent.api.requests
    assert request.text.count("Indent with owls.") == 1
    assert prompt in request.text
    assert json.dumps(instructions, ensure_ascii=False)[1:-1] in request.text
    assert request.body["model"] == "claude-opus-5"
    assert (request.body.get("output_config") or request.body["reasoning"])["effort"] == "high"


def test_a_bad_request_is_the_jobs_failure(bench, agent):
    outcome = bench.run(agent, Refuse(400, "The owl is too large"))

    assert isinstance(outcome.verdict, Failed)
    assert "The owl is too large" in outcome.verdict.detail
