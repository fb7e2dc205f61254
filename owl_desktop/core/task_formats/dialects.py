"""Respells as Markdown the lists of word processors, wikis, note apps and plain text.

Each line keeps its number, and what is indented below an item stays as it was written.
"""

import re

from owl_desktop.core.outline import NESTING, indent_of
from owl_desktop.core.task_formats import finished

_FENCE = re.compile(r"\s*(?:```|~~~)[^`~]*")
_ITEM = re.compile(r"\s*(?:[-*+•◦]\s|\d{1,9}[.)]\s|\[.?\]\s|[☐☑☒✓✔✅])")
_QUOTE = re.compile(r"(?:> ?)+")
_START = r"^(\s*(?:(?:[-*+]|\d{1,9}[.)])\s+)?)"
_BARE = r"^(\s*)"
_MARKS = tuple(
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (rf"{_BARE}[\uf0b7\uf0a7\uf0d8➢➤►▸■⁃]\s*", r"\1- "),  # the first three are Word's
        (r"^o\t", "  - "),  # Word's second level
        (rf"{_START}\\\[([ xX]?)\\\]", r"\1[\2]"),
        (rf"{_START}(?:\( ?\)|\[[oO_]\](?!\()|[⬜🔲□◻▢❏❑]\ufe0f?)\s+", r"\1[ ] "),
        (rf"{_BARE}(\[(?:[^\w\s\]]|[vV])\]\s|\([xX]\)\s|[✘✗]\s)", r"\1- \2"),
    )
)
_WIKI_HEADING = re.compile(r"(={1,6}) ([^=]+)=*|h([1-6])\. (.+)")
_FOLD = re.compile(r"(?:<details[^>]*>)?<summary>(.*)</summary>|\[!\w+\][-+]?(.*)|</details>")
_TAG = re.compile(r"</?\w+>")
_RULED = " \t=-*_[]"
_OPEN_PART = re.compile(
    r"to[- ]?dos?|doing|in progress|backlog|now|next|later|someday|open|blocked|waiting", re.I
)
_LONGEST_LABEL_WORDS = 4
_SHORTEST_WRAPPED = 50


def as_markdown(text: str) -> str:
    lines = _unquoted(text.split("\n"))
    is_asciidoc = lines[0].startswith("= ") or any(line.startswith("== ") for line in lines)
    is_code = is_in_finished_part = False
    item_indent: int | None = None
    for index, line in enumerate(lines):
        is_code ^= bool(_FENCE.fullmatch(line))
        if is_code or not line.strip() or _is_below(line, item_indent):
            continue
        for pattern, spelling in _MARKS:
            line = pattern.sub(spelling, line)
        if is_asciidoc:
            line = line.replace("* [*] ", "* [x] ", 1)
        if not (line[0].isspace() or line[0] == "#" or _ITEM.match(line)):
            following = lines[index + 1] if index + 1 < len(lines) else ""
            line = _heading(line) or _label(line, following, is_in_finished_part) or line
            if line.endswith(":"):
                is_in_finished_part = finished.names_finished_part(line)
        if not _is_below(line, item_indent):
            item_indent = indent_of(line) if _ITEM.match(line) else None
        lines[index] = line
    return "\n".join(lines) if any(map(_ITEM.match, lines)) else _unwrapped(lines)


def _is_below(line: str, item_indent: int | None) -> bool:
    return item_indent is not None and indent_of(line) >= item_indent + NESTING


def _unquoted(lines: list[str]) -> list[str]:
    """Only if the whole list is quoted, as in a mail or a callout."""
    if any(map(_ITEM.match, lines)):
        return lines
    bare = [line[quote.end() :] if (quote := _QUOTE.match(line)) else line for line in lines]
    return bare if any(map(_ITEM.match, bare)) else lines


def _heading(line: str) -> str:
    if wiki := _WIKI_HEADING.fullmatch(line.rstrip()):
        return f"{'#' * int(wiki[3] or len(wiki[1]))} {wiki[2] or wiki[4]}"
    if fold := _FOLD.fullmatch(line.rstrip()):
        return f"###### {_TAG.sub('', fold[1] or fold[2] or '')}"
    return ""


def _label(line: str, following: str, is_in_finished_part: bool) -> str:
    """Such as “DONE” or “--- Later ---”. Any short line above bullets ends a finished part."""
    words = line.strip(_RULED)
    is_underlined = following.startswith(("===", "---"))
    if is_underlined or words.endswith(":") or not 0 < len(words.split()) <= _LONGEST_LABEL_WORDS:
        return ""
    is_above_items = bool(_ITEM.match(following)) and not following[0].isspace()
    if finished.names_finished_part(words):  # among bare lines, “Archive items” is a task
        return f"{words}:" if is_above_items or " " not in words or words.isupper() else ""
    ends_part = is_in_finished_part and (is_above_items or words.isupper())
    return f"{words}:" if ends_part or _OPEN_PART.fullmatch(words) else ""


def _unwrapped(lines: list[str]) -> str:
    """A paragraph that an editor wrapped is one task, so its later lines are indented."""
    blocks = [block.split("\n") for block in "\n".join(lines).split("\n\n")]
    for block in blocks:
        said = [line for line in block if line]
        is_wrapped = (
            len(said) > 1
            and said[0][0].isupper()
            and said[1][0].islower()
            and said[-1].endswith(".")
            and all(len(line) >= _SHORTEST_WRAPPED for line in said[:-1])
        )
        if is_wrapped:
            after = block.index(said[0]) + 1
            block[after:] = [line and f"  {line}" for line in block[after:]]
    return "\n\n".join(map("\n".join, blocks))
