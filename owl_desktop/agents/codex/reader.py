"""Follows Codex's stream. Its errors are only text, and most of them are not final."""

import re
import time
from pathlib import Path

from owl_desktop.agents.codex.usage import OVERAGE, Rollout, read_limits, read_windows, used_up
from owl_desktop.agents.driver import Failed, Finished, Progress, Verdict
from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.tally import Tally, limit_fault
from owl_desktop.agents.text import decode_line, plain
from owl_desktop.core.accounts import Account, Billing, Fault, FaultKind

_DEFAULT_USD_PER_MILLION_TOKENS = 5
_LIMIT = re.compile(r"usage limit|quota exceeded|out of credits|spend cap|status:? 4(02|29)", re.I)
_SIGN_IN = re.compile(
    r"status:? 40[13]|could not be refreshed|refresh token: 4|(log|sign) ?in again|not logged in"
    r"|missing environment variable|upgrade to plus",
    re.I,
)
_OUTAGE = re.compile(
    r"status:? (5\d\d|408)|high demand|at capacity|overloaded|stream disconnected|timed out"
    r"|connection failed|error sending request|exceeded retry limit|failed to refresh token",
    re.I,
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_TRY_AGAIN = re.compile(
    rf"again at (?:(?P<month>{'|'.join(_MONTHS)}) (?P<day>\d\d?)\w*, (?P<year>20\d\d) )?"
    r"(?P<hour>\d\d?):(?P<minute>\d\d) (?P<half>[AP]M)"
)
# A refused tool call makes no event, only a line on standard error.
_REFUSAL = re.compile(r"tools::router: error=(.*(?:reject|blocked by policy).*)")
_MODEL_LIMIT = re.compile(r"usage limit for (\S.{0,99}?)\. Switch to another model")
# An effort that it does not know is the fault of one Job.
_REJECTION = re.compile(
    r"^(error: (unexpected argument|invalid value|unrecognized subcommand)"
    r"|Error loading (config|rules)(?!.*\n.*model_reasoning_effort)).*",
    re.M,
)


class CodexReader:
    def __init__(
        self,
        account: Account,
        home: Path,
        network_notices: int,
        billing: Billing = Billing.SUBSCRIPTION,
    ) -> None:
        """It gives up on the network at that many notices in a row."""
        price = account.usd_per_million_tokens
        self._usd_per_token = (_DEFAULT_USD_PER_MILLION_TOKENS if price is None else price) / 1e6
        self._home = home
        self._network_notices = network_notices
        self._notices_in_a_row = 0
        self._account = account
        self._tally = Tally(account, billing)
        self._rollout: Rollout | None = None
        self._summary = ""
        self._failure: str | None = None

    def feed(self, line: bytes) -> None:
        event = parse(line)
        match event["type"].text:
            case "thread.started":
                self._rollout = Rollout(self._home, event["thread_id"].text)
            case "item.started" | "item.completed":
                self._read_item(event["item"])
            case "error":
                self._read_notice(event["message"].text)
            case "turn.completed":
                self._count(event["usage"])
                self._tally.answered = True
            case "turn.failed":
                self._failure = plain(event["error"]["message"].text) or "Codex reported an error."
                self._tally.answered = True
            case "":
                self._read_plain_line(line)

    def poll(self) -> Progress:
        for count in self._rollout.new_counts() if self._rollout else ():
            self._count(count["info"]["total_token_usage"])
            read_limits(count["rate_limits"], self._tally)
            credit = count["rate_limits"]["credits"]
            if credit["has_credits"] or credit["unlimited"]:
                self._tally.fault = self._tally.fault or self._overage(count["rate_limits"])
        return self._tally.progress

    def _overage(self, limits: Node) -> Fault | None:
        """Past a limit, an Account that has credits carries on, and spends them."""
        if limit := used_up(self._tally.readings):
            return limit_fault(OVERAGE, limit.resets_at)
        model = self._rollout.model if self._rollout else ""
        if not model or limits["limit_name"].word != model.casefold():
            return None
        read_windows(limits, of_model := Tally(self._account))
        limit = used_up(of_model.readings)
        return limit_fault(OVERAGE, limit.resets_at, model) if limit else None

    def verdict(self, exit_status: int | None) -> Verdict:
        if fault := self.poll().fault:
            return fault
        if self._failure:
            return self._fault_in(self._failure) or Failed(self._failure)
        if self._tally.answered:
            return Finished(self._summary, self._tally.denials)
        unfinished = self._tally.unfinished("Codex", exit_status)
        if self._rollout:
            return unfinished
        # Before a conversation starts, only plain lines can say what is wrong.
        fault = self._tally.rejection(_REJECTION) or self._fault_in(self._tally.last_lines)
        return fault or unfinished

    def _fault_in(self, message: str) -> Fault | None:
        if of_model := _MODEL_LIMIT.search(message):
            return limit_fault(message, _time_to_try_again(message), of_model[1])
        if _LIMIT.search(message):
            limit = used_up(self._tally.readings)
            return limit_fault(message, limit.resets_at if limit else _time_to_try_again(message))
        if _SIGN_IN.search(message):
            return Fault(FaultKind.SIGN_IN, message)
        return Fault(FaultKind.OUTAGE, message) if _OUTAGE.search(message) else None

    def _read_item(self, item: Node) -> None:
        self._notices_in_a_row = 0
        if item["type"].text == "agent_message":
            self._summary = plain(item["text"].text)
        elif item["status"].text == "declined":
            self._tally.deny(item["command"].text)

    def _read_notice(self, message: str) -> None:
        if "waiting for network" in message:
            self._notices_in_a_row += 1
            if self._notices_in_a_row >= self._network_notices:
                self._tally.fault = Fault(FaultKind.OUTAGE, "Codex cannot reach the network.")

    def _read_plain_line(self, line: bytes) -> None:
        self._tally.remember(line)
        if refusal := _REFUSAL.search(decode_line(line[:1000])):
            self._tally.deny(refusal[1])

    def _count(self, total: Node) -> None:
        tokens = total["input_tokens"].count + total["output_tokens"].count
        self._tally.usd = max(self._tally.usd, tokens * self._usd_per_token)


def _time_to_try_again(message: str) -> float | None:
    """Codex words a reset in local time, to the minute, with its date unless that is today."""
    found = _TRY_AGAIN.search(message)
    if not found:
        return None
    hour = int(found["hour"]) % 12 + (12 if found["half"] == "PM" else 0)
    day = time.localtime()[:3]
    if found["month"]:
        day = (int(found["year"]), _MONTHS.index(found["month"]) + 1, int(found["day"]))
    try:
        return time.mktime((*day, hour, int(found["minute"]), 59, 0, 0, -1))
    except OverflowError:
        return None
