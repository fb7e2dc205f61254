"""A scripted stand-in for the Anthropic Messages API."""

import json
import uuid

from tests.support.mock_api import (
    Call,
    Create,
    Limit,
    MockApi,
    ModelLimit,
    Refuse,
    Say,
    Shell,
    Usage,
)

_ERROR_TYPES = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}


class MockAnthropic(MockApi):
    model_path = "/v1/messages"

    def respond(self, step, request):
        if isinstance(step, Limit):
            used_up = Usage(five_hour=100, five_hour_resets_at=step.resets_at)
            return 429, _usage_headers(used_up), _error(Refuse(429, "Limit reached"))
        if isinstance(step, ModelLimit):
            return self._at_model_limit(step, request)
        if isinstance(step, Refuse):
            return step.status, {}, _error(step)
        message = _message(step, request.body["model"])
        headers = _usage_headers(self.usage) if self.usage else {}
        return 200, headers, _events(message) if request.body.get("stream") else message

    def _at_model_limit(self, step, request):
        family = request.body["model"].split("-")[1]
        claim = {"representative-claim": f"seven_day_{family}", "reset": step.resets_at}
        headers = _usage_headers(Usage(overage=step.overage), status="rejected", **claim)
        if step.overage:
            return 200, headers, _events(_message(Shell("sleep 600"), request.body["model"]))
        return 429, headers, _error(Refuse(429, "Limit reached"))


def _error(step):
    kind = _ERROR_TYPES.get(step.status, "api_error")
    return {"type": "error", "error": {"type": kind, "message": step.message}}


def _usage_headers(usage, **others):
    values = {
        "status": "rejected" if usage.overage or usage.five_hour >= 100 else "allowed",
        "representative-claim": "five_hour",
        "reset": usage.five_hour_resets_at,
        "5h-utilization": usage.five_hour / 100,
        "5h-reset": usage.five_hour_resets_at,
        "7d-utilization": usage.weekly / 100,
        "7d-reset": usage.weekly_resets_at,
        "overage-status": "allowed" if usage.overage else "rejected",
    }
    if usage.credits:
        values |= {"overage-status": "allowed", "overage-in-use": "true"}
    values |= others
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in values.items()}


def _block(step):
    match step:
        case Say(text):
            return {"type": "text", "text": text}
        case Shell(command):
            return _block(Call("Bash", {"command": command}))
        case Create(path, text):
            return _block(Call("Write", {"file_path": path, "content": text}))
    call_id = f"toolu_{uuid.uuid4().hex[:24]}"
    return {"type": "tool_use", "id": call_id, "name": step.tool, "input": step.input}


def _message(step, model):
    return {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [_block(step)],
        "stop_reason": "end_turn" if isinstance(step, Say) else "tool_use",
        "stop_sequence": None,
        "usage": {"input_tokens": step.input_tokens, "output_tokens": 20},
    }


def _events(message):
    [block] = message["content"]
    if block["type"] == "tool_use":
        empty = {**block, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
    else:
        empty = {**block, "text": ""}
        delta = {"type": "text_delta", "text": block["text"]}
    stop = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
