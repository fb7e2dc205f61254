"""Markdown and plain lists, which covers todo.txt, TaskPaper and Obsidian too."""

import re
from collections.abc import Sequence

from owl_desktop.core.outline import Heading, Item, read_outline
from owl_desktop.core.task_formats import finished
from owl_desktop.core.task_formats.dialects import as_markdown
from owl_desktop.core.task_formats.tasks import FormerKeys, key_of, no_tasks, remark, task
from owl_desktop.core.task_list import Task, TaskList

_OTHER_BOX = re.compile(r"\[([^\w\s\]])\]\s+")  # such as [/] for work that has begun
_GIVEN_UP = "-~"
_NESTED_ITEM = re.compile(r"\s*([-*+]|\d{1,9}[.)])\s+(?:\[(.)\](?:\s|$))?")
_NAMES_NOTES = re.compile(
    r"\b(notes?|context|references?|files|legend|goals?|criteria|dependencies|risks)\b", re.I
)
_IS_OPEN_WORK = re.compile(r"to[- ]?dos?|tasks|backlog", re.I)
_NAMES_OPEN_WORK = re.compile(r"\b(to[- ]?dos?|tasks|checklist|backlog|next)\b", re.I)


def read_list(text: str, name: str) -> TaskList:
    markdown = as_markdown(text)
    items, prose = read_outline(markdown, name)
    if not items:
        raise no_tasks(name)
    return tasks_among(items, prose, name, former=FormerKeys(text) if markdown != text else None)


def tasks_among(
    items: Sequence[Item],
    prose: Sequence[Item],
    name: str,
    *,
    only_boxes: bool = False,
    former: FormerKeys | None = None,
) -> TaskList:
    with_boxes = {_part(item) for item in items if has_box(item)}
    tasks: list[Task] = []
    left_out = [(item, "reads as a title or a remark") for item in prose]
    for item in items:
        part = _part(item)
        is_apart = with_boxes and part and part not in with_boxes
        is_stray = only_boxes and not (part and _IS_OPEN_WORK.fullmatch(part.text))
        if item.is_ticked or finished.has_formal_mark(item.text):
            if any(step[2] == " " for step in _steps(item)):
                left_out.append((item, "is ticked, though a step of it is not"))
            continue
        if why := _why_finished(item):
            left_out.append((item, why))
        elif is_apart or (is_stray and not has_box(item)):
            left_out.append((item, "has no box, and reads as a note"))
        else:
            prompt = item.whole_text[box.end() :] if (box := _other_box(item)) else item.whole_text
            place, keys = f"{name}, line {item.line}", former.of(item.line) if former else ()
            tasks.append(task(prompt, prompt, key_of(item.words), place, keys))
    left_out.sort(key=lambda each: each[0].line)
    remarks = (remark(name, item.line, item.text, why) for item, why in left_out)
    return TaskList(tuple(tasks), tuple(remarks))


def _part(item: Item) -> Heading | None:
    """The heading that it is under. Beneath a heading, only a label such as “Notes:” counts."""
    is_headed = any(not each.is_label for each in item.headings)
    for each in reversed(item.headings):
        if not (is_headed and each.is_label) or _NAMES_NOTES.search(each.text):
            return each
    return None


def is_only_notes(text: str, name: str) -> bool:
    """Whether each bullet in the text is under a heading such as “Notes”."""
    parts = (_part(item) for item in read_outline(text, name)[0] if item.is_marked)
    return all(part and _NAMES_NOTES.search(part.text) for part in parts)


def has_box(item: Item) -> bool:
    """Its own, or one on a step below it."""
    return _has_own_box(item) or any(step[2] for step in _steps(item))


def _has_own_box(item: Item) -> bool:
    return item.has_box or bool(_other_box(item))


def _other_box(item: Item) -> re.Match[str] | None:
    return None if item.has_box else _OTHER_BOX.match(item.text)


def _steps(item: Item) -> list[re.Match[str]]:
    return [step for line in item.below if (step := _NESTED_ITEM.match(line))]


def _why_finished(item: Item) -> str:
    box = _other_box(item)
    if box and box[1] in _GIVEN_UP:
        return "is marked as given up"
    if finished.has_mark(item.text) or (not item.is_marked and item.text.startswith("x ")):
        return "is marked as finished"
    if item.below and not has_box(item) and finished.has_finished_status("\n".join(item.below)):
        return "has a finished status"
    if not _has_own_box(item) and _steps(item) and finished.names_finished_part(item.text):
        return "holds finished tasks"
    if heading := next((each for each in item.headings if _finishes(each, item)), None):
        return f"is under “{heading.text[:60]}”"
    if not _has_own_box(item) and _are_steps_finished(item):
        return "has only finished steps"
    return ""


def _finishes(heading: Heading, item: Item) -> bool:
    """A tick in a heading may be an ornament, so an empty box counts for more."""
    if finished.names_finished_part(heading.text):
        return True
    is_ornament = has_box(item) or _NAMES_OPEN_WORK.search(heading.text) or heading.text[:2] == "x "
    return not is_ornament and finished.has_mark(heading.text)


def _are_steps_finished(item: Item) -> bool:
    """A single step is taken for a start, and several for the whole of the task."""
    steps = _steps(item)
    indents = {step.start(1) for step in steps if step[2]}  # at others are a step's own notes
    counted = [step for step in steps if step.start(1) in indents or not indents]
    return len(counted) > 1 and all(
        step[2] in ("x", "X", "✓", "✔") or finished.has_formal_mark(step.string) for step in counted
    )
