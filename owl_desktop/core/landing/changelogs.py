"""Lets the lines that several Jobs add to a changelog all survive."""

import re
from itertools import takewhile

_CHANGELOG = re.compile(
    r"(^|/)(change[-_]?log|changes|history|news|release[-_]?notes|releases|whatsnew)"
    r"(\.(md|markdown|rst|txt|adoc))?$",
    re.IGNORECASE,
)
_HEADING = re.compile(r"#|={2,} ")


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.search(path))


def both_additions(ours: list[str], theirs: list[str]) -> list[str]:
    """Joins what two sides add at one place. A heading that both begin with is kept once."""
    remaining = iter(ours)
    if all(line in remaining for line in theirs):
        return ours
    start = _shared(ours, theirs)
    # Two entries may begin alike, so only headings and whole paragraphs are shared.
    while start and not _ends_a_part(ours[start - 1]):
        start -= 1
    blank = takewhile(lambda line: not line.strip(), reversed(ours[start:]))
    end = _shared(list(blank), theirs[start:][::-1])
    is_paragraph = end and not theirs[start].lstrip().startswith(("-", "*", "+"))
    return [*ours[: len(ours) - (0 if is_paragraph else end)], *theirs[start:]]


def _shared(one: list[str], other: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _ends_a_part(line: str) -> bool:
    return not line.strip("=-~^ \t\r\n") or bool(_HEADING.match(line))
