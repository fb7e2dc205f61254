"""Reads JSON whose shape belongs to another program, and changes with its versions."""

import json
import re
from collections.abc import Iterator

from owl_desktop.agents.text import decode_line

_LARGEST_NUMBER = 1e15
_QUOTED_NUMBER = re.compile(r" *([0-9]+(?:\.[0-9]+)?) *%? *")  # as `jq --arg` writes one


class Node:
    """A JSON value, or the lack of one. Asking for what it does not hold gives an empty answer."""

    __slots__ = ("_value",)

    def __init__(self, value: object = None) -> None:
        self._value = value

    def __bool__(self) -> bool:
        return bool(self._value)

    def __getitem__(self, key: str) -> "Node":
        return Node(self._value.get(key) if isinstance(self._value, dict) else None)

    def __iter__(self) -> Iterator["Node"]:
        return map(Node, self._value if isinstance(self._value, list) else ())

    def items(self) -> Iterator[tuple[str, "Node"]]:
        pairs = self._value.items() if isinstance(self._value, dict) else ()
        return ((key, Node(value)) for key, value in pairs)

    @property
    def value(self) -> object:
        return self._value

    @property
    def texts(self) -> list[str]:
        """Those of a list's members that are text."""
        return [member.text for member in self if member.text]

    @property
    def is_false(self) -> bool:
        """As opposed to missing."""
        return self._value is False

    @property
    def text(self) -> str:
        return self._value if isinstance(self._value, str) else ""

    @property
    def word(self) -> str:
        """The text as a keyword, however it was typed."""
        return self.text.strip().casefold()

    @property
    def number(self) -> float | None:
        """None unless it could be a count, a share or a time."""
        value = self._value
        if isinstance(value, str) and (quoted := _QUOTED_NUMBER.fullmatch(value)):
            value = float(quoted[1])
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None
        return float(value) if 0 <= value < _LARGEST_NUMBER else None

    @property
    def count(self) -> float:
        return self.number or 0


def parse(line: bytes) -> Node:
    """Empty unless the line is a whole JSON object."""
    line = line.rstrip().rpartition(b"\r")[2]  # what is left on a terminal after a progress bar
    if not line.lstrip().startswith(b"{"):
        return Node()
    try:
        # Not msgspec, which refuses the half characters that the tools leave when they cut text.
        return Node(json.loads(decode_line(line)))
    except (ValueError, RecursionError):
        return Node()
