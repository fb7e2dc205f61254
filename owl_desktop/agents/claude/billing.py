"""Asks Claude Code how its credential pays."""

import threading

from owl_desktop.agents.driver import Invocation
from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.short_process import run_errand
from owl_desktop.core.accounts import Billing

_SECONDS = 20
_MAX_LINES = 200
# Without --json, a version that lacks this command would send its words to the model.
_STATUS = ("--setting-sources=", "auth", "status", "--json")


def ask_billing(program: str, env: dict[str, str], cancelled: threading.Event) -> Billing:
    lines: list[bytes] = []

    def keep(line: bytes) -> bool:
        lines.append(line.strip())
        return len(lines) >= _MAX_LINES

    run_errand(Invocation((program, *_STATUS), env), keep, _SECONDS, cancelled)
    printed = b"".join(lines)  # warnings may come before and after the object
    return _billing_in(parse(printed[printed.find(b"{") : printed.rfind(b"}") + 1]))


def _billing_in(status: Node) -> Billing:
    # `apiKeySource` would mislead: it names a stored key even while a subscription is used.
    match status["authMethod"].text:
        case "api_key" | "api_key_helper" | "third_party":
            return Billing.BY_USE
        case "oauth_token":
            return Billing.SUBSCRIPTION
        case "claude.ai" if status["subscriptionType"].text:
            return Billing.SUBSCRIPTION
    return Billing.UNKNOWN
