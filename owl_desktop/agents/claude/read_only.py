"""Claude Code as an Agent that only reads, and answers in a form."""

import json

from owl_desktop.agents.events import Node
from owl_desktop.core.inspections.forms import Form

_ANSWER_TOOL = "StructuredOutput"

# The prompt quotes a diff, in which anyone may have written @PATH.
VARIABLES = {
    "CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1",
    "CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD": "1",
}


def options(form: Form) -> tuple[str, ...]:
    """A fresh conversation that is not kept, with no shell, no skills and no MCP servers."""
    return (
        *("--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"),
        *("--setting-sources=", "--strict-mcp-config", "--disable-slash-commands"),
        *("--permission-mode=dontAsk", "--permission-prompts=none", "--tools=Read,Glob,Grep"),
        f"--json-schema={json.dumps(form.schema)}",
    )


def answer_in(event: Node) -> Node | None:
    """Also one that the tool refuses for a single bad item, since the others still count."""
    if event["type"].text == "result":
        return event["structured_output"] or None
    calls = event["message"]["content"] if event["type"].text == "assistant" else Node()
    return next((call["input"] for call in calls if call["name"].text == _ANSWER_TOOL), None)
