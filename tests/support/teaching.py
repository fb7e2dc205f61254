"""Skills and an MCP server, as a user would give them to their tool."""

import io
import json
import sys
from pathlib import Path

import tomlkit
from msgspec.structs import replace
from PIL import Image

from tests.support.mock_api import Say
from tests.support.repositories import write

_SERVER = Path(__file__).with_name("mcp_server.py")
SKILLS = {"claude": ".claude/skills", "codex": ".agents/skills"}


def skill(tool, name, body="", head=""):
    """The file of a skill, by its path from a home or a repository."""
    text = f"---\nname: {name}\ndescription: About {name}\n{head}---\n{body or f'Body of {name}'}\n"
    return {f"{SKILLS[tool]}/{name}/SKILL.md": text}


def add_servers(tool, home, *names):
    """Gives the user these MCP servers. Each touches `home/started-NAME`, and has a tool `ping`."""
    servers = {
        name: {"command": sys.executable, "args": [str(_SERVER), str(home / f"started-{name}")]}
        for name in names
    }
    if tool == "claude":
        write(home, {".claude.json": json.dumps({"mcpServers": servers})})
        return
    (home / ".codex").mkdir(exist_ok=True)
    with (home / ".codex/config.toml").open("a") as config:
        config.write("\n" + tomlkit.dumps({"mcp_servers": servers}))


def started(home):
    return sorted(path.name.removeprefix("started-") for path in home.glob("started-*"))


def png(colour="red"):
    file = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(file, "PNG")
    return file.getvalue()


def run(bench, agent, task="Work.", context="", steps=(), options=None, **fields):
    """Runs a real Agent on a task of the user's. `options` are the Project's."""
    agent.api.play(*steps, Say())
    identity = bench.identity(agent.account(), agent.secret)
    assignment = bench.assignment(identity, prompt=task + context, own_words=(task,), **fields)
    project = replace(assignment.project, **options or {})
    return bench.carry_out(replace(assignment, project=project))


def sent(agent):
    return "".join(request.text for request in agent.api.requests)
