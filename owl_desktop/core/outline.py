"""Finds the items in a list as people write one, in Markdown or as bare lines."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_UNFINISHED_JOBS
from owl_desktop.core.text import first_line

_TAB_WIDTH = 4
NESTING = 2  # one stray space, as before a right-aligned number, nests nothing
_LABEL_LEVEL = 7
_LONGEST_LABEL_WORDS = 4
_LONGEST_TITLE_WORDS = 8

_MARKER = re.compile(
    r"""(?: (?:[-*+–—]|\(?[0-9]{1,9}[.)]) (?:\s+|$)
          | (?:-|[0-9]{1,9}[.)]) (?=[^\W\d]|\[)
          | [•◦▪●○·‣] \s* )?
        (?P<box> \[\s?\](?!\() | ☐ | (?P<ticked> \[\s?[xX✓✔]\s?\](?!\() | [☑☒✓✔✅]\ufe0f? ) )?
        \s*""",
    re.VERBOSE,
)
_HEADING = re.compile(r"#{1,6}(?![0-9])")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_RULE = re.compile(r"[-=*_~][-=*_~ ]{2,}")
_FENCE = re.compile(r"(`{3,}|~{3,})[^`~]*")
_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n)(?:.+\n)*?---$", re.MULTILINE)
_BOLD = re.compile(r"\*\*[^*]+\*\*:?")
_STRUCK = re.compile(r"~~[^~]+~~")
_NAMES_A_LIST = re.compile(
    r"\b(to[- ]?dos?|tasks|backlog|jobs|list|checklist|tonight|chores|ideas|things)\b", re.I
)
BEGINS_AN_ORDER = re.compile(
    r"""\W*(add|allow|build|bump|change|check|clean|convert|create|delete|document|drop|find|fix
    |handle|implement|improve|investigate|list|make|migrate|move|port|refactor|remove|rename|replace
    |review|rewrite|run|show|sort|speed|split|support|test|translate|update|upgrade|use|write)\s""",
    re.I | re.VERBOSE,
)


class _Line(NamedTuple):
    number: int
    indent: int
    text: str  # without its indentation
    after_blank: bool = False
    is_code: bool = False


class Heading(NamedTuple):
    line: int
    level: int  # a label, such as “Backend:”, is below every heading, by its indentation
    text: str

    @property
    def is_label(self) -> bool:
        return self.level >= _LABEL_LEVEL


@dataclass
class Item:
    line: int
    text: str
    indent: int
    is_marked: bool  # by a bullet, a number or a box
    is_ticked: bool
    after_blank: bool
    below: list[str] = field(default_factory=list)
    has_box: bool = False
    headings: tuple[Heading, ...] = ()  # those that it is under, outermost first

    @property
    def whole_text(self) -> str:
        return "\n".join([self.text, textwrap.dedent("\n".join(self.below))]).strip()

    @property
    def words(self) -> str:
        """Without the marks of the lines below it, which an editor may restyle or tick."""
        return " ".join([self.text, *(_MARKER.sub("", line.strip(), 1) for line in self.below)])

    def take(self, line: _Line) -> None:
        self.below += [""] * line.after_blank + [(" " * line.indent + line.text).rstrip()]


def read_outline(text: str, name: str) -> tuple[list[Item], list[Item]]:
    """The top-level items, and the lines that were taken for titles or prose."""
    items, prose = _top_level(text, name)
    if any(item.is_marked for item in items):
        prose += [item for item in items if not item.is_marked]
        items = [item for item in items if item.is_marked]
    elif not prose:
        title_lines = _title_lines(items)
        prose, items = items[:title_lines], items[title_lines:]
    items = [item for item in items if first_line(item.whole_text)]
    return items, sorted(prose, key=lambda item: item.line)


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(_TAB_WIDTH))


def _lines(text: str, name: str) -> Iterator[_Line]:
    """Those that say something: no blanks, comments or front matter."""
    front_matter = _FRONT_MATTER.match(text)
    skipped = front_matter[0].count("\n") + 1 if front_matter else 0
    closer, opened_at, after_blank = "", 0, False
    for number, raw in enumerate(text.split("\n")[skipped:], skipped + 1):
        said = raw.strip()
        indent = indent_of(raw)
        if closer == "-->" or (not closer and said.startswith("<!--")):
            closer, opened_at = "" if "-->" in said else "-->", opened_at if closer else number
        elif closer:
            closer = "" if said.startswith(closer) else closer
            yield _Line(number, indent, said, is_code=True)
        elif said:
            if fence := _FENCE.fullmatch(said):
                closer, opened_at = fence[1], number
            yield _Line(number, indent, said, after_blank, is_code=bool(fence))
        after_blank = not said
    if closer:
        raise OwlError(f"{name}, line {opened_at}: what opens here is never closed with {closer}")


def _top_level(text: str, name: str) -> tuple[list[Item], list[Item]]:
    """The outermost lines with what belongs to each, and apart from them those that are labels."""
    items: list[Item] = []
    labels: list[Item] = []
    current: Item | None = None
    headings: tuple[Heading, ...] = ()
    for index, (line, following) in enumerate(pairwise(chain(_lines(text, name), [None]))):
        assert line  # only the last `following` is None
        if len(items) >= MAX_UNFINISHED_JOBS and line.indent < items[-1].indent + NESTING:
            most = f"{MAX_UNFINISHED_JOBS:,}"
            raise OwlError(f"{name}, line {line.number}: a list may have at most {most} items.")
        if line.is_code or (current and line.indent >= current.indent + NESTING):
            if current:
                current.take(line)
            continue
        item = _item(line)
        if _is_heading(line, item, following, is_first=not items):
            current = None
            if not _RULE.fullmatch(line.text):
                headings = _with(headings, _heading(line, following))
        elif following and not item.is_marked and _is_label(item.text, is_first=not index):
            labels.append(item)
            headings = _with(headings, Heading(line.number, _LABEL_LEVEL + line.indent, item.text))
            current = None
        elif current and current.is_marked and not item.is_marked and not line.after_blank:
            current.take(line)  # a wrapped line, as Markdown has it
        else:
            if not item.is_marked and item.text.endswith((":", "**")):  # too long for a label
                headings = _with(headings, Heading(line.number, _LABEL_LEVEL + line.indent, ""))
            item.headings = headings
            items.append(current := item)
    return items, labels


def _heading(line: _Line, following: _Line | None) -> Heading:
    text = line.text.lstrip("#")
    underlined = 1 if following and following.text.startswith("=") else 2
    return Heading(line.number, len(line.text) - len(text) or underlined, text.strip())


def _with(headings: tuple[Heading, ...], new: Heading) -> tuple[Heading, ...]:
    return (*(each for each in headings if each.level < new.level), new)


def _item(line: _Line) -> Item:
    marker = _MARKER.match(line.text)
    assert marker  # every part of it is optional
    text = line.text[marker.end() :]
    is_ticked = bool(marker["ticked"] or _STRUCK.fullmatch(text))
    item = Item(line.number, text, line.indent, bool(marker[0]), is_ticked, line.after_blank)
    item.has_box = bool(marker["box"])
    return item


def _is_heading(line: _Line, item: Item, following: _Line | None, is_first: bool) -> bool:
    if _HEADING.match(line.text) or _RULE.fullmatch(line.text):
        return True
    if item.is_marked or not following or following.after_blank:
        return False
    # Dashes under the last of some bare lines divide the list; they underline nothing.
    stands_alone = is_first or line.after_blank
    is_underlined = stands_alone and _UNDERLINE.fullmatch(following.text)
    return bool(is_underlined) and not BEGINS_AN_ORDER.match(line.text)


def _is_label(text: str, is_first: bool) -> bool:
    """Such as “Backend:” anywhere, or “Tasks for tonight” at the top."""
    if BEGINS_AN_ORDER.match(text):
        return False
    words = len(text.split())
    if is_first and (text.endswith(":") or (words <= 5 and _NAMES_A_LIST.search(text))):
        return True
    return words <= _LONGEST_LABEL_WORDS and (text.endswith(":") or bool(_BOLD.fullmatch(text)))


def _title_lines(items: list[Item]) -> int:
    """How many short lines the only gap in a bare list sets apart above a longer part."""
    gaps = [index for index, item in enumerate(items) if index and item.after_blank]
    if len(gaps) != 1 or gaps[0] > 2 or len(items) <= 2 * gaps[0]:
        return 0
    could_be_tasks = (
        item.below
        or BEGINS_AN_ORDER.match(item.text)
        or len(item.text.split()) > _LONGEST_TITLE_WORDS
        for item in items[: gaps[0]]
    )
    return 0 if any(could_be_tasks) else gaps[0]
