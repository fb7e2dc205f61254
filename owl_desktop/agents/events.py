"""Reads JSON whose shape belongs to another program, and changes with its versions."""

import json
from collections.abc import Iterator

from owl_desktop.agents.text import decode

_LARGEST_NUMBER = 1e15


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

    @property
    def text(self) -> str:
        return self._value if isinstance(self._value, str) else ""

    @property
    def number(self) -> float | None:
        """None unless it could be a count, a share or a time."""
        value = self._value
        if isinstance(value, bool) or not isinstance(value, int | float):
            return None
        return float(value) if 0 <= value < _LARGEST_NUMBER else None

    @property
    def count(self) -> float:
        return self.number or 0


def parse(line: bytes) -> Node:
    """Empty unless the line is a whole JSON object."""
    if not line.lstrip().startswith(b"{"):
        return Node()
    try:
        # Not msgspec, which refuses the half characters that the tools leave when they cut text.
        return Node(json.loads(decode(line)))
    except (ValueError, RecursionError):
        return Node()
