"""Asks Codex's app server how an Account pays and what it has used. That costs no turn."""

import json
import threading
from typing import NamedTuple

from msgspec.structs import replace

from owl_desktop import __version__
from owl_desktop.agents.codex.usage import OVERAGE, read_limits, used_up
from owl_desktop.agents.driver import Invocation
from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.short_process import run_errand
from owl_desktop.agents.tally import Tally, limit_fault
from owl_desktop.core.accounts import Account, Billing, Fault, Reading

_SECONDS = 20
_LIMITS, _AUTH, _ACCOUNT = 2, 3, 4
_CLIENT = {"clientInfo": {"name": "owl", "version": __version__}}
_REQUESTS = (
    {"id": 1, "method": "initialize", "params": _CLIENT},
    {"method": "initialized"},
    {"id": _LIMITS, "method": "account/rateLimits/read"},
    {"id": _AUTH, "method": "getAuthStatus", "params": {}},  # works with no network
    {"id": _ACCOUNT, "method": "account/read", "params": {}},  # knows the cloud providers
)
_PAID_CREDENTIALS = ("apikey", "bedrockapikey", "amazonbedrock", "gcp")
_PAID_PLANS = ("usage_based", "consumption")  # the ends of their names


class Standing(NamedTuple):
    billing: Billing
    readings: tuple[Reading, ...] = ()
    fault: Fault | None = None


def ask_app_server(server: Invocation, account: Account, cancelled: threading.Event) -> Standing:
    """Gives readings only for a ChatGPT login that works."""
    results = dict.fromkeys((_AUTH, _ACCOUNT, _LIMITS), Node())
    awaited = set(results)

    def answered(line: bytes) -> bool:
        reply = parse(line)
        if (request := int(reply["id"].count)) in awaited:
            results[request] = reply["result"]
            awaited.remove(request)
        return not awaited or (awaited == {_ACCOUNT} and bool(results[_AUTH]["authMethod"]))

    requests = "".join(f"{json.dumps(request)}\n" for request in _REQUESTS).encode()
    run_errand(replace(server, stdin=requests), answered, _SECONDS, cancelled, keep_input_open=True)
    billing = _billing(results[_AUTH], results[_ACCOUNT]["account"], results[_LIMITS]["rateLimits"])
    tally = Tally(account)
    read_limits(results[_LIMITS]["rateLimits"], tally)
    fault = used_up(tally.readings)
    if billing is Billing.SUBSCRIPTION and results[_LIMITS]["ordinaryUsageAllowed"].is_false:
        fault = fault or limit_fault(OVERAGE, None)
    return Standing(billing, tally.readings, fault)


def _billing(auth: Node, account: Node, limits: Node) -> Billing:
    credential = auth["authMethod"].word or account["type"].word
    plan = limits["planType"].text or account["planType"].text
    if credential in _PAID_CREDENTIALS or (credential and plan.endswith(_PAID_PLANS)):
        return Billing.BY_USE
    # With no credential named, a provider of the user's own is in use, whatever login is stored.
    return Billing.SUBSCRIPTION if credential and plan not in ("", "unknown") else Billing.UNKNOWN
