"""Reads unified hunks: what a change amounts to, and where it moves a line."""

import hashlib
import re
from collections.abc import Iterator

from owl_desktop.core.work import FileDiff

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_MODE = re.compile(r"^(?:new|deleted)(?: file)? mode .*", re.MULTILINE)
_BLOBS = re.compile(r"^index \w+\.\.\w+", re.MULTILINE)

CUT = "\\ The rest is too large to show here; git diff has all of it.\n"
UNCHANGED = "unchanged"  # the digest of a file that the Job leaves as it is


def digest_of(diff: FileDiff) -> str:
    """Identifies a change to a file, and stays the same when it is rebased without a conflict.

    It covers the changed lines and their direct neighbours, which the base cannot change without
    a conflict. Line numbers and the rest of the context move with the base.
    """
    lines = [line for line in diff.patch.split("\n") if not line.startswith("@@")]
    changed = {index for index, line in enumerate(lines) if line.startswith(("+", "-"))}
    near = [line for at, line in enumerate(lines) if not changed.isdisjoint((at - 1, at, at + 1))]
    is_hidden = diff.change.binary or diff.patch.endswith(CUT)
    blobs = _BLOBS.findall(diff.header) if is_hidden else []
    parts = [diff.change.status, diff.change.old_path or "", *_MODE.findall(diff.header), *blobs]
    return hashlib.sha256("\n".join([*parts, *near]).encode()).hexdigest()[:32]


def count_lines(patch: str) -> tuple[int, int]:
    """Those added, and those removed."""
    return patch.count("\n+"), patch.count("\n-")


def follow(first: int, last: int, patch: str) -> tuple[int, int, bool]:
    """Where a range lies after a patch that has no context, and whether the patch changed it."""
    new_first, new_last, is_changed = first, last, False
    for old, old_end, new, new_end in _hunks(patch):
        is_changed |= old <= last and old_end > first
        if old_end <= first:
            new_first = first + new_end - old_end
        elif old <= first:
            new_first = new
        if old_end <= last:
            new_last = last + new_end - old_end
        elif old <= last:
            new_last = new_end - 1
    new_last = max(new_last, 1)  # a range that was removed lies on the line before it
    return min(new_first, new_last), new_last, is_changed


def _hunks(patch: str) -> Iterator[tuple[int, int, int, int]]:
    """The first line and the line after the last, on the old side and on the new."""
    for found in _HUNK.finditer(patch):
        old, removed, new, added = map(int, found.groups("1"))
        # Git numbers an empty side by the line before it.
        old, new = old + (not removed), new + (not added)
        yield old, old + removed, new, new + added
