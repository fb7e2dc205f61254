"""Readies a Run's skills, notes, MCP servers and attachments for Claude Code."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial

from owl_desktop.agents.claude import permissions
from owl_desktop.agents.claude.mentions import guard_page
from owl_desktop.agents.claude.notes import as_one_text
from owl_desktop.agents.claude.plugins import PLUGINS, Plugins, with_names_in_plugins
from owl_desktop.agents.claude.servers import find_servers
from owl_desktop.agents.claude.taught import NOTES, find_taught
from owl_desktop.agents.claude.user_settings import denials, path_rule
from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.events import Node
from owl_desktop.agents.kit.servers import server_items
from owl_desktop.agents.kit.shelves import Found, called_by, given_of
from owl_desktop.core.kit import call_in

# A subagent with a worktree of its own would leave it, and a branch, in the user's checkout.
_NO_ISOLATION = ("Agent(isolation:worktree)", "Agent(isolation:remote)")
_NAMING_RULE = re.compile(r"(?P<tool>Skill|Agent|Task)\(/?(?P<rest>.+)")
_ABOUT_NAMES = (
    "Where the task or the notes name a skill, a command or a subagent, its name here begins with "
    "repo: or user:. Subagents are not told these instructions, so pass on those that they need."
)


class Kit:
    """Making one writes its files in the Run's scratch folder."""

    def __init__(
        self, assignment: Assignment, env: Mapping[str, str], credentials: Collection[str]
    ) -> None:
        self._assignment, self._env = assignment, env
        self._folder = assignment.scratch / "kit"
        project, identity = assignment.project, assignment.identity
        found = find_taught(identity, env, project, assignment.worktree) if project.skills else []
        servers = find_servers(identity, env, project) if project.mcp else {}
        call = call_in(assignment.task)
        self.called = called_by(call, found)
        self.given = (*given_of(found, call), *server_items(servers, project.mcp))
        self.instructions = _ABOUT_NAMES if project.skills else ""
        tools = (*permissions.TOOLS, *(("Skill", "Agent") if project.skills else ()))
        self.options = [f"--tools={','.join(tools)}"]
        self.rules = permissions.Rules([], [], [])
        if project.skills:
            self._add_taught([each for each in found if not each.item.left_out])
        else:
            self.options.append("--disable-slash-commands")
        self._add_servers({n: servers[n] for n in project.mcp if n in servers}, credentials)
        self.rules.allow.extend(path_rule("Read", each.path) for each in assignment.attached)

    def _add_taught(self, found: Sequence[Found]) -> None:
        assignment, may_read = self._assignment, permissions.may_read(self._assignment, self._env)
        # A skill's own choice would win over the Job's.
        chosen = {"model": assignment.model, "effort": assignment.effort}
        choices = [key for key, value in chosen.items() if not value]
        plugins = Plugins(self._folder, choices, may_read, partial(guard_page, assignment))
        for each in with_names_in_plugins(found):
            plugins.add(each)
        self.options += [f"--plugin-dir={folder}" for folder in plugins.folders]
        if notes := as_one_text(found, may_read):
            (folder := self._folder / "notes").mkdir(parents=True)
            (folder / NOTES).write_bytes(notes.encode(errors="replace"))
            self.options.append(f"--add-dir={folder}")
        readable = (self._folder, *plugins.read_in_place)
        self.rules.allow.extend(("Skill", *(path_rule("Read", each, "/**") for each in readable)))
        self.rules.deny.extend((*_NO_ISOLATION, path_rule("Edit", self._folder, "/**")))
        self.rules.deny.extend(_with_prefixes(denials(assignment, self._env).rules))

    def _add_servers(self, servers: Mapping[str, Node], credentials: Collection[str]) -> None:
        if not servers:
            return
        config = {name: _without(credentials, server) for name, server in servers.items()}
        file = self._assignment.scratch / "mcp.json"
        file.write_text(json.dumps({"mcpServers": config}))
        self.options.append(f"--mcp-config={file}")
        self.rules.allow.extend(f"mcp__{re.sub(r'[^a-zA-Z0-9_-]', '_', name)}" for name in servers)
        self.rules.hidden.append(file)  # it holds the servers' keys


def _with_prefixes(rules: Sequence[str]) -> Iterator[str]:
    """The user's denials of a skill or a subagent, under the names that those have here."""
    for found in filter(None, map(_NAMING_RULE.fullmatch, rules)):
        yield from (f"{found['tool']}({prefix}:{found['rest']}" for prefix in PLUGINS.values())


def _without(credentials: Collection[str], server: Node) -> dict[str, object]:
    """A server's program would inherit the Account's token."""
    config = {key: each.value for key, each in server.items()}
    if server["command"]:
        own = {name: each.value for name, each in server["env"].items()}
        config["env"] = dict.fromkeys(credentials, "") | own
    return config
