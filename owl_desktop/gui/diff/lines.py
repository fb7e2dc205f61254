"""A file's patch as numbered lines that are safe and cheap to draw."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import groupby, zip_longest
from typing import NamedTuple

from owl_desktop.core.record import Record
from owl_desktop.core.text import counted, printable
from owl_desktop.core.work import FileChange, FileDiff

MORE_LINES = 20
UNCHANGED = "unchanged"
_LONGEST_SHOWN_CHARS = 1000
_USUAL_CONTEXT = 3
_HUNK = re.compile(r"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)")


class LineKind(Enum):
    CONTEXT = " "
    ADDED = "+"
    REMOVED = "-"
    GAP = "@"
    NOTE = "\\"


CHANGED = (LineKind.ADDED, LineKind.REMOVED)
CODE = (LineKind.CONTEXT, *CHANGED)
_KINDS = {kind.value: kind for kind in LineKind}


# Tracked by the collector, the lines of a long diff would stall the window at each collection.
class Line(Record, frozen=True, gc=False):
    """A gap stands for unchanged lines. It has the numbers of the first, and git's heading."""

    kind: LineKind
    text: str
    old: int | None = None
    new: int | None = None
    hidden: int | None = None  # by a gap; None for the rest of a file of unknown length

    @property
    def shown(self) -> str:
        """Cut short, and with whatever could hide or reorder code made visible."""
        text = self.text[:_LONGEST_SHOWN_CHARS].removesuffix("\r").expandtabs(4)
        if not text.isprintable():
            text = "".join(char if char.isprintable() else _escaped(char) for char in text)
        if (more := len(self.text) - _LONGEST_SHOWN_CHARS) > 0:
            text += f" … {more:,} more characters"
        return text

    @property
    def offer(self) -> str:
        """What a click on a gap does."""
        if self.hidden is None:
            return "Show more lines"
        if self.hidden <= 2 * MORE_LINES:
            return f"Show {counted(self.hidden, 'more line')}"
        return f"Show more ({self.hidden:,} unchanged lines are hidden)"


# Places in a file's lines, for the old and the new side. They are equal for a row of one line.
Pair = tuple[int | None, int | None]


class DiffFile(NamedTuple):
    change: FileChange
    lines: list[Line]
    pairs: list[Pair]  # its rows, side by side
    partners: dict[int, int]  # each way, between a removed line and the one that took its place
    is_generated: bool

    @property
    def name(self) -> str:
        change = self.change
        name = f"{change.old_path} → {change.path}" if change.old_path else change.path
        return printable(name).replace("\n", " ")

    @property
    def has_two_sides(self) -> bool:
        return self.change.status not in ("added", "deleted", UNCHANGED)

    def place_of(self, number: int, *, old: bool = False) -> int | None:
        """Where the line with this number is among `lines`, or else the gap that hides it."""
        for place, line in enumerate(self.lines):
            first = line.old if old else line.new
            is_gap = line.kind is LineKind.GAP
            if first == number or (
                is_gap and first and first < number < first + (line.hidden or number)
            ):
                return place
        return None


def parse_file(diff: FileDiff, *, is_generated: bool = False, note: str = "") -> DiffFile:
    change = diff.change
    lines = _parse_patch(diff.patch) or [Line(LineKind.NOTE, _why_empty(diff))]
    ending = lines[-_USUAL_CONTEXT:]
    if len(lines) > _USUAL_CONTEXT and all(line.kind is LineKind.CONTEXT for line in ending):
        lines.append(Line(LineKind.GAP, "", (lines[-1].old or 0) + 1, (lines[-1].new or 0) + 1))
    if note:
        lines.insert(0, Line(LineKind.NOTE, note))
    return _file_of(change, lines, is_generated)


def unchanged_file(path: str) -> DiffFile:
    """A file from outside the diff, as one gap."""
    return _file_of(FileChange(path=path, status=UNCHANGED), [Line(LineKind.GAP, "", 1, 1)], False)


def with_more(
    file: DiffFile, place: int, source: Sequence[str], around: int | None = None
) -> DiffFile:
    """Opens the gap at `place` from its ends, or far enough to show the new line `around`.

    `source` is the lines of the new file.
    """
    gap = file.lines[place]
    old, new = gap.old or 1, gap.new or 1
    hidden = source[new - 1 :][: gap.hidden]
    above = MORE_LINES if new > 1 or gap.hidden is None else 0
    below = MORE_LINES if gap.hidden is not None else 0
    if around:
        above = around - new + MORE_LINES
    if len(hidden) <= max(above + below, 2 * MORE_LINES):
        above, below = len(hidden), 0
    opened = [Line(LineKind.CONTEXT, text, old + n, new + n) for n, text in enumerate(hidden)]
    if left := len(hidden) - above - below:
        is_last = gap.hidden is None
        rest = Line(LineKind.GAP, "", old + above, new + above, None if is_last else left)
        opened[above : above + left] = [rest]
    lines = [*file.lines[:place], *opened, *file.lines[place + 1 :]]
    return _file_of(file.change, lines, file.is_generated)


def _file_of(change: FileChange, lines: list[Line], is_generated: bool) -> DiffFile:
    pairs = list(_pair_up(lines))
    partners = {old: new for old, new in pairs if old is not None and new and old != new}
    partners |= {new: old for old, new in partners.items()}
    return DiffFile(change, lines, pairs, partners, is_generated)


def _parse_patch(patch: str) -> list[Line]:
    lines, old, new = [], 1, 1
    # Only a newline ends a line: `splitlines` would also break at a form feed in the code.
    for raw in patch.split("\n"):
        kind = _KINDS.get(raw[:1])
        if kind is LineKind.ADDED:
            lines.append(Line(kind, raw[1:], None, new))
            new += 1
        elif kind is LineKind.REMOVED:
            lines.append(Line(kind, raw[1:], old))
            old += 1
        elif kind is LineKind.CONTEXT:
            lines.append(Line(kind, raw[1:], old, new))
            old, new = old + 1, new + 1
        elif hunk := _HUNK.match(raw):
            # For a side with no lines, git names the line before.
            starts = int(hunk[1]) + (hunk[2] == "0"), int(hunk[3]) + (hunk[4] == "0")
            if starts[1] > new:
                lines.append(Line(LineKind.GAP, hunk[5], old, new, starts[1] - new))
            old, new = starts
        elif raw:
            lines.append(Line(LineKind.NOTE, raw.removeprefix("\\ ")))
    return lines


def _pair_up(lines: Sequence[Line]) -> Iterator[Pair]:
    """Each run of removed lines goes beside the added lines that follow it."""
    for is_change, group in groupby(range(len(lines)), lambda n: lines[n].kind in CHANGED):
        places = list(group)
        if is_change:
            removed = [n for n in places if lines[n].kind is LineKind.REMOVED]
            yield from zip_longest(removed, [n for n in places if lines[n].kind is LineKind.ADDED])
        else:
            yield from zip(places, places, strict=True)


def _why_empty(diff: FileDiff) -> str:
    change = diff.change
    if change.binary:
        return "A binary file, which cannot be shown as text."
    if change.status == "renamed":
        return "Renamed, with no other change to show."
    if change.status != "modified":
        return "An empty file."
    return "Only its permissions or its white space changed."


def _escaped(char: str) -> str:
    return f"‹U+{ord(char):04X}›"
