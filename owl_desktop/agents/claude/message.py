"""What Claude Code reads on standard input: plain text, or one message with images or a command."""

import json
from base64 import b64encode
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop.agents.claude.mentions import guard_mentions
from owl_desktop.agents.claude.plugins import name_in_plugin
from owl_desktop.agents.driver import Assignment, Attached
from owl_desktop.agents.kit.shelves import Found
from owl_desktop.core.kit import call_in


class Message(NamedTuple):
    stdin: bytes
    options: tuple[str, ...]
    env: dict[str, str]


def first_message(assignment: Assignment, called: Found | None) -> Message:
    """Only the last block can be a command, and all the rest of it is the command's arguments."""
    texts = [as_text(assignment.prompt)]
    if called and (call := call_in(assignment.task)):
        context = assignment.prompt.removeprefix(assignment.task).strip()
        texts = [context, f"/{name_in_plugin(called)} {call.arguments}".strip()]
        # The files that the command names are the user's choice too.
        assignment = replace(assignment, own_words=(*assignment.own_words, called.page.body))
    guarded = [guard_mentions(replace(assignment, prompt=text)) for text in texts if text]
    texts, env = [text for text, _ in guarded], guarded[-1][1]
    images = [_image(each) for each in assignment.attached if each.image_type]
    if not (images or called):
        return Message(texts[0].encode(errors="replace"), (), env)
    content = [*images, *({"type": "text", "text": text} for text in texts)]
    event = {"type": "user", "message": {"role": "user", "content": content}}
    line = json.dumps(event, ensure_ascii=False).encode(errors="replace")
    return Message(line + b"\n", ("--input-format=stream-json",), env)


def as_text(prompt: str) -> str:
    """A leading slash would name one of Claude Code's own commands."""
    return f"The task:\n\n{prompt}" if prompt.lstrip().startswith("/") else prompt


def _image(image: Attached) -> dict[str, object]:
    data = b64encode(image.path.read_bytes()).decode()
    source = {"type": "base64", "media_type": image.image_type, "data": data}
    return {"type": "image", "source": source}
