"""Finds the sentence that can stand for a Markdown text in a row or a notification."""

import re
from collections.abc import Iterator

from owl_desktop.core.text import first_line, printable

_READ_CHARS = 8000
_FENCED = re.compile(r"^ *(`{3,}|~{3,}).*?(?:^ *\1[`~]* *$|\Z)|<!--.*?-->", re.M | re.S)
_HEADING = re.compile(r"#{1,6}(?: +|$)")
_RULE = re.compile(r"[-=*_ ]{3,}|\|.*")  # or a table's row
_MARKER = re.compile(r"(?:> ?)*(?:(?:[-*+]|\d{1,3}[.)]) +(?:\[[ xX]\] +)?)?")
_LABEL = re.compile(r"\*\*[^*]{1,40}(?<![.?!])\*\*:?|\w+(?: \w+)?:")
_INLINE = re.compile(r"(`+[^`]+`+)|\*\*(\S.*?)\*\*|!?\[([^\[\]]*)\]\([^()\s]*\)")
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.?!…][\"”’)]?(?= [^a-z]|$)|[。？！]")
_WRAPPED_CHARS = 60  # a shorter line was ended on purpose


def first_sentence(text: str, limit: int = 200) -> str:
    """The first sentence that is no heading, label or code, as plain text.

    The sentences that end on its line come with it if they fit. Other text gives its first line.
    """
    whole = printable(text.lstrip()[:_READ_CHARS])
    lines = [line.strip() for line in _FENCED.sub("", whole).splitlines()]
    start = next((at for at in range(len(lines)) if _is_prose(lines, at)), None)
    if start is None:
        return first_line("\n".join(map(_plain, lines)), limit) or first_line(whole, limit)
    first, *rest = map(_plain, _sentence_lines(lines, start))
    joined = " ".join([first, *rest])
    end = _END.search(joined) if rest or len(first) > limit else None
    return first_line(joined[: end.end()] if end else joined, limit)


def _is_prose(lines: list[str], at: int) -> bool:
    line, below = lines[at], "".join(lines[at + 1 : at + 2])
    if _HEADING.match(line) or re.fullmatch("={3,}|-{3,}", below):
        return _plain(line).endswith("?")
    return bool(_plain(line)) and not (_RULE.fullmatch(line) or _LABEL.fullmatch(line))


def _sentence_lines(lines: list[str], start: int) -> Iterator[str]:
    """The line at `start`, and those that it was wrapped onto."""
    yield (line := lines[start])
    for following in lines[start + 1 :]:
        is_wrapped = len(line) >= _WRAPPED_CHARS and not line.endswith((".", "?", "!", ":"))
        starts_a_block = _HEADING.match(following) or _MARKER.sub("", following, 1) != following
        if not (following and is_wrapped) or starts_a_block or _RULE.fullmatch(following):
            return
        yield (line := following)


def _plain(line: str) -> str:
    heading = _HEADING.match(line)
    words = _MARKER.sub("", line[heading.end() :] if heading else line, 1)
    return _INLINE.sub(lambda found: found[1] or found[2] or found[3] or "", words)
