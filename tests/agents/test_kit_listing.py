"""What Owl finds of the user's skills, commands and servers. No Agent runs."""

import json
import os

import pytest
from msgspec.structs import replace

from owl_desktop.agents.kit.pages import read_page
from owl_desktop.agents.kits import list_kit
from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.kit import Kind, Source
from owl_desktop.core.limits import MAX_TAUGHT_FILE_BYTES
from tests.support.repositories import write
from tests.support.teaching import SKILLS, skill


def listed(bench, tool, sign_in=SignIn.EXISTING, **options):
    identity = bench.identity(Account(id=1, name="work", driver=tool, sign_in=sign_in))
    project = replace(bench.assignment(identity).project, **options)
    return {item.name: item for item in list_kit(identity, project)}


def callable_names(items):
    return [name for name, item in items.items() if item.can_be_called]


@pytest.mark.parametrize("sign_in", [SignIn.EXISTING, SignIn.SEPARATE])
def test_skills_and_commands_are_listed_under_the_names_of_the_day(bench, tool, sign_in):
    command = {"claude": ".claude/commands/web/test.md", "codex": ".codex/prompts/test.md"}[tool]
    write(bench.home, {**skill(tool, "mine"), **skill(tool, "owl"), command: "# Test the site"})
    write(bench.repository, skill(tool, "ours"))
    items = listed(bench, tool, sign_in)

    name = {"claude": "web:test", "codex": "prompts:test"}[tool]
    assert set(callable_names(items)) == {"mine", "ours", name}
    assert (items["ours"].source, items["ours"].about) == (Source.REPOSITORY, "About ours")
    assert (items[name].source, items[name].about) == (Source.USER, "# Test the site")
    assert items["owl"].left_out
    assert callable_names(listed(bench, tool, skills=False)) == []


def test_only_the_users_own_links_may_lead_anywhere(bench, tool):
    write(bench.home, {"far/SKILL.md": "Far away", "dotfiles/SKILL.md": "Mine"})
    write(bench.repository, {"docs/near/SKILL.md": "Near", ".env": "KEY=1", **skill(tool, "ours")})
    write(bench.repository, skill(tool, "huge", "x" * MAX_TAUGHT_FILE_BYTES))
    ours, mine = bench.repository / SKILLS[tool], bench.home / SKILLS[tool]
    for folder in (mine, ours / "env", ours / "pipe", ours / "broken"):
        folder.mkdir(parents=True)
    (mine / "linked").symlink_to(bench.home / "dotfiles")
    (ours / "far").symlink_to(bench.home / "far")
    (ours / "near").symlink_to("../../docs/near")
    (ours / "loop").symlink_to(".")
    (ours / "env/SKILL.md").symlink_to(bench.repository / ".env")
    (ours / "broken/SKILL.md").symlink_to("SKILL.md")
    os.mkfifo(ours / "pipe/SKILL.md")
    items = listed(bench, tool)

    assert callable_names(items) == ["linked", "near", "ours"]
    assert "outside the repository" in items["far"].left_out
    assert "1 MiB" in items["huge"].left_out
    assert [items[name].about for name in ("far", "env", "pipe", "broken")] == [""] * 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_front_matter_is_handed_on_as_written_however_it_was_saved(tmp_path, encoding, newline):
    kept = "description: >\n  Fix: it\n  well\nargument-hint: [a] [b]\ntools:\n- Read\n"
    text = f'---\n"hooks":\n  a: b\n{kept}allowed-tools:\n  - Write\n---\nDo it.\n'
    (tmp_path / "a.md").write_bytes(text.replace("\n", newline).encode(encoding))
    page = read_page(tmp_path / "a.md")

    assert page.line("description") == "Fix: it well"
    shown = page.with_only({"description", "argument-hint", "tools"}, page.body)
    assert shown.replace(": \n", ":\n") == f"---\n{kept}---\nDo it.\n"


def test_claudes_servers_are_the_users_own_and_off_until_chosen(bench):
    state = {
        "history": "x" * 2_000_000,
        "mcpServers": {"docs": {"url": "https://me:key@docs.example/mcp?key=1"}, "odd": 7},
        "projects": {
            str(bench.repository): {"mcpServers": {"db": {"command": "/bin/db", "args": ["key"]}}},
            "/another": {"mcpServers": {"other": {"command": "other"}}},
        },
    }
    write(bench.home, {".claude.json": json.dumps(state)})
    write(bench.repository, {".mcp.json": json.dumps({"mcpServers": {"ours": {"command": "x"}}})})
    items = listed(bench, "claude", mcp=("db",)).values()

    assert [(each.kind, each.name, each.about, bool(each.left_out)) for each in items] == [
        (Kind.MCP_SERVER, "db", "db", False),
        (Kind.MCP_SERVER, "docs", "docs.example", True),
    ]


def test_the_mixed_blocks_of_two_subagents_count_each_message_once(new_reader):
    def cost_of(ids):
        reader = new_reader("claude", daily_usd=10)
        for each in ids:
            message = {"id": each, "model": "sonnet", "usage": {"input_tokens": 1_000_000}}
            reader.feed(json.dumps({"type": "assistant", "message": message}).encode())
        return reader.poll().usd

    assert cost_of("abab") == cost_of("ab") == 2 * cost_of("a") > 0
