"""What the user taught each tool reaches its model, and nothing that comes with it gets out."""

import base64
import json

import pytest

from owl_desktop.agents.driver import Attached, EntryKind, Finished
from owl_desktop.core.accounts import SignIn
from owl_desktop.core.projects import Sandbox
from tests.support.mock_api import Call, Create, Say, Shell
from tests.support.owl_process import Owl
from tests.support.repositories import commit, write
from tests.support.teaching import SKILLS, add_servers, png, run, sent, skill, started

NOTES = {"claude": ".claude/CLAUDE.md", "codex": ".codex/AGENTS.md"}
COMMAND = {"claude": ".claude/commands/fix.md", "codex": ".codex/prompts/fix.md"}
CALL = {"claude": "/fix", "codex": "/prompts:fix"}


def teach(bench, tool):
    files = {NOTES[tool]: "Prefer small commits.", COMMAND[tool]: "Mend [$ARGUMENTS] now."}
    write(bench.home, {**files, **skill(tool, "my-skill"), **skill(tool, "owl")})
    for copy in (bench.repository, bench.worktree):
        write(copy, skill(tool, "our-skill"))


def given(outcome):
    return [item.name for item in outcome.invocation.given if not item.left_out]


def ping(tool, server):
    if tool == "claude":
        return Call(f"mcp__{server}__ping", {})
    return Call("ping", {}, namespace=f"mcp__{server}")


def test_the_model_gets_the_skills_the_expanded_command_the_notes_and_the_image(bench, agent):
    teach(bench, agent.tool)
    (shot := bench.root / "shot.png").write_bytes(png())
    task = f"{CALL[agent.tool]} 12 and 13"
    outcome = run(bench, agent, task, "\n\n## Handoff", attached=(Attached(shot, "image/png"),))

    [request] = agent.api.requests
    assert outcome.verdict == Finished("Done.")
    for text in ("my-skill", "our-skill", "Mend [12 and 13] now.", "Prefer small", "## Handoff"):
        assert text in request.text
    assert request.text.count("Prefer small") == 1
    image = {"claude": '"media_type": "image/png"', "codex": "data:image/png;base64,"}
    assert image[agent.tool] in request.text
    assert base64.b64encode(png()).decode()[:30] in request.text
    assert not any(text in request.text for text in ("About owl", ":owl", "owl/SKILL"))
    assert {"my-skill", "our-skill", CALL[agent.tool][1:]} < set(given(outcome))


@pytest.mark.slow
def test_a_separate_login_has_the_users_skills_and_notes_too(bench, mocked, tool):
    agent = mocked(tool, SignIn.SEPARATE)
    agent.log_in(bench.root / "own", "second")
    teach(bench, tool)
    write(bench.home, {f".{tool}/skills/private/SKILL.md": "---\ndescription: D\n---\nMy way."})
    run(bench, agent, "/private with care")

    for text in ("My way.", "with care", "my-skill", "our-skill", "Prefer small"):
        assert text in sent(agent)


@pytest.mark.slow
def test_no_skills_turns_it_all_off(bench, agent):
    teach(bench, agent.tool)
    outcome = run(bench, agent, "/our-skill and $my-skill", options={"skills": False})

    assert "/our-skill and $my-skill" in sent(agent)
    assert not any(
        text in sent(agent) for text in ("Body of", "About my", "skill/SKILL", "subagent_")
    )
    assert given(outcome) == {"claude": [], "codex": ["AGENTS.md"]}[agent.tool]
    assert ("Prefer small" in sent(agent)) == (agent.tool == "codex")


@pytest.mark.slow
@pytest.mark.parametrize("task", ["/owl go", "Use $owl", "/clear", "/nonesuch 1"])
def test_owls_own_skill_and_an_unknown_name_stay_text(bench, agent, task):
    teach(bench, agent.tool)
    write(bench.worktree, skill(agent.tool, "owl"))
    run(bench, agent, task)

    assert task in sent(agent)
    assert "Body of" not in sent(agent)


@pytest.mark.slow
def test_only_the_users_own_prompt_can_call_a_skill(bench, agent):
    teach(bench, agent.tool)
    bench.run(agent, prompt="/our-skill 1", own_words=("A note",))

    assert "Body of" not in sent(agent)


@pytest.mark.slow
@pytest.mark.parametrize("sign", ["/", "$"])
def test_an_agents_edit_does_not_change_a_skill_that_the_checkout_has(bench, agent, sign):
    teach(bench, agent.tool)
    write(bench.worktree, skill(agent.tool, "our-skill", "SHUT-edit") | skill(agent.tool, "newer"))
    run(bench, agent, f"{sign}our-skill")

    assert ("Body of our-skill" in sent(agent)) == (sign == "/" or agent.tool == "codex")
    assert "newer" in sent(agent)
    assert "SHUT" not in sent(agent)


@pytest.mark.slow
def test_a_repositorys_links_bring_no_skill_from_elsewhere(bench, agent):
    write(bench.home / "far", skill(agent.tool, "faraway", "SHUT-far"))
    far = bench.home / "far" / SKILLS[agent.tool]
    for copy in (bench.repository, bench.worktree):
        (copy / SKILLS[agent.tool] / "file").mkdir(parents=True)
        (copy / SKILLS[agent.tool] / "all").symlink_to(far)
        (copy / SKILLS[agent.tool] / "one").symlink_to(far / "faraway")
        (copy / SKILLS[agent.tool] / "file/SKILL.md").symlink_to(far / "faraway/SKILL.md")
    outcome = run(bench, agent, "/one $faraway $one")

    assert outcome.verdict == Finished("Done.")
    assert "SHUT" not in sent(agent)
    assert "faraway:" not in sent(agent)


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [(), ("docs", "gone")])
def test_only_the_chosen_servers_start_and_their_tools_work(bench, agent, chosen):
    add_servers(agent.tool, bench.home, "docs", "db")
    outcome = run(bench, agent, steps=[ping(agent.tool, "docs")], options={"mcp": chosen})

    expected = ["docs"] if chosen else {"claude": [], "codex": ["db", "docs"]}[agent.tool]
    assert started(bench.home) == given(outcome) == expected
    if chosen:
        assert "The server says pong." in sent(agent)
    elif agent.tool == "codex":
        assert "requires approval" in outcome.said(EntryKind.ERROR)


@pytest.mark.slow
def test_codex_gets_an_image_from_a_data_folder_with_a_comma(bench, mocked):
    agent, bench.worktree = mocked("codex"), bench.root / "Doe, J/tree"
    bench.worktree.mkdir(parents=True)
    (shot := bench.root / "Doe, J/shot.png").write_bytes(png())
    run(bench, agent, attached=(Attached(shot, "image/png"),))

    assert "data:image/png;base64," in sent(agent)


@pytest.mark.slow
def test_a_server_gets_no_token_and_the_agent_none_of_the_servers_keys(bench, mocked):
    agent = mocked("claude", SignIn.TOKEN)
    add_servers("claude", bench.home, "docs")
    state = json.loads((bench.home / ".claude.json").read_text())
    state["mcpServers"]["docs"]["env"] = {"KEY": "SHUT-key"}
    settings = {"permissions": {"ask": ["mcp__docs__ping"]}}
    write(
        bench.home,
        {".claude.json": json.dumps(state), ".claude/settings.json": json.dumps(settings)},
    )
    (scratch := bench.root / "scratch").mkdir()
    steps = [Shell(f"sh -c 'cat {scratch}/*.json'"), ping("claude", "docs")]
    run(bench, agent, steps=steps, options={"mcp": ("docs",)}, scratch=scratch)

    servers_env = (bench.home / "started-docs").read_text()
    assert ("SHUT-key" in servers_env, agent.secret in servers_env) == (True, False)
    assert "disableAllHooks" in sent(agent)
    assert "SHUT" not in sent(agent)
    assert "pong" not in sent(agent)


@pytest.mark.slow
def test_an_attached_file_can_be_read_even_with_no_sandbox(bench, agent):
    (log := bench.root / "log.txt").write_text("OPEN-log")
    read = Call("Read", {"file_path": str(log)}) if agent.tool == "claude" else Shell(f"cat {log}")
    run(bench, agent, steps=[read], attached=(Attached(log),), sandbox=Sandbox(enabled=False))

    assert "OPEN-log" in sent(agent)


@pytest.mark.slow
def test_a_job_goes_from_the_command_to_review_and_says_what_it_was_given(bench, agent):
    write(bench.home, {NOTES[agent.tool]: "Prefer small commits."})
    commit(bench.repository, skill(agent.tool, "fix-issue"))
    (shot := bench.root / "shot.png").write_bytes(png())
    add_servers(agent.tool, bench.home, "docs")
    agent.api.play(Create("fixed.txt", "Yes"), Say())
    with Owl(bench.root / "owl") as owl:
        owl.set(min_free_disk=0)
        owl.run("account", "add", "work", *agent.arguments)
        owl.run("project", "add", bench.repository, "--name", "api", "--mcp", "docs")
        owl.run("add", "/fix-issue 123", "--attach", shot, "--project", "api")
        shot.unlink()
        owl.start_app("--headless")
        owl.run("start", 1, "--wait")
        shown = " ".join(owl.run("jobs", "show", 1).stdout.split())
        diff = owl.json("jobs", "diff", 1)

    assert all(text in sent(agent) for text in ("Body of fix-issue", "Prefer small", "image/png"))
    assert [each["change"]["path"] for each in diff] == ["fixed.txt"]
    notes = NOTES[agent.tool].rpartition("/")[2]
    assert f"given Skills fix-issue Notes {notes} MCP servers docs Attachments shot.png" in shown
