"""Turns the lines of an Agent's log into entries for a person to read."""

from collections.abc import Callable, Iterable

from owl_desktop.agents.driver import Entry, EntryKind
from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.text import decode_line, plain

Telling = Iterable[tuple[EntryKind, str]]


class EventTranscript:
    """For a tool whose own lines are JSON objects, each named by one key."""

    def __init__(self, key: str, tell: Callable[[Node], Telling]) -> None:
        self._key = key
        self._tell = tell

    def feed(self, line: bytes) -> list[Entry]:
        event = parse(line)
        told = (
            self._tell(event) if event[self._key].text else [(EntryKind.OUTPUT, decode_line(line))]
        )
        return [Entry(kind, shown) for kind, text in told if (shown := plain(text))]
