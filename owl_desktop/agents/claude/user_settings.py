"""The parts of Claude Code's settings files that are safe to apply to a Run.

A Run loads none of the files, since they can also start programs and open the sandbox.
"""

import glob
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from owl_desktop.agents.driver import Assignment, Identity
from owl_desktop.agents.events import Node
from owl_desktop.agents.files import read_settings, tool_folder
from owl_desktop.core.text import first_line

EFFORTS = ("low", "medium", "high", "xhigh", "max")
_STORED_EFFORTS = EFFORTS[:-1]  # the settings do not take "max"
_PATH_RULE = re.compile(r"(?P<tool>Read|Edit|Write)\((?P<path>.+)\)")
_NEVER_UNASKED = ("Read(", "Skill", "Agent", "mcp__")
_OTHER_PROVIDER = re.compile(r"CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)|ANTHROPIC_BASE_URL")


class Choices(NamedTuple):
    model: str | None
    effort: str | None
    effort_by_model: dict[str, str]

    @property
    def settings(self) -> dict[str, object]:
        """A Job's flags and an Account's variables win over these."""
        by_model = {name: {"effortLevel": each} for name, each in self.effort_by_model.items()}
        values = {"model": self.model, "effortLevel": self.effort, "modelSettings": by_model}
        return {key: value for key, value in values.items() if value}


class Denials(NamedTuple):
    rules: list[str]
    reads: list[str]
    writes: list[str]
    hosts: list[str]


def choices(identity: Identity, env: Mapping[str, str]) -> Choices:
    """From the Account's own folder, and then the user's."""
    model = effort = None
    by_model: dict[str, str] = {}
    for folder in _users_folders(identity, env):
        settings = read_settings(folder / "settings.json", json.loads)
        variables = settings["env"]
        # A model that was chosen for another provider may not exist on this Account.
        if not any(_OTHER_PROVIDER.fullmatch(k) and k not in env for k, _ in variables.items()):
            model = model or first_line((variables["ANTHROPIC_MODEL"] or settings["model"]).text)
        effort = effort or _effort(settings)
        efforts = ((name, _effort(each)) for name, each in settings["modelSettings"].items())
        by_model = {name: level for name, level in efforts if level} | by_model
    return Choices(model or None, effort, by_model)


def _effort(settings: Node) -> str | None:
    return level if (level := settings["effortLevel"].text) in _STORED_EFFORTS else None


def _users_folders(identity: Identity, env: Mapping[str, str]) -> list[Path]:
    return list(dict.fromkeys(tool_folder(each, "claude") for each in (env, identity.env)))


def denials(assignment: Assignment, env: Mapping[str, str]) -> Denials:
    """Read from the user's checkout too, where an Agent cannot delete them."""
    # Each file, where its paths start with one leading slash, and where they start with none.
    sources: list[tuple[Path, Sequence[Path], Sequence[Path]]] = [
        (folder / "settings.json", [folder], assignment.copies[-1])
        for folder in _users_folders(assignment.identity, env)
    ]
    for copies, name in product(assignment.copies, ("settings.json", "settings.local.json")):
        sources += [(top / ".claude" / name, copies, copies) for top in copies]
    found = Denials([], [], [], [])
    for file, tops, starts in sources:
        settings = read_settings(file, json.loads)
        permissions, sandbox = settings["permissions"], settings["sandbox"]
        # Nobody is there to be asked before a file is read, or a skill or a server is used.
        asked = (rule for rule in permissions["ask"].texts if rule.startswith(_NEVER_UNASKED))
        for rule in (*permissions["deny"].texts, *asked):
            found.rules.extend(_anchored_rules(rule, tops, starts))
        for path in sandbox["filesystem"]["denyRead"].texts:
            found.reads.extend(_anchored_path(path, top) for top in tops)
        for entry in sandbox["credentials"]["files"]:
            if path := entry["path"].text:
                found.reads.extend(_anchored_path(path, top) for top in tops)
        for path in sandbox["filesystem"]["denyWrite"].texts:
            found.writes.append(_anchored_path(path, tops[0]))
        found.hosts.extend(sandbox["network"]["deniedDomains"].texts)
    return Denials(*(list(dict.fromkeys(each)) for each in found))


def _anchored_rules(rule: str, tops: Sequence[Path], starts: Sequence[Path]) -> Iterator[str]:
    """A path with one leading slash starts from its settings file, and Owl's is elsewhere."""
    parts = _PATH_RULE.fullmatch(rule)
    if not parts or parts["path"].startswith(("//", "~")):
        yield rule
        return
    tool, path = parts["tool"], parts["path"]
    if path.startswith("/"):
        # The checkout is read-only already, except for what a commit must write.
        yield from (path_rule(tool, top, path) for top in (tops if tool == "Read" else tops[:1]))
        return
    yield rule
    if tool == "Read":  # the checkout has the same file, and commands can read outside the worktree
        yield from (path_rule(tool, start, f"/{path.removeprefix('./')}") for start in starts)


def _anchored_path(path: str, top: Path) -> str:
    return path if path.startswith("~") else str(top / path)


def path_rule(tool: str, path: Path, pattern: str = "") -> str:
    """A rule for that absolute path, or for a pattern below it."""
    # The sandbox does not understand a bracket that is escaped with a backslash.
    return f"{tool}({glob.escape(as_in_rules(path))}{pattern})"


def as_in_rules(path: Path) -> str:
    drive = path.drive.rstrip(":").lower()  # C:\Users is written //c/Users
    return "//" + "/".join(filter(None, (drive, *path.parts[1:])))
