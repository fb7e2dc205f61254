"""Claude Code's events, in words."""

from owl_desktop.agents.driver import EntryKind
from owl_desktop.agents.events import Node
from owl_desktop.agents.transcripts import Telling

_SUBJECTS = ("command", "file_path", "notebook_path", "pattern", "url", "description", "skill")


def tell(event: Node) -> Telling:
    is_subagents = bool(event["parent_tool_use_id"])
    for kind, text in _tell(event):
        is_marked = is_subagents and text and kind is not EntryKind.OUTPUT
        yield kind, f"[subagent] {text}" if is_marked else text


def _tell(event: Node) -> Telling:
    match event["type"].text:
        case "assistant" if not event["error"]:  # the result repeats an error
            for block in event["message"]["content"]:
                yield from _tell_block(block)
        case "user":
            yield from _tell_answers(event)
        case "system":
            yield EntryKind.NOTE, _note(event)
        case "rate_limit_event" if is_paid_overage(event["rate_limit_info"]):
            yield EntryKind.ERROR, "Paid overage began."
        case "result" if event["is_error"]:
            yield EntryKind.ERROR, result_text(event)


def is_paid_overage(limits: Node) -> bool:
    """`isUsingOverage` alone misses the credits that are spent while the status is "allowed"."""
    is_on_credits = (
        limits["rateLimitType"].text == "overage" and limits["status"].text != "rejected"
    )
    return bool(limits["isUsingOverage"] or limits["overageInUse"] or is_on_credits)


def result_text(result: Node) -> str:
    return result["result"].text or "\n".join(error.text for error in result["errors"])


def call_subject(tool_input: Node) -> str:
    """What a tool call is about."""
    return next((tool_input[key].text for key in _SUBJECTS if tool_input[key].text), "")


def _tell_block(block: Node) -> Telling:
    given = block["input"]
    subject = call_subject(given)
    match block["type"].text, block["name"].text:
        case "text", _:
            yield EntryKind.MESSAGE, block["text"].text
        case "tool_use", "Bash":
            yield EntryKind.COMMAND, subject
        case "tool_use", "Edit" | "Write" | "NotebookEdit":
            yield EntryKind.EDIT, subject
        case "tool_use", "Agent":
            yield EntryKind.NOTE, f"Subagent {given['subagent_type'].text}: {subject}"
        case "tool_use", name:
            yield EntryKind.NOTE, f"{name} {subject}"


def _tell_answers(event: Node) -> Telling:
    # What an edit or a read gives back says nothing that its call did not.
    about_a_file = event["tool_use_result"]["filePath"] or event["tool_use_result"]["file"]
    for block in event["message"]["content"]:
        content = block["content"]
        text = content.text or "\n".join(part["text"].text for part in content)
        if block["is_error"]:
            yield EntryKind.ERROR, text
        elif not about_a_file:
            yield EntryKind.OUTPUT, text


def _note(event: Node) -> str:
    match event["subtype"].text:
        case "init":
            where = "in its sandbox" if event["sandbox_enabled"] else "with no sandbox"
            return f"Claude Code started {where}, on {event['model'].text}."
        case "api_retry":
            status = event["error_status"].number
            cause = f"status {status:g}" if status else "no connection"
            return f"Retry {event['attempt'].count:g} of {event['max_retries'].count:g}: {cause}."
        case "model_fallback":
            return event["content"].text
        case "task_notification" if event["output_file"]:
            return event["summary"].text
        case "compact_boundary":
            return "The conversation was summarised to make room."
    return ""
