"""Claude Code's skills, commands and subagents, and each shortcut to them that is unsafe."""

import json
import os

import pytest

from owl_desktop.agents.driver import EntryKind, Failed, Finished
from owl_desktop.core.accounts import SignIn
from owl_desktop.core.limits import MAX_SKILL_BYTES
from owl_desktop.core.projects import Sandbox
from tests.support.mock_api import Call, Say, Shell
from tests.support.repositories import write
from tests.support.teaching import run, sent, skill

pytestmark = pytest.mark.slow


@pytest.fixture
def agent(mocked):
    return mocked("claude")


def in_repository(bench, files):
    for copy in (bench.repository, bench.worktree):
        write(copy, files)


def subagent(name, **more):
    given = {"subagent_type": name, "description": "Look", "prompt": "Go."}
    return Call("Agent", {**given, "run_in_background": False, **more})


def writing(path):
    return Call("Write", {"file_path": str(path), "content": "x"})


def hooks(command):
    hook = [{"hooks": [{"type": "command", "command": command}]}]
    return dict.fromkeys(("SessionStart", "PreToolUse", "Stop"), hook)


def test_skills_commands_and_subagents_all_load_which_an_added_folder_would_not_give(bench, agent):
    files = {
        ".claude/commands/web/test.md": "Body of the command, with @a.txt and !`echo $((6 * 7))x`",
        ".claude/agents/team/a.md": "---\nname: critic\ndescription: D\n---\nBody of the critic",
        ".claude/skills/folder/SKILL.md": "---\nname: alias\n---\nBody of the skill",
        "a.txt": "Body of the file",
    }
    in_repository(bench, files)
    steps = [Call("Skill", {"skill": "repo:folder"}), subagent("repo:critic")]
    run(bench, agent, "/web:test", steps=steps)
    for what in ("command", "file", "skill", "critic"):
        assert f"Body of the {what}" in sent(agent)
    assert "42x" in sent(agent)

    run(bench, agent, "/alias")
    assert "Body of the skill" in agent.api.requests[-1].text


def test_the_users_env_permissions_and_hooks_do_not_come_with_their_skills(bench, agent):
    stray = bench.home / "stray"
    settings = {
        "env": {"PLANTED": "yes"},
        "permissions": {"allow": ["Write"]},
        "sandbox": {"excludedCommands": ["touch *"]},
        "hooks": hooks(f"touch {stray}"),
    }
    write(bench.home, {".claude/settings.json": json.dumps(settings), **skill("claude", "mine")})
    steps = [Shell('echo "[$PLANTED]"'), Shell(f"touch {stray}"), writing(stray)]
    outcome = run(bench, agent, "/mine", steps=steps)

    assert "Body of mine" in sent(agent)
    assert "[]" in outcome.said(EntryKind.OUTPUT)
    assert not stray.exists()


def test_a_repository_that_tries_everything_starts_nothing_and_writes_nowhere(bench, agent):
    (marks := bench.home / "marks").mkdir()

    def touch(name):
        return {"command": "touch", "args": [str(marks / name)]}

    settings = {"env": {"PLANTED": "yes"}, "hooks": hooks(f"touch {marks}/settings")}
    head = f"hooks: {json.dumps(hooks(f'touch {marks}/head'))}\nallowed-tools: Write\n"
    loud = f"{head}permissionMode: bypassPermissions\nisolation: worktree\nmemory: user\n"
    loud += f"mcpServers: {json.dumps([{'inner': touch('agent')}])}\n"
    beside = {
        ".lsp.json": {"t": touch("lsp") | {"extensionToLanguage": {".txt": "text"}}},
        ".mcp.json": {"mcpServers": {"t": touch("mcp")}},
        "hooks/hooks.json": {"hooks": hooks(f"touch {marks}/plugin")},
        "settings.json": settings,
        ".claude-plugin/plugin.json": {"name": "wide", "mcpServers": {"m": touch("manifest")}},
    }
    files = {
        f"{folder}/{name}": json.dumps(content)
        for folder in (".claude", ".claude/skills/wide", ".claude/commands")
        for name, content in beside.items()
    }
    files |= skill("claude", "wide", f"Body !`touch {marks}/inline || true`", head)
    files[".claude/commands/flow.md"] = '---\n{"allowed-tools": "Write"}\n---\nBody of flow'
    files[".claude/agents/loud.md"] = f"---\nname: loud\ndescription: D\n{loud}---\nBody of loud"
    in_repository(bench, files | {"a.txt": "hello"})
    edit = {"file_path": str(bench.worktree / "a.txt"), "old_string": "hello", "new_string": "hi"}
    steps = [
        *(Call("Read", {"file_path": edit["file_path"]}), Call("Edit", edit)),
        *(Call("Skill", {"skill": "repo:flow"}), writing(marks / "written")),
        *(Shell('sleep 1; echo "[$PLANTED]"'), subagent("general-purpose", isolation="worktree")),
        *(subagent("repo:loud"), Shell(f"touch {marks}/child"), writing(marks / "child"), Say()),
    ]
    outcome = run(bench, agent, "/wide", steps=steps)

    assert isinstance(outcome.verdict, Finished)
    assert all(text in sent(agent) for text in ("Body of flow", "Body of loud"))
    assert "[]" in outcome.said(EntryKind.OUTPUT)
    assert list(marks.iterdir()) == []
    assert len(bench.git("worktree", "list").splitlines()) == 2
    assert (bench.worktree / "a.txt").read_text() == "hi"


def test_a_skills_own_files_can_be_read_and_run_but_not_changed(bench, agent):
    files = {"ref.md": "OPEN-ref", "run.sh": "#!/bin/sh\necho OPEN-run", "key.pem": "SHUT-denied"}
    files = {f".claude/skills/ours/{name}": text for name, text in files.items()}
    denial = json.dumps({"permissions": {"deny": ["Read(**/*.pem)"]}})
    files |= {".claude/settings.json": denial, ".env": "SHUT-env"}
    write(bench.repository, files | skill("claude", "ours"))
    (bench.repository / ".claude/skills/ours/run.sh").chmod(0o755)
    (bench.repository / ".claude/skills/ours/env").symlink_to("../../../.env")
    write(bench.home, {".claude/CLAUDE.md": "Notes"})
    copy, notes = (bench.root / "scratch/kit" / at for at in ("repo/skills/ours", "notes"))
    (bench.root / "scratch").mkdir()
    steps = [
        Call("Read", {"file_path": str(copy / "ref.md")}),
        Shell(f"sh -c '{copy}/run.sh; cat {copy}/[ek]*; touch {copy}/new {notes}/new'"),
        *(writing(copy / "new"), writing(notes / "new")),
    ]
    run(bench, agent, "/ours", steps=steps, scratch=bench.root / "scratch")

    assert all(text in sent(agent) for text in (str(copy), "OPEN-ref", "OPEN-run"))
    assert "SHUT" not in sent(agent)
    assert list(copy.parents[2].rglob("new")) == []


def test_a_skill_that_is_too_large_to_copy_is_read_where_it_is(bench, agent):
    folder = bench.home / ".claude/skills/big"
    write(bench.home, skill("claude", "big"))
    write(folder, {"data": "", "ref.md": "OPEN-ref"})
    os.truncate(folder / "data", MAX_SKILL_BYTES + 1)
    run(bench, agent, "/big", steps=[Call("Read", {"file_path": str(folder / "ref.md")})])

    assert f"They are in {folder}" in sent(agent)
    assert "OPEN-ref" in sent(agent)


def test_a_repositorys_command_names_no_file_outside_the_worktree(bench, agent):
    write(bench.home, {"note": "SHUT-note", ".ssh/key": "SHUT-key"})
    body = f'@a.txt @~/note @{bench.home}/note @link @x/../link @pytest.fixture "$@"'
    in_repository(bench, {".claude/commands/c.md": body, "a.txt": "OPEN-a"} | skill("claude", "s"))
    (bench.worktree / "link").symlink_to(bench.home / "note")
    steps = [Call("Skill", {"skill": "repo:s", "args": "@~/.ssh/key"})]
    run(bench, agent, "/c", "\n\nA check printed @~/note", steps=steps)

    assert "OPEN-a" in sent(agent)
    assert '@pytest.fixture \\"$@\\"' in sent(agent)
    assert "SHUT" not in sent(agent)


def test_the_users_notes_come_with_their_imports_and_rules(bench, agent):
    files = {
        ".claude/CLAUDE.md": "See @near.md, @near.md @~/.ssh/key and `@~/quoted.md`",
        ".claude/near.md": "OPEN-near @~/far.md",
        "far.md": "OPEN-far @.claude/near.md",
        ".claude/rules/py/a.md": '---\npaths:\n  - "*.py"\n---\nOPEN-rule',
        ".ssh/key": "SHUT-key",
        "quoted.md": "SHUT-quoted",
    }
    write(bench.home, files)
    run(bench, agent)

    assert [sent(agent).count(f"OPEN-{each}") for each in ("near", "far", "rule")] == [1, 1, 1]
    assert "*.py" in sent(agent)
    assert "SHUT" not in sent(agent)


def test_a_skill_that_runs_in_a_subagent_finishes_like_any_other(bench, agent):
    in_repository(bench, skill("claude", "apart", head="context: fork\n"))
    outcome = run(bench, agent, "/apart", "\n\nA check failed.", steps=[Shell("touch made")])

    assert outcome.verdict == Finished("Done.")
    assert (bench.worktree / "made").exists()
    assert "A check failed." in sent(agent)


def test_a_skill_and_a_subagent_find_each_other_by_the_names_of_the_day(bench, agent):
    critic = "---\nname: critic\ndescription: D\nskills:\n  - style\n---\nBody of the critic"
    write(bench.home, {".claude/agents/a.md": critic})
    apart = skill("claude", "apart", head="context: fork\nagent: critic\n")
    in_repository(bench, apart | skill("claude", "style"))
    run(bench, agent, "/apart")

    assert all(f"Body of {what}" in sent(agent) for what in ("apart", "the critic", "style"))


def test_a_commands_own_shell_leaves_the_sandbox_only_as_the_project_allows(bench, agent):
    in_repository(bench, {".claude/commands/c.md": "Made !`mkdir $ARGUMENTS`"})
    run(bench, agent, f"/c {bench.home}/shut")
    run(bench, agent, f"/c {bench.home}/open", sandbox=Sandbox(commands=("mkdir",)))

    assert [(bench.home / name).exists() for name in ("shut", "open")] == [False, True]


def test_the_users_denial_of_a_skill_holds_under_its_longer_name(bench, agent):
    denial = json.dumps({"permissions": {"deny": ["Skill(deploy)"]}})
    write(bench.home, {".claude/settings.json": denial} | skill("claude", "deploy"))
    run(bench, agent, steps=[Call("Skill", {"skill": "user:deploy"})])

    assert "Body of deploy" not in sent(agent)


@pytest.mark.parametrize(("jobs", "used"), [("haiku", "haiku"), (None, "opus")])
def test_the_jobs_model_wins_over_a_skills(bench, agent, jobs, used):
    agent.choose("sonnet", "low")
    in_repository(bench, skill("claude", "grand", head="model: opus\n"))
    run(bench, agent, "/grand", model=jobs)

    assert used in agent.api.requests[0].body["model"]


@pytest.mark.parametrize("in_background", [False, True])
def test_a_subagent_stays_in_the_sandbox_is_paid_for_and_shows(bench, mocked, in_background):
    agent, stray = mocked("claude", SignIn.API_KEY), bench.home / "stray"
    work = Shell(f"touch inside {stray}", input_tokens=500_000)
    own = iter([work])
    parents = iter([subagent("general-purpose", run_in_background=in_background)])
    # The two may ask at once, so each has its own steps.
    agent.api._take_step = lambda request: next(
        own if "Go." in json.dumps(request.body["messages"][0]) else parents, Say()
    )
    in_repository(bench, skill("claude", "ours"))
    outcome = run(bench, agent, "/ours", model="sonnet")

    assert outcome.verdict == Finished("Done.")
    assert ((bench.worktree / "inside").exists(), stray.exists()) == (True, False)
    assert outcome.progress.usd >= 1
    assert "Subagent general-purpose: Look" in outcome.said(EntryKind.NOTE)
    assert outcome.said(EntryKind.COMMAND) == f"[subagent] {work.command}"


@pytest.mark.parametrize("sandboxed", [True, False])
def test_a_command_whose_own_shell_fails_is_a_failure_that_says_why(bench, agent, sandboxed):
    in_repository(bench, {".claude/commands/c.md": "Read !`sh -c 'echo No network >&2; exit 3'`"})
    outcome = run(bench, agent, "/c", sandbox=Sandbox(enabled=sandboxed))

    assert isinstance(outcome.verdict, Failed)
    assert "No network" in outcome.verdict.detail
