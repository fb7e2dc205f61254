"""A scripted stand-in for the OpenAI Responses API and ChatGPT's usage page."""

import json
import time
import uuid
from dataclasses import replace

from tests.support.mock_api import (
    UNAUTHORIZED,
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

_TOKEN_OWNER = {
    "email": "user@example.invalid",
    "chatgpt_user_id": "dummy",
    "chatgpt_account_id": "dummy",
    "chatgpt_plan_type": "plus",
    "chatgpt_account_is_fedramp": False,
}


class MockOpenAI(MockApi):
    model_path = "/responses"

    def respond(self, step, request):
        if isinstance(step, Limit):
            error = {"type": "usage_limit_reached", "resets_at": step.resets_at}
            return 429, _usage_headers(_used_up(step)) if self.usage else {}, {"error": error}
        if isinstance(step, ModelLimit):
            return _at_model_limit(step, request.body["model"])
        if isinstance(step, Refuse):
            return step.status, {}, {"error": {"message": step.message}}
        return 200, _usage_headers(self.usage) if self.usage else {}, _events(step)

    def look_up(self, request):
        if request.headers.get("upgrade") == "websocket":
            return 426, {}, {"error": {"message": "Use HTTP"}}
        if request.path.endswith("/whoami"):
            return 200, {}, _TOKEN_OWNER
        if request.path == "/token":
            return 401, {}, {"error": {"code": "refresh_token_expired"}}
        if request.path.endswith("/usage"):
            if self.trouble == UNAUTHORIZED:  # the page outlives an outage of the model
                return self.respond(self.trouble, request)
            if usage := _used_up(self.trouble) if isinstance(self.trouble, Limit) else self.usage:
                return 200, {}, _usage_page(usage)
        return super().look_up(request)


def _at_model_limit(step, model):
    headers = _usage_headers(Usage()) | {
        "x-codex-active-limit": "codex_one",
        "x-codex-one-limit-name": model.upper(),
        "x-codex-one-primary-used-percent": 100,
        "x-codex-one-primary-window-minutes": 300,
        "x-codex-one-primary-reset-at": step.resets_at,
        "x-codex-credits-has-credits": str(step.overage).lower(),
    }
    if step.overage:
        return 200, headers, _events(Shell("true"))
    return 429, headers, {"error": {"type": "usage_limit_reached", "resets_at": step.resets_at}}


def _used_up(limit):
    return Usage(five_hour=100, five_hour_resets_at=limit.resets_at)


def _windows(usage):
    if usage.overage:
        usage = replace(usage, five_hour=100)
    return {
        "primary": (usage.five_hour, 300, usage.five_hour_resets_at),
        "secondary": (usage.weekly, 10_080, usage.weekly_resets_at),
    }


def _usage_headers(usage):
    headers = {}
    for name, (percent, minutes, resets_at) in _windows(usage).items():
        headers[f"x-codex-{name}-used-percent"] = percent
        headers[f"x-codex-{name}-window-minutes"] = minutes
        headers[f"x-codex-{name}-reset-at"] = resets_at
    headers["x-codex-credits-has-credits"] = str(usage.overage).lower()
    headers["x-codex-credits-unlimited"] = "false"
    return headers


def _usage_page(usage):
    windows = {
        f"{name}_window": {
            "used_percent": int(percent),
            "limit_window_seconds": minutes * 60,
            "reset_after_seconds": resets_at - int(time.time()),
            "reset_at": resets_at,
        }
        for name, (percent, minutes, resets_at) in _windows(usage).items()
    }
    reached = usage.five_hour >= 100
    limits = {"allowed": not (reached or usage.credits), "limit_reached": reached, **windows}
    return {"plan_type": usage.plan, "rate_limit": limits, "account_id": "user", "user_id": "user"}


def _item(step):
    suffix = uuid.uuid4().hex[:24]
    match step:
        case Say(text):
            content = [{"type": "output_text", "text": text}]
            return {"type": "message", "id": f"m_{suffix}", "role": "assistant", "content": content}
        case Shell(command):
            return _item(Call("exec_command", {"cmd": command, "yield_time_ms": 30_000}))
        case Create(path, text):
            lines = "".join(f"+{line}\n" for line in text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
            return _item(Call("apply_patch", patch))
    call = {"call_id": f"call_{suffix}", "name": step.tool}
    call |= {"namespace": step.namespace} if step.namespace else {}
    if isinstance(step.input, str):
        return {"type": "custom_tool_call", **call, "input": step.input}
    return {"type": "function_call", **call, "arguments": json.dumps(step.input)}


def _events(step):
    response = {"id": f"resp_{uuid.uuid4().hex[:24]}"}
    tokens = step.input_tokens
    usage = {"input_tokens": tokens, "output_tokens": 20, "total_tokens": tokens + 20}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "output_index": 0, "item": _item(step)},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]
