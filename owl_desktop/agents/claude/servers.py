"""The MCP servers that the user has added to Claude Code. A repository's own are never read."""

import json
from collections.abc import Mapping
from pathlib import Path

from owl_desktop.agents.driver import Identity
from owl_desktop.agents.events import Node
from owl_desktop.agents.files import read_settings
from owl_desktop.core.limits import MIB
from owl_desktop.core.projects import Project
from owl_desktop.system.encoding import path_on_disk

_MAX_STATE_BYTES = 100 * MIB  # the same file holds much of the tool's history


def find_servers(identity: Identity, env: Mapping[str, str], project: Project) -> dict[str, Node]:
    """Those for this repository win over those for all, and the Account's over the user's."""
    checkout = Path(path_on_disk(project.path))
    places = [(checkout / level).as_posix() for level in project.folders_from_top]
    homes = (Path(each.get("CLAUDE_CONFIG_DIR") or Path.home()) for each in (identity.env, env))
    found: dict[str, Node] = {}
    for home in dict.fromkeys(homes):
        state = read_settings(home / ".claude.json", json.loads, _MAX_STATE_BYTES)
        for scope in (state, *(state["projects"][place] for place in places)):
            found.update(scope["mcpServers"].items())
    return {name: server for name, server in found.items() if server["command"] or server["url"]}
