"""Follows Claude Code's stream. Neither its exit status nor a result's subtype tells the truth."""

import re

from owl_desktop.agents.claude.cost import Cost
from owl_desktop.agents.claude.transcript import call_subject, is_paid_overage, result_text
from owl_desktop.agents.driver import Failed, Finished, OutOfBudget, Progress, Unusable, Verdict
from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.tally import Tally, limit_fault, reset_time
from owl_desktop.agents.text import plain
from owl_desktop.core.accounts import Account, Billing, Fault, FaultKind, Window

_WINDOWS = {"five_hour": Window.FIVE_HOUR, "seven_day": Window.WEEKLY}
_OVERAGE = "Further use would be paid for, on top of the subscription."
# By limit. The last covers the models that a plan includes only in part, and does not name them.
_MODEL_LIMITS = {
    "seven_day_opus": "opus",
    "seven_day_sonnet": "sonnet",
    "seven_day_overage_included": "",
}
# An effort or a model that it does not know is the fault of one Job.
_REJECTION = re.compile(
    r"^error: (unknown (option|command) '|too many arguments|option '--(?!effort|model)).*", re.M
)


class ClaudeReader:
    def __init__(self, account: Account, billing: Billing = Billing.SUBSCRIPTION) -> None:
        self._tally = Tally(account, billing)
        self._has_started = False
        self._limited_model: str | None = None
        self._cost = Cost()
        self._result: Verdict | None = None
        self._api_error = ""  # how the last message failed, if it did
        self._has_command_failed = False  # a /NAME whose own shell failed ends as a success
        self._rejected_until: float | None = None
        self._has_background_tasks = False

    def feed(self, line: bytes) -> None:
        event = parse(line)
        match event["type"].text, event["subtype"].text:
            case "system", "init":  # a finished background command starts another turn
                self._result, self._tally.answered = None, False
                self._has_started = True
            case "system", "background_tasks_changed":
                self._has_background_tasks = bool(event["tasks"])
            case "assistant", _:
                self._api_error = event["error"].text
                self._has_command_failed = event["local_command_outcome"]["kind"].text == "failed"
                self._cost.add(event["message"])
            case "rate_limit_event", _:
                self._read_limits(event["rate_limit_info"])
            case "result", _:
                self._read_result(event)
            case "", _:
                self._tally.remember(line)

    def poll(self) -> Progress:
        self._tally.usd = self._cost.usd
        return self._tally.progress

    def verdict(self, exit_status: int | None) -> Verdict:
        if verdict := self._tally.fault or self._result:
            return verdict
        rejection = None if self._has_started else self._tally.rejection(_REJECTION)
        return rejection or self._tally.unfinished("Claude Code", exit_status)

    def _read_limits(self, limits: Node) -> None:
        for name, window in _WINDOWS.items():
            figures = limits["unifiedWindows"][name]
            if not figures and limits["rateLimitType"].text == name:
                figures = limits  # all that older versions give
            if (share := figures["utilization"].number) is not None:
                self._tally.read(window, share * 100, figures["resetsAt"])
        rejected = limits["status"].text == "rejected"
        self._rejected_until = reset_time(limits["resetsAt"]) if rejected else None
        self._limited_model = _MODEL_LIMITS.get(limits["rateLimitType"].text) if rejected else None
        if is_paid_overage(limits):
            resets_at = reset_time(limits["resetsAt"])
            self._tally.fault = limit_fault(_OVERAGE, resets_at, self._limited_model)

    def _read_result(self, result: Node) -> None:
        if (usd := result["total_cost_usd"].number) is not None:
            self._cost.settle(usd)
        for denial in result["permission_denials"]:
            self._tally.deny(f"{denial['tool_name'].text}: {call_subject(denial['tool_input'])}")
        text = plain(result_text(result))
        if result["is_error"]:
            self._result = self._judge_error(result, text or "Claude Code reported an error.")
        elif self._has_command_failed:
            self._result = Failed(text)
        else:
            self._result = Finished(text, self._tally.denials)
        self._tally.answered = bool(result["is_error"]) or not self._has_background_tasks

    def _judge_error(self, result: Node, detail: str) -> Verdict:
        status = result["api_error_status"].count
        if result["subtype"].text == "error_max_budget_usd":
            return OutOfBudget(detail)
        if result["startup_failure_reason"].text.startswith("sandbox"):
            return Unusable(detail)
        if result["terminal_reason"].text.startswith("aborted"):
            return Failed("Claude Code was interrupted by a signal.")
        if self._api_error == "authentication_failed" or status in (401, 403):
            return Fault(FaultKind.SIGN_IN, detail)
        if self._api_error in ("rate_limit", "billing_error") or status in (402, 429):
            return limit_fault(detail, self._rejected_until, self._limited_model)
        if self._api_error in ("server_error", "overloaded") or status >= 500:
            return Fault(FaultKind.OUTAGE, detail)
        return Failed(detail)
