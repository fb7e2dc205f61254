"""Codex's usage, which is not in its stream but in its rollout file and its app server."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.lines import GrowingFile
from owl_desktop.agents.tally import Tally, limit_fault
from owl_desktop.core.accounts import Fault, Reading, Window

OVERAGE = "The subscription's limit was reached, and further use would spend credits."


def read_limits(limits: Node, tally: Tally) -> None:
    """Takes the rollout file's spelling or the app server's."""
    # Some models have limits of their own, which say nothing of the Account's.
    if (limits["limit_id"] or limits["limitId"]).text in ("", "codex"):
        read_windows(limits, tally)


def read_windows(limits: Node, tally: Tally) -> None:
    for figures in (limits["primary"], limits["secondary"]):
        percent = figures["used_percent"].number
        minutes = (figures["window_minutes"] or figures["windowDurationMins"]).count
        # Some Accounts have only a weekly window, and it is then the primary one.
        if minutes:
            tally.read(
                Window.FIVE_HOUR if minutes < 24 * 60 else Window.WEEKLY,
                figures["usedPercent"].number if percent is None else percent,
                figures["resets_at"] or figures["resetsAt"],
            )


def used_up(readings: Sequence[Reading]) -> Fault | None:
    full = [reading for reading in readings if reading.percent >= 100]
    if not full:
        return None
    last = max(full, key=lambda reading: reading.lapses_at)
    return limit_fault(f"The usage limit for {last.window.words} was reached.", last.resets_at)


class Rollout:
    """The file in which Codex records one conversation."""

    def __init__(self, home: Path, thread_id: str) -> None:
        self._sessions = home / "sessions"
        self._ending = f"-{thread_id}.jsonl"
        self._file: GrowingFile | None = None
        self.model = ""  # as of the last count

    def new_counts(self) -> Iterator[Node]:
        """The token counts that were recorded since the last call."""
        self._file = self._file or self._find()
        for line in self._file.new_lines() if self._file else ():
            payload = parse(line)["payload"] if b'"token_count"' in line else Node()
            if b'"turn_context"' in line:
                self.model = parse(line)["payload"]["model"].text or self.model
            if payload["type"].text == "token_count":
                yield payload

    def _find(self) -> GrowingFile | None:
        # Folders are named for days. A change of time zone can put today's behind another.
        for day in sorted(self._sessions.glob("*/*/*/"), reverse=True)[:3]:
            for path in day.glob("rollout-*"):
                if path.name.endswith(self._ending):
                    return GrowingFile(path)
        return None
