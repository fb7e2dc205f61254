"""An Agent's kit: what the user taught the tool, the MCP servers they chose, and attached files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from owl_desktop.core.errors import unknown_name
from owl_desktop.core.record import Record

# `owl integrate` installs it. It adds Jobs, which an Agent of Owl's must not do.
OWLS_OWN_SKILL = "owl"

# A name with a second slash is a path, such as /api/users.
_CALL = re.compile(r"\s*/(?P<name>\w[\w:.-]*)(?:\s+(?P<arguments>.*))?", re.DOTALL)


class Kind(StrEnum):
    SKILL = "skill"
    COMMAND = "command"
    SUBAGENT = "subagent"
    NOTES = "notes"
    RULE = "rule"
    MCP_SERVER = "mcp_server"
    ATTACHMENT = "attachment"


class Source(StrEnum):
    USER = "user"
    REPOSITORY = "repository"


class Item(Record, frozen=True):
    kind: Kind
    name: str  # as the user types it by day
    source: Source = Source.USER
    about: str = ""  # one line
    left_out: str = ""  # why the Agent does not get it
    alias: str = ""  # another name that calls it

    @property
    def can_be_called(self) -> bool:
        """Whether a prompt can begin with /NAME."""
        return self.kind in (Kind.SKILL, Kind.COMMAND) and not self.left_out

    def answers_to(self, name: str) -> bool:
        return self.kind in (Kind.SKILL, Kind.COMMAND) and name in (self.name, self.alias)


class Call(NamedTuple):
    """A prompt of the form /NAME ARGUMENTS."""

    name: str
    arguments: str


KIND_WORDS = {
    Kind.SKILL: "Skill",
    Kind.COMMAND: "Command",
    Kind.SUBAGENT: "Subagent",
    Kind.NOTES: "Notes",
    Kind.RULE: "Rule",
    Kind.MCP_SERVER: "MCP server",
    Kind.ATTACHMENT: "Attachment",
}


def call_in(prompt: str) -> Call | None:
    found = _CALL.fullmatch(prompt)
    if not found:
        return None
    return Call(found["name"], (found["arguments"] or "").strip())


def about_call(call: Call, kit: Sequence[Item], *, has_key: bool) -> str:
    """Why the prompt will not call a skill or a command. Empty if it will."""
    named = [item for item in kit if item.answers_to(call.name)]
    if not named:
        known = (f"/{item.name}" for item in kit if item.can_be_called)
        why = unknown_name("skill or command", f"/{call.name}", known).message
    elif all(item.left_out for item in named):
        why = f"“/{call.name}” is left out: {named[0].left_out}."
    elif has_key:
        why = f"A Job with a key cannot call “/{call.name}”, since others may write its prompt."
    else:
        return ""
    return f"{why} The Agent will get the prompt as plain text."


def by_heading(kit: Iterable[Item]) -> Iterator[tuple[str, str]]:
    """For people: the names of each kind, and then each thing that is left out."""
    kit = list(kit)
    for kind, word in KIND_WORDS.items():
        if names := [item.name for item in kit if item.kind is kind and not item.left_out]:
            yield word if word.endswith("s") else f"{word}s", ", ".join(dict.fromkeys(names))
    for item in kit:
        if item.left_out:
            yield "Left out", f"{item.name}: {item.left_out}"
