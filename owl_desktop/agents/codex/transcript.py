"""Codex's events, in words."""

import re
import shlex

from owl_desktop.agents.driver import EntryKind
from owl_desktop.agents.events import Node
from owl_desktop.agents.transcripts import Telling

_SHELL_CALL = re.compile(r"\S*sh -l?c ")
_LONGEST_TO_UNQUOTE = 20_000


def tell(event: Node) -> Telling:
    item = event["item"]
    match event["type"].text:
        case "thread.started":
            yield EntryKind.NOTE, "Codex started."
        case "item.started" if item["type"].text == "command_execution":
            yield EntryKind.COMMAND, _as_typed(item["command"].text)
        case "item.completed":
            yield from _tell_item(item)
        case "error" if event["message"].text.startswith("Reconnecting"):
            yield EntryKind.NOTE, event["message"].text
        case "turn.failed":  # it repeats the last error
            yield EntryKind.ERROR, event["error"]["message"].text


def _tell_item(item: Node) -> Telling:
    match item["type"].text:
        case "agent_message":
            yield EntryKind.MESSAGE, item["text"].text
        case "command_execution":
            yield EntryKind.OUTPUT, item["aggregated_output"].text
            if status := item["exit_code"].number:
                yield EntryKind.ERROR, f"Exit code {status:.0f}"
        case "file_change":
            paths = [change["path"].text for change in item["changes"]]
            if item["status"].text == "failed":
                yield EntryKind.ERROR, f"Could not edit {', '.join(paths)}"
            else:
                yield from ((EntryKind.EDIT, path) for path in paths)
        case "mcp_tool_call":
            yield EntryKind.NOTE, f"{item['server'].text} {item['tool'].text}"
            yield EntryKind.ERROR, item["error"]["message"].text
        case "error":  # a warning that the turn outlives
            yield EntryKind.NOTE, item["message"].text


def _as_typed(command: str) -> str:
    """Without the shell that Codex wraps around it."""
    if len(command) > _LONGEST_TO_UNQUOTE or not _SHELL_CALL.match(command):
        return command
    try:
        _, _, line = shlex.split(command)
    except ValueError:
        return command
    return line
