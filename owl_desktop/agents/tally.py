"""What every Reader keeps, all of it bounded."""

import re
import time
from collections import deque

from owl_desktop.agents.driver import Failed, Progress
from owl_desktop.agents.events import Node
from owl_desktop.agents.text import decode_line, plain
from owl_desktop.core import usage
from owl_desktop.core.accounts import Account, Billing, Fault, FaultKind, Reading, Window
from owl_desktop.core.text import first_line

_MAX_DENIALS = 20
_LAST_LINES = 20
_MAX_LINE_CHARS = 400
_MAX_PERCENT = 999
_LONGEST_WAIT_SECONDS = 366 * 86_400


class Tally:
    def __init__(self, account: Account, billing: Billing = Billing.SUBSCRIPTION) -> None:
        self._counts_money = usage.counts_money(account, billing)
        self._readings: dict[Window, Reading] = {}
        self._last_lines: deque[str] = deque(maxlen=_LAST_LINES)
        self.denials: tuple[str, ...] = ()
        self.usd = 0.0
        self.fault: Fault | None = None
        self.answered = False

    def read(self, window: Window, percent: float | None, resets_at: Node) -> None:
        if percent is not None:
            percent = min(round(percent, 4), _MAX_PERCENT)
            self._readings[window] = Reading(window, percent, reset_time(resets_at), time.time())

    def deny(self, what: str) -> None:
        denial = first_line(what)
        if denial not in self.denials and len(self.denials) < _MAX_DENIALS:
            self.denials += (denial,)

    def remember(self, line: bytes) -> None:
        """Keeps the last lines of plain output, which may be all that explains an exit."""
        if text := plain(decode_line(line), _MAX_LINE_CHARS):
            self._last_lines.append(text)

    @property
    def last_lines(self) -> str:
        return "\n".join(self._last_lines)

    @property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(self._readings[window] for window in Window if window in self._readings)

    @property
    def progress(self) -> Progress:
        usd = self.usd if self._counts_money else None
        return Progress(self.readings, usd, self.fault, self.answered)

    def rejection(self, pattern: re.Pattern[str]) -> Fault | None:
        """The fault, if the tool's plain output says that it does not take Owl's options."""
        found = pattern.search(self.last_lines)
        return Fault(FaultKind.INCOMPATIBLE, found[0]) if found else None

    def unfinished(self, who: str, exit_status: int | None) -> Failed:
        if exit_status is None:
            how = "was ended before it finished"
        elif exit_status < 0:
            how = f"was killed by signal {-exit_status}"
        else:
            how = f"exited with status {exit_status}" if exit_status else "exited with no result"
        return Failed(f"{who} {how}.\n{self.last_lines}".rstrip())


def reset_time(node: Node) -> float | None:
    """Leaves out a time so far off that it must be in another unit, and would never come."""
    seconds = node.number
    return seconds if seconds and seconds < time.time() + _LONGEST_WAIT_SECONDS else None


def limit_fault(detail: str, resets_at: float | None, model: str | None = None) -> Fault:
    """An Account's limit with no reset can only be waited out and probed, as an outage is."""
    kind = FaultKind.OUTAGE if resets_at is None and model is None else FaultKind.USAGE_LIMIT
    return Fault(kind, detail, resets_at, model)
