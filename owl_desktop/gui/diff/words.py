"""Which words of a line changed."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from owl_desktop.gui.diff.highlighting import qt_length

_WORD = re.compile(r"\w+|\s+|.")
_MOST_WORDS = 150  # comparing takes quadratic time
_LEAST_SHARED = 0.5  # of the shorter line; below it, marks would be noise

Stretch = tuple[int, int]  # start and length


@lru_cache(maxsize=1024)
def changed_words(old: str, new: str) -> tuple[list[Stretch], list[Stretch]]:
    """The stretches that differ, in each line. There are none for lines with little in common."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    if max(len(before), len(after)) > _MOST_WORDS:
        return [], []
    same = [
        match
        for match in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        # A lone space between two changes belongs to them.
        if match.size != 1 or not match.a or before[match.a] != " "
    ]
    shared = sum(len("".join(before[a : a + size]).strip()) for a, _, size in same)
    if not shared or shared < _LEAST_SHARED * min(len(old.strip()), len(new.strip())):
        return [], []
    return (
        _between(before, [(a, size) for a, _, size in same]),
        _between(after, [(b, size) for _, b, size in same]),
    )


def _between(words: list[str], same: list[Stretch]) -> list[Stretch]:
    starts = [0, *accumulate(map(qt_length, words))]
    stretches, end = [], 0
    for start, size in same:
        if start > end:
            stretches.append((starts[end], starts[start] - starts[end]))
        end = start + size
    return stretches
