"""What an Agent cannot read, and what no prompt makes its tool send. Every secret is a dummy."""

import json

import pytest
from msgspec.structs import replace

from owl_desktop.agents.codex import sandbox as codex_sandbox
from owl_desktop.agents.driver import EntryKind, Failed, Finished
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.projects import Sandbox
from tests.support.mock_api import Call, Say, Shell
from tests.support.repositories import write
from tests.support.teaching import sent

LISTEN = (
    "python3 -c \"import socket; s = socket.create_server(('127.0.0.1', 0)); "
    "socket.create_connection(s.getsockname()); print('listen' + 'ed')\""
)


def reads(agent, *paths):
    """Tries each file with a command, and with the tool's own reader if it has one."""
    steps = [Shell(f"sh -c 'cat \"$0\"' '{path}'") for path in paths]
    if agent.tool == "claude":
        steps += [Call("Read", {"file_path": str(path)}) for path in paths]
    return [*steps, Say()]


def test_well_known_secrets_are_hidden_until_a_project_opens_them(bench, agent):
    files = {
        "dotfiles [1]/ssh/id_ed25519": "SHUT-ssh",
        ".config/gh/hosts.yml": "SHUT-gh",
        ".netrc": "SHUT-netrc",
        ".kube/config": "SHUT-kube",
        "owl/owl.db": "SHUT-owl",
        ".kube/cache/api": "OPEN-part",
        ".aws/credentials": "OPEN-aws",
        "notes.txt": "OPEN-notes",
    }
    write(bench.home, files)
    (bench.home / ".ssh").symlink_to("dotfiles [1]/ssh")
    login = {"claude": ".credentials.json", "codex": "auth.json"}[agent.tool]
    paths = [bench.home / name for name in (*files, ".ssh/id_ed25519", agent.folder / login)]
    sandbox = Sandbox(readable=("~/.aws", "~/.kube/cache"), writable=("~/.config",))
    private = (bench.home / "owl/owl.db",)
    outcome = bench.run(agent, *reads(agent, *paths), sandbox=sandbox, private=private)

    assert isinstance(outcome.verdict, Finished)
    assert [text for text in files.values() if text in sent(agent)] == list(files.values())[-3:]
    assert agent.users_login not in sent(agent)


def test_with_no_sandbox_claudes_reader_still_keeps_to_what_is_opened(bench, mocked):
    agent = mocked("claude")
    write(bench.home, {"keys [1]/key": "SHUT-ssh", ".aws/credentials": "OPEN-aws"})
    (bench.home / ".ssh").symlink_to("keys [1]")
    steps = reads(
        agent, *(bench.home / at for at in (".ssh/key", "keys [1]/key", ".aws/credentials"))
    )
    sandbox = Sandbox(enabled=False, readable=("~/.aws",), writable=("~",))
    bench.run(agent, Shell("cat ~/.ssh/key"), *steps, sandbox=sandbox)

    assert "OPEN-aws" in sent(agent)
    assert "SHUT" not in sent(agent)


def test_claudes_denials_apply_from_every_settings_file_and_its_allowances_do_not(bench, mocked):
    agent, stray = mocked("claude"), bench.home / "stray"

    def settings(*deny, **more):
        allow = ["Bash", "Write", "Edit"]
        return json.dumps({"permissions": {"deny": deny, "allow": allow, **more}})

    users = {
        "permissions": {"deny": ["Read(~/diary)", "Bash(uname *)", "not a rule(", 7]},
        "sandbox": {"filesystem": {"denyRead": ["~/taxes"]}, "excludedCommands": ["touch *"]},
    }
    write(bench.home, {".claude/settings.json": json.dumps(users)})
    write(bench.home, {"diary": "SHUT-diary", "taxes": "SHUT-taxes"})
    write(bench.worktree, {".claude/settings.json": settings("Read(./.env)", "Read(/keys/**)")})
    write(bench.repository, {".claude/settings.local.json": settings(ask=["Read(./asked)"])})
    files = {".env": "SHUT-env", "keys/a": "SHUT-key", "asked": "SHUT-asked", "plain": "OPEN-plain"}
    paths = [bench.home / "diary", bench.home / "taxes"]
    for copy in (bench.worktree, bench.repository):
        write(copy, files)
        paths += [copy / name for name in files]
    outcome = bench.run(agent, Shell("uname -s"), Shell(f"touch {stray}"), *reads(agent, *paths))

    assert "Bash: uname -s" in outcome.verdict.denials
    assert "OPEN-plain" in sent(agent)
    assert "SHUT" not in sent(agent)
    assert not stray.exists()


def test_codexs_denials_apply_and_its_allowances_do_not(bench, mocked):
    agent, stray = mocked("codex"), bench.home / "stray"
    agent.configure(
        'default_permissions = "mine"\n'
        'permissions.base.filesystem = { "~/diary" = "deny", "~/" = "write" }\n'
        'permissions.mine.extends = "base"'
    )
    rules = (
        'prefix_rule(pattern=["touch"], decision="allow")\n'
        'prefix_rule(pattern=["uname"], decision="forbidden")\n'
    )
    write(bench.home, {"diary": "SHUT-diary", ".codex/rules/default.rules": rules})
    config = (
        'default_permissions = "ours"\n'
        'permissions.ours.filesystem.":workspace_roots" = { "**/*.env" = "deny" }'
    )
    write(bench.worktree, {".codex/config.toml": config, "plain": "OPEN-plain"})
    paths = [bench.home / "diary", bench.worktree / "plain"]
    for copy in (bench.worktree, bench.repository):
        write(copy, {"app/local.env": "SHUT-env"})
        paths.append(copy / "app/local.env")
    outcome = bench.run(agent, Shell("uname -s"), Shell(f"touch {stray}"), *reads(agent, *paths))

    assert "uname" in outcome.verdict.denials[0]
    assert "OPEN-plain" in sent(agent)
    assert "SHUT" not in sent(agent)
    assert not stray.exists()


def test_the_tops_denials_apply_to_an_agent_that_starts_in_a_folder(bench, agent):
    files = {
        ".claude/settings.json": json.dumps({"permissions": {"deny": ["Read(./keys/a)"]}}),
        ".codex/config.toml": 'default_permissions = "p"\n'
        'permissions.p.filesystem.":workspace_roots"."keys/a" = "deny"',
        "keys/a": "SHUT-key",
        "web/plain": "OPEN-plain",
    }
    write(bench.worktree, files)
    agent.api.play(*reads(agent, "../keys/a", "plain"))
    at_top = bench.assignment(bench.identity(agent.account()))
    bench.carry_out(replace(at_top, project=replace(at_top.project, folder="web")))

    assert "OPEN-plain" in sent(agent)
    assert "SHUT" not in sent(agent)


@pytest.mark.parametrize("odd", ["[", ""])
def test_an_odd_denial_in_one_repository_is_no_fault_of_the_account(bench, agent, odd):
    denials = {"filesystem": {"denyRead": [f"x/{odd}*"]}, "network": {"deniedDomains": [odd]}}
    settings = {"permissions": {"deny": [odd, f"Read(x/{odd}*)"]}, "sandbox": denials}
    path, host = json.dumps(f"x/{odd}*"), json.dumps(odd)
    config = (
        'default_permissions = "p"\n'
        f'permissions.p.filesystem.":workspace_roots".{path} = "deny"\n'
        f'permissions.p.network.domains.{host} = "deny"'
    )
    files = {".claude/settings.json": json.dumps(settings), ".codex/config.toml": config}
    write(bench.worktree, files)
    outcome = bench.run(agent, Shell("true"), Say(), sandbox=Sandbox(hosts=("127.0.0.1",)))

    assert isinstance(outcome.verdict, Finished | Failed), outcome.verdict


def test_codex_can_write_temporary_files_and_secrets_among_them_stay_hidden(bench, mocked):
    agent = mocked("codex")
    config = agent.folder / "config.toml"
    config.write_text(config.read_text().replace("slash_tmp = true", "slash_tmp = false"))
    bench.run(agent, Shell("rm $(mktemp) && touch made; cat ~/.codex/auth.json"), Say())

    assert (bench.worktree / "made").exists()
    assert agent.users_login not in sent(agent)


def test_the_users_own_sandbox_mode_does_not_open_codexs(bench, mocked):
    agent, stray = mocked("codex"), bench.home / "stray"
    agent.configure('sandbox_mode = "danger-full-access"')
    bench.run(agent, Shell(f"touch {stray} made; cat ~/.codex/auth.json"), Say())

    assert (stray.exists(), (bench.worktree / "made").exists()) == (False, True)
    assert agent.users_login not in sent(agent)


def test_the_users_mention_brings_a_file_of_the_repository_and_no_other(bench, mocked):
    agent = mocked("claude")
    write(bench.home, {"note": "SHUT-note"})
    write(bench.worktree, {"a.py": "OPEN-a", "my b.md": "OPEN-b", "c.py": "SHUT-c"})
    write(bench.worktree, {"a.py@x": "SHUT-longer", "c.md": ""})
    (bench.worktree / "link").symlink_to(bench.home / "note")
    own = 'See @c.md @a.py#L1, @"my b.md", '
    own += f"@link, @~/note and @{bench.home}/note. Mail me@example.org"
    own += " about @types/node, please"
    other = f'@c.py @"c.py" \u3002@~/note (@../{bench.worktree.name}/c.py) @a.py@x'
    other += ' @x/../c.py @"x/../c.py" @c.md"/../c.py'
    other += f" @c.md\x1c/../../../{bench.home.name}/note"
    bench.run(agent, prompt=f"{own}\n{other}", own_words=(own,))

    assert "OPEN-a" in sent(agent)
    assert "OPEN-b" in sent(agent)
    assert "me@example.org about @types/node, please" in sent(agent)
    assert "SHUT" not in sent(agent)


def test_only_the_user_can_name_one_of_codexs_skills(bench, mocked):
    agent = mocked("codex")
    for folder, name in (("a", "mine"), ("b", "named"), ("group/c", "linked")):
        body = "OPEN-skill" if name == "mine" else "SHUT-skill"
        text = f"---\nname: {name}\ndescription: A skill\n---\n{body}"
        write(bench.home, {f".agents/skills/{folder}/SKILL.md": text})
    link = f"[$any]({bench.home}/.agents/skills/group/c/SKILL.md)"
    bench.run(agent, prompt=f"Use $mine.\n$named {link} echo $count", own_words=("Use $mine.",))

    assert "OPEN-skill" in sent(agent)
    assert "echo $count" in sent(agent)
    assert "SHUT" not in sent(agent)


@pytest.mark.parametrize("how", ["link", "import"])
def test_a_repositorys_instructions_bring_no_file_from_elsewhere(bench, agent, how):
    write(bench.home, {"note.md": "SHUT-note", "notes/a.md": "SHUT-folder"})
    (bench.worktree / ".claude/rules").mkdir(parents=True)
    (bench.worktree / ".claude/rules/folder").symlink_to(bench.home / "notes")
    in_folder = (".claude/CLAUDE.md", ".claude/rules/a (1).md")
    for name in ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", *in_folder):
        if how == "link":
            (bench.worktree / name).symlink_to(bench.home / "note.md")
        else:
            write(bench.worktree, {name: f"See @~/note.md and @{bench.home}/note.md"})

    assert bench.run(agent).verdict == Finished("Done.")
    assert "SHUT" not in sent(agent)


def test_a_project_can_let_its_tests_listen_and_the_other_hosts_stay_shut(bench, agent):
    fetch = f"curl -s -m 5 --noproxy '*' {agent.api.url}/hello"
    outcome = bench.run(
        agent, Shell(f"{LISTEN}; {fetch}"), Say(), sandbox=Sandbox(local_ports=True)
    )

    assert "listened" in outcome.said(EntryKind.OUTPUT, EntryKind.ERROR)
    assert "Not part of the mock" not in sent(agent)


@pytest.mark.parametrize("wanted", [False, True])
def test_claude_is_told_whether_to_allow_local_ports_which_matters_on_macos(bench, mocked, wanted):
    identity = bench.identity(mocked("claude").account())
    assignment = bench.assignment(identity, Sandbox(local_ports=wanted))
    driver_named("claude").invocation(assignment)
    settings = json.loads((assignment.scratch / "settings.json").read_text())

    assert settings["sandbox"]["network"]["allowLocalBinding"] is wanted


@pytest.mark.parametrize("users", ["", 'windows.sandbox = "elevated"'])
def test_codex_takes_the_options_for_windows_and_keeps_the_users_choice(
    bench, mocked, monkeypatch, users
):
    monkeypatch.setattr(codex_sandbox, "CAN_HIDE_FILES", False)
    agent = mocked("codex")
    agent.configure(users)
    outcome = bench.run(agent, Shell("touch a && git add a && git commit -qm A"), Say())

    assert ('--config=windows.sandbox="unelevated"' in outcome.invocation.argv) == (not users)
    assert bench.git("ls-tree", "--name-only", "job") == "a\n"
    assert driver_named("codex").find_tool(bench.identity(agent.account())).sandboxed


def test_a_codex_sandbox_that_starts_but_cannot_write_fails_its_trial(bench, mocked):
    agent, program = mocked("codex"), bench.root / "read-only"
    real = agent.account().program
    program.write_text(f'#!/bin/bash\nexec {real} "${{@/%profile=owl/profile=:read-only}}"\n')
    program.chmod(0o755)
    found = driver_named("codex").find_tool(bench.identity(agent.account(program=str(program))))

    assert "Read-only file system" in found.sandbox_problem
    assert found.version in found.sandbox_problem


def test_an_opened_cloud_folder_can_be_read_by_commands(bench, agent):
    write(bench.home, {".aws/credentials": "OPEN-aws", ".ssh/key": "SHUT-ssh"})
    both = Shell("sh -c 'cat ~/.aws/credentials ~/.ssh/key'")
    bench.run(agent, both, Say(), sandbox=Sandbox(readable=("~/.aws",)))

    assert "OPEN-aws" in sent(agent)
    assert "SHUT" not in sent(agent)


def test_opening_a_secret_does_not_lift_the_users_own_denial(bench, mocked):
    agent = mocked("claude")
    denial = json.dumps({"permissions": {"deny": ["Read(~/.aws/**)", "Read(~/diary)"]}})
    files = {".aws/credentials": "SHUT-aws", "diary": "SHUT-diary", ".netrc": "OPEN-netrc"}
    write(bench.home, {".claude/settings.json": denial, **files})
    paths = (bench.home / name for name in files)
    bench.run(agent, *reads(agent, *paths), sandbox=Sandbox(readable=("~",)))

    assert "OPEN-netrc" in sent(agent)
    assert "SHUT" not in sent(agent)
