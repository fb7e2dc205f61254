"""Codex's answer in a form, which is its last message. Codex itself does not check it."""

import json
from contextlib import suppress

from owl_desktop.agents.events import Node


def answer_in(event: Node) -> Node | None:
    item = event["item"]
    if event["type"].text != "item.completed" or item["type"].text != "agent_message":
        return None
    with suppress(ValueError, RecursionError):
        return Node(json.loads(item["text"].text))
    return Node()
