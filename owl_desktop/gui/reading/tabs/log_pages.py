"""A Run's log, read a bounded page at a time. It blocks, so keep it off the GUI thread."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from owl_desktop.agents.driver import Entry, EntryKind, Transcript
from owl_desktop.core.limits import MIB

PAGE_LINES = 600
_PAGE_BYTES = MIB
_PAGE_CHARS = 80_000
_TOO_LONG = Entry(EntryKind.NOTE, "Part of a line that is too long to show.")


class LogPage(NamedTuple):
    """The entries that the bytes from `start` up to `end` hold."""

    entries: list[Entry]
    start: int
    end: int


def page_before(log: Path, transcript: Transcript, end: int | None, *, growing: bool) -> LogPage:
    """The page that stops at `end`, or the last one. A missing log is an empty one."""
    try:
        with log.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            end = size if end is None else min(end, size)
            start = file.seek(max(0, end - _PAGE_BYTES))
            data = file.read(end - start)
    except FileNotFoundError:
        return LogPage([], 0, 0)
    if start:
        torn = data.find(b"\n", 0, -1) + 1
        if not torn:
            return LogPage([_TOO_LONG], start, end)
        data, start = data[torn:], start + torn
    return _last_entries(data, start, transcript, growing)


def page_after(log: Path, transcript: Transcript, start: int, *, growing: bool) -> LogPage | None:
    """What was written since `start`, or None if that is no longer a small addition."""
    try:
        with log.open("rb") as file:
            added = file.seek(0, os.SEEK_END) - start
            if not 0 <= added <= _PAGE_BYTES:
                return None
            file.seek(start)
            data = file.read(added)
    except FileNotFoundError:
        return None if start else LogPage([], 0, 0)
    page = _last_entries(data, start, transcript, growing)
    return page if page.start == start else None


def ends_back_to(
    text: str, log: Path, transcript: Transcript, is_wanted: Callable[[], bool], end: int
) -> list[int]:
    """Where each page ends, from `end` back to the first that has `text`. Empty if none has."""
    ends = []
    while end and is_wanted():
        ends.append(end)
        page = page_before(log, transcript, end, growing=False)
        if any(text.lower() in entry.text.lower() for entry in page.entries):
            return ends
        end = page.start
    return []


def _last_entries(data: bytes, start: int, transcript: Transcript, growing: bool) -> LogPage:
    if growing:  # its last line may be half written
        data = data[: data.rfind(b"\n") + 1]
    end = start + len(data)
    lines = data.removesuffix(b"\n").rsplit(b"\n", PAGE_LINES) if data else []
    if len(lines) > PAGE_LINES:
        start += len(lines.pop(0)) + 1
    fed = [transcript.feed(line) for line in lines]
    first = _first_that_fits(fed)
    start += sum(len(line) + 1 for line in lines[:first])
    return LogPage([entry for entries in fed[first:] for entry in entries], start, end)


def _first_that_fits(fed: list[list[Entry]]) -> int:
    """The last line always does, so that paging back moves on."""
    lines = chars = 0
    for index in reversed(range(len(fed))):
        lines += sum(entry.text.count("\n") + 1 for entry in fed[index])
        chars += sum(len(entry.text) for entry in fed[index])
        if (lines > PAGE_LINES or chars > _PAGE_CHARS) and index + 1 < len(fed):
            return index + 1
    return 0
