"""Conversations in the tools' own layouts, for the tests that need no tool to read them."""

import json
import os
import uuid
from pathlib import Path

from owl_desktop.core.conversations.records import Conversation


def record(tool, home, cwd, *words, at=None):
    """Writes one in which the user and the model take turns. Returns it, with its file."""
    folder, its_id = Path(home) / f".{tool}", str(uuid.uuid4())
    if tool == "claude":
        file = folder / "projects/somewhere" / f"{its_id}.jsonl"
        rows = [
            {"type": role, "uuid": str(n), "cwd": str(cwd), "message": {"content": text}}
            for n, text in enumerate(words)
            for role in [("user", "assistant")[n % 2]]
        ]
    else:
        file = folder / "sessions/2027/01/04" / f"rollout-2027-01-04T18-00-00-{its_id}.jsonl"
        rows = [{"type": "session_meta", "payload": {"id": its_id, "cwd": str(cwd)}}]
        rows += [
            {"type": "event_msg", "payload": {"type": kind, "message": text}}
            for n, text in enumerate(words)
            for kind in [("user_message", "agent_message")[n % 2]]
        ]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    if at is not None:
        os.utime(file, (at, at))
    return Conversation(driver=tool, id=its_id, folder=str(folder)), file
