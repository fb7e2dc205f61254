"""Files in which a heading is the task: Org files, and plans with “## Task 1: …”."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from owl_desktop.core.outline import BEGINS_AN_ORDER, read_outline
from owl_desktop.core.task_formats import finished
from owl_desktop.core.task_formats.lists import tasks_among
from owl_desktop.core.task_formats.tasks import FormerKeys, check_count, key_of, remark, task
from owl_desktop.core.task_list import Task, TaskList

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")
_NUMBERED_TASK = re.compile(
    r"\W*(?:(?:task|(?:user )?story) [\w.-]*\d|US-\d+)\W*[:.–—-]\W* \S", re.I
)
_BOXED_TASK = re.compile(r"\[([ xX])\] +(?=\S)")
_BOX = re.compile(r"^[ \t]*[-*+] \[(.)\] ", re.MULTILINE)
_BOXES_ARE_PARTS = re.compile(
    r"^[ \t]*[-*+] \[.\] \W*step \d|^[#* ]*acceptance criteria", re.I | re.M
)
_NAMES_A_GROUP = re.compile(r"\W*(?:phase|milestone|sprint|epic|stage|week|v?\d+\.\d)", re.I)
_BULLET = re.compile(r"^[ \t]*(?:[-*+•]|\d+[.)]|\[.?\])\s", re.MULTILINE)

_HEADLINE = re.compile(r"(\*+) +(.*)")
_ONLY_IN_ORG = re.compile(r"^(?:\*{2,} (?:TODO|DONE) |#\+(?i:title|todo|startup):)", re.MULTILINE)
_KEYWORDS = re.compile(r"^#\+(?:SEQ_|TYP_)?TODO:(.*)", re.I | re.MULTILINE)
_OPEN = ("TODO", "NEXT", "STARTED", "DOING", "IN-PROGRESS", "WAITING", "WAIT", "HOLD", "SOMEDAY")
_CLOSED = ("DONE", "CANCELLED", "CANCELED", "KILL", "FIXED", "WONTFIX", "COMMENT")
_ORNAMENTS = re.compile(r"^\[#\w\] +| :[\w@#%:]+:$| \[\d*(?:/\d*|%)\]")
_BOOKKEEPING = re.compile(
    r"\s*(?::[\w-]+:(?:\s|$)|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):|- State \")"
)
_LIST_ITEM = re.compile(r"\s*(?:[-+]|\d+[.)]) ")


class _Section(NamedTuple):
    start: int  # the index of its heading among the lines
    end: int  # after its subsections
    level: int
    title: str


def read_plan(text: str, name: str) -> TaskList | None:
    """None unless headings are the tasks, and any boxes under them are only their parts."""
    lines = text.split("\n")
    found: list[tuple[_Section, str]] = []
    closed_until = 0
    sections = _sections(lines, _markdown_headings(lines))
    described = _described_tasks(sections, lines)
    for section in sections:
        if finished.names_finished_part(section.title):
            closed_until = max(closed_until, section.end)
        is_task = _NUMBERED_TASK.match(section.title) or _BOXED_TASK.match(section.title)
        if (is_task or section in described) and not (found and section.start < found[-1][0].end):
            body = "\n".join(lines[section.start + 1 : section.end]).strip().removesuffix("---")
            if (
                _BOX.search(body)
                and not _BOXES_ARE_PARTS.search(body)
                and not _BOXED_TASK.match(section.title)
            ):
                continue
            is_open = section.start >= closed_until and not _is_finished(section.title, body)
            title = _BOXED_TASK.sub("", section.title, 1)
            found.append((section, f"{title}\n\n{body}".strip() if is_open else ""))
    return _with_the_rest(found, lines, text, name) if found else None


def _described_tasks(sections: list[_Section], lines: list[str]) -> set[_Section]:
    """The innermost headings, if most have a status, or are orders with only prose below."""
    leaves = [
        each
        for each, following in pairwise([*sections, None])
        if each and not (following and following.start < each.end)
        if not (_NAMES_A_GROUP.match(each.title) or finished.names_finished_part(each.title))
    ]
    bodies = {each: "\n".join(lines[each.start + 1 : each.end]) for each in leaves}
    with_status = {each for each in leaves if finished.STATUS_LINE.search(bodies[each])}
    if len(with_status) > max(1, len(leaves) // 2):
        return with_status
    orders = [each for each in leaves if BEGINS_AN_ORDER.match(each.title.lstrip("0123456789"))]
    is_prose = not any(_BULLET.match(line) for line in lines)
    return set(leaves) if is_prose and len(orders) > max(1, len(leaves) // 2) else set()


def _is_finished(title: str, body: str) -> bool:
    if box := _BOXED_TASK.match(title):
        return box[1] != " "
    boxes = _BOX.findall(body)
    is_ticked = bool(boxes) and all(each in "xX" for each in boxes)
    return is_ticked or finished.has_mark(title) or finished.has_finished_status(body)


def _markdown_headings(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """Plans quote Markdown that has fences of its own, so a fence with a language nests."""
    fences: list[str] = []
    for index, line in enumerate(lines):
        if fence := _FENCE.fullmatch(line):
            if fences and not fence[1].startswith(fences[-1]):
                continue
            if fences and not fence[2].strip():
                fences.pop()
            else:
                fences.append(fence[1])
        elif not fences and (heading := _HEADING.match(line)):
            yield index, len(heading[1]), heading[2].strip()


def _sections(lines: list[str], headings: Iterator[tuple[int, int, str]]) -> list[_Section]:
    sections = [_Section(index, len(lines), level, title) for index, level, title in headings]
    unended: list[int] = []
    for number, section in enumerate(sections):
        while unended and sections[unended[-1]].level >= section.level:
            ended = unended.pop()
            sections[ended] = sections[ended]._replace(end=section.start)
        unended.append(number)
    return sections


def read_org(text: str, name: str) -> TaskList | None:
    """None for another format, and for an Org file that is only a list."""
    if not (name.lower().endswith(".org") or _ONLY_IN_ORG.search(text)):
        return None
    lines = ["" if _BOOKKEEPING.match(line) else line for line in text.split("\n")]
    matches = ((index, _HEADLINE.match(line)) for index, line in enumerate(lines))
    sections = _sections(lines, ((n, len(m[1]), m[2].strip()) for n, m in matches if m))
    if not sections:
        return None
    states = _org_states(text)
    has_states = any(_state(each, states) is not None for each in sections)
    are_leaves_tasks = not has_states and not _BOX.search(text)
    whole = lines.copy()  # a heading whose tasks are all finished is no task itself
    for section in sections:
        if lines[section.start] and _is_closed(section, states):
            _blank(lines, section)
    found: list[tuple[_Section, str]] = []
    left_out = []
    for section in sections:
        if not lines[section.start] or (found and section.start < found[-1][0].end):
            continue
        has_state = _state(section, states) is not None
        body = lines[section.start + 1 : section.end]
        is_leaf = not any(
            _HEADLINE.match(line) or _LIST_ITEM.match(line)
            for line in whole[section.start + 1 : section.end]
        )
        if has_state or (is_leaf and are_leaves_tasks):
            title = section.title.partition(" ")[2] if has_state else section.title
            prompt = "\n".join([_ORNAMENTS.sub("", title.strip()).strip(), *body])
            found.append((section, re.sub(r"\n{3,}", "\n\n", prompt).strip()))
        elif is_leaf:
            left_out.append(remark(name, section.start + 1, section.title, "has no TODO"))
            _blank(lines, section)
    listed = _with_the_rest(found, [*map(_as_markdown, lines)], text, name, only_boxes=has_states)
    return TaskList(listed.tasks, (*left_out, *listed.left_out))


def _blank(lines: list[str], section: _Section) -> None:
    lines[section.start : section.end] = [""] * (section.end - section.start)


def _as_markdown(line: str) -> str:
    """In Org, [-] is a task with some of its steps done."""
    headline = _HEADLINE.match(line)
    return f"# {headline[2]}" if headline else line.replace("[-]", "[ ]", 1)


def _org_states(text: str) -> dict[str, bool]:
    """Whether each keyword means finished. A file may declare its own."""
    states = dict.fromkeys(_OPEN, False) | dict.fromkeys(_CLOSED, True)
    for declared in _KEYWORDS.findall(text):
        words = re.sub(r"\(\S*\)", "", declared).split()
        first_closed = words.index("|") if "|" in words else len(words) - 1
        states |= {word: index >= first_closed for index, word in enumerate(words)}
    return states


def _state(section: _Section, states: dict[str, bool]) -> bool | None:
    keyword, _, title = section.title.partition(" ")
    return states.get(keyword) if title else None


def _is_closed(section: _Section, states: dict[str, bool]) -> bool:
    if ":ARCHIVE:" in section.title:
        return True
    state = _state(section, states)
    return finished.names_finished_part(section.title) if state is None else state


def _with_the_rest(
    found: list[tuple[_Section, str]],
    lines: list[str],
    text: str,
    name: str,
    *,
    only_boxes: bool = True,
) -> TaskList:
    """The sections that have a prompt, and among them in order what is listed outside them."""
    check_count(len(found), name)
    former, rest = FormerKeys(text), list(lines)
    by_line: dict[int, Task] = {}
    for section, prompt in found:
        first = section.start + 1
        rest[section.start : section.end] = ["#", *[""] * (section.end - first)]
        if prompt:
            keys = former.of(first) or former.of(*range(first, section.end + 1))
            key = key_of(_BOX.sub("", prompt))
            by_line[first] = task(prompt, prompt, key, f"{name}, line {first}", keys)
    items, prose = read_outline("\n".join(rest), name)
    marked = [item for item in items if item.is_marked]
    prose += [item for item in items if not item.is_marked]
    listed = tasks_among(marked, prose, name, only_boxes=only_boxes)
    lines_by_key = {key_of(item.words): item.line for item in reversed(marked)}
    for each in listed.tasks:
        line = lines_by_key[each.key]
        by_line[line] = task(each.title, each.prompt, each.key, each.place, former.of(line))
    return TaskList(tuple(by_line[line] for line in sorted(by_line)), listed.left_out)
