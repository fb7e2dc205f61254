"""A file's patch as numbered lines that are safe and cheap to draw."""

import re
from enum import Enum
from typing import NamedTuple

from owl_desktop.core.text import printable
from owl_desktop.core.work import FileChange, FileDiff

_LONGEST_SHOWN_CHARS = 1000
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")


class LineKind(Enum):
    CONTEXT = " "
    ADDED = "+"
    REMOVED = "-"
    HUNK = "@"
    NOTE = "\\"


CODE = (LineKind.CONTEXT, LineKind.ADDED, LineKind.REMOVED)
_KINDS = {kind.value: kind for kind in LineKind}


class Line(NamedTuple):
    kind: LineKind
    text: str
    number: int | None = None  # in the new file, or in the old one for a removed line

    @property
    def shown(self) -> str:
        """Cut short, and with whatever could hide or reorder code made visible."""
        text = self.text[:_LONGEST_SHOWN_CHARS].removesuffix("\r").expandtabs(4)
        if not text.isprintable():
            text = "".join(char if char.isprintable() else _escaped(char) for char in text)
        if (more := len(self.text) - _LONGEST_SHOWN_CHARS) > 0:
            text += f" … {more:,} more characters"
        return text


class DiffFile(NamedTuple):
    change: FileChange
    lines: list[Line]
    columns: int  # of its widest line, as shown

    @property
    def name(self) -> str:
        change = self.change
        name = f"{change.old_path} → {change.path}" if change.old_path else change.path
        return printable(name).replace("\n", " ")


def parse_file(diff: FileDiff) -> DiffFile:
    lines = _parse_patch(diff.patch) or [Line(LineKind.NOTE, _why_empty(diff.change))]
    widest = max(lines, key=lambda line: len(line.text) + 3 * line.text.count("\t"))
    return DiffFile(diff.change, lines, len(widest.shown))


def _parse_patch(patch: str) -> list[Line]:
    lines, old, new = [], 0, 0
    # Only a newline ends a line: `splitlines` would also break at a form feed in the code.
    for raw in patch.split("\n"):
        kind = _KINDS.get(raw[:1])
        if kind is LineKind.ADDED:
            lines.append(Line(kind, raw[1:], new))
            new += 1
        elif kind is LineKind.REMOVED:
            lines.append(Line(kind, raw[1:], old))
            old += 1
        elif kind is LineKind.CONTEXT:
            lines.append(Line(kind, raw[1:], new))
            old, new = old + 1, new + 1
        elif hunk := _HUNK.match(raw):
            old, new = int(hunk[1]), int(hunk[2])
            lines.append(Line(LineKind.HUNK, raw))
        elif raw:
            lines.append(Line(LineKind.NOTE, raw.removeprefix("\\ ")))
    return lines


def _why_empty(change: FileChange) -> str:
    if change.binary:
        return "A binary file, which cannot be shown as text."
    if change.status == "renamed":
        return "Renamed, with the same content."
    return "Only its permissions changed." if change.status == "modified" else "An empty file."


def _escaped(char: str) -> str:
    return f"‹U+{ord(char):04X}›"
