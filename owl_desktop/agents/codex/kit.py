"""Readies a Run's skills, notes, MCP servers and images for Codex.

Codex loads skills by itself, from its own folders and the worktree. Owl turns off those that the
Agent must not have, and puts into the prompt those that Codex would not find.
"""

import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from owl_desktop.agents.codex.taught import every_skill, find_taught, shared_folders, with_options
from owl_desktop.agents.codex.user_config import UserConfig
from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.kit.servers import server_items
from owl_desktop.agents.kit.shelves import Found, called_by, given_of
from owl_desktop.core.kit import OWLS_OWN_SKILL, Call, Kind, call_in
from owl_desktop.system.sandbox.access import real

_PLACEHOLDER = re.compile(r"\$(\$|[1-9]|[A-Z][A-Z0-9_]*)")
_APPROVAL = "default_tools_approval_mode"
_MENTION = re.compile(r"\$([\w:-]+)", re.ASCII)
_ABOUT_MORE_SKILLS = (
    "# More skills\n\nWhen one of these fits the task, read its file and follow it."
)


class Kit:
    def __init__(self, assignment: Assignment, env: Mapping[str, str], user: UserConfig) -> None:
        self._assignment, self._user = assignment, user
        project = assignment.project
        where = assignment.identity, env, project, assignment.worktree
        wants_skills = project.skills and not assignment.form
        found = with_options(find_taught(*where), user, has_skills=wants_skills)
        self._usable = [each for each in found if not each.item.left_out]
        self._skills = [each for each in self._usable if each.item.kind is Kind.SKILL]
        # By itself, Codex would load these. It keeps those that are the same as a chosen one.
        loaded = [each for each in every_skill(*where) if self._is_loaded(each)]
        chosen = {each.item.name: each.page for each in self._skills}
        kept = {
            each.item.name: real(each.path)
            for each in reversed(loaded)
            if not each.item.left_out and chosen.get(each.item.name) == each.page
        }
        self._missed = [each for each in self._skills if each.item.name not in kept]
        unwanted = [each.path for each in loaded if real(each.path) not in kept.values()]
        self.config = _skill_config(user, unwanted, has_skills=wants_skills)
        self.config |= _server_config(user, project.mcp)
        images = (each.path for each in assignment.attached if each.image_type)
        self.flags = [f"--image={_without_commas(path, assignment.folders[-1])}" for path in images]
        self._call = call_in(assignment.task)
        servers = server_items(user.servers, user.chosen_servers(project.mcp))
        self.given = (*given_of(found if wants_skills else self._usable, self._call), *servers)

    def _is_loaded(self, found: Found) -> bool:
        if found.shelf.top:
            is_searched = found.shelf.top == self._assignment.worktree
        else:
            is_searched = found.shelf.folder in (self._user.folder, *shared_folders())
        return is_searched and not found.path.is_symlink()

    def preface(self) -> str:
        """What goes before the task."""
        notes = (each for each in self._usable if each.item.kind is Kind.NOTES)
        parts = [
            f"# The user's {each.item.name}\n\n{each.page.body}"
            for each in notes
            if each.shelf.folder != self._user.folder
        ]
        if self._missed:
            listed = (
                f"- {each.item.name}: {each.page.line('description', 1_024)} ({each.path})"
                for each in self._missed
            )
            parts.append("\n\n".join((_ABOUT_MORE_SKILLS, "\n".join(listed))))
        named = {name for words in self._assignment.own_words for name in _MENTION.findall(words)}
        parts += [_in_full(each) for each in self._missed if each.item.name in named]
        return "".join(f"{part}\n\n" for part in parts)

    def prompt(self) -> str:
        """With /NAME expanded, which Codex does only in its own terminal."""
        called, assignment = called_by(self._call, self._usable), self._assignment
        if not (called and self._call):
            return assignment.prompt
        context = assignment.prompt.removeprefix(assignment.task)
        if called.item.kind is Kind.COMMAND:
            return _expanded(called.page.body, self._call) + context
        asked = f"Follow the skill “{called.item.name}” below.\n\n{self._call.arguments}"
        return f"{asked.rstrip()}\n\n{_in_full(called)}{context}"


def _skill_config(
    user: UserConfig, unwanted: Iterable[Path], *, has_skills: bool
) -> dict[str, object]:
    """This list replaces the user's own, so it repeats that."""
    paths = ({"path": str(path)} for path in dict.fromkeys(unwanted))
    off = [*user.skills_turned_off, {"name": OWLS_OWN_SKILL}, *paths]
    config: dict[str, object] = {"skills.config": [each | {"enabled": False} for each in off]}
    return config if has_skills else config | {"skills.include_instructions": False}


def _server_config(user: UserConfig, chosen: Sequence[str]) -> dict[str, object]:
    """Codex would refuse most calls for want of approval. The user's own setting for that stays."""
    servers: dict[str, dict[str, object]] = {}
    for name, server in user.servers.items():
        servers[name] = {"enabled": name in chosen}
        if not server[_APPROVAL]:
            servers[name][_APPROVAL] = "approve"
    return {"mcp_servers": servers} if chosen and servers else {}


def _without_commas(path: Path, start: Path) -> str:
    """Codex divides the option at commas, and the name of Owl's data folder may have one."""
    return os.path.relpath(real(path), real(start)) if "," in str(path) else str(path)


def _in_full(skill: Found) -> str:
    return f"# The skill “{skill.item.name}”, from {skill.path}\n\n{skill.page.body}"


def _expanded(text: str, call: Call) -> str:
    """Fills in $1 to $9, $ARGUMENTS and each $NAME. Arguments that nothing takes follow it."""
    try:
        words = shlex.split(call.arguments)
    except ValueError:  # such as an apostrophe
        words = call.arguments.split()
    values = {str(n): words[n - 1] if n <= len(words) else "" for n in range(1, 10)}
    values |= dict(word.split("=", 1) for word in words if "=" in word)
    values["ARGUMENTS"] = call.arguments
    filled = _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), text)
    return filled if filled != text else f"{text.rstrip()}\n\n{call.arguments}".rstrip()
