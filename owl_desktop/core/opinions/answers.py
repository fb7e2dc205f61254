"""Checks a reviewer's answer, which may be anything at all."""

import posixpath
from collections.abc import Callable, Collection, Mapping

from msgspec.structs import replace

from owl_desktop.core.inspections.forms import Answer, Form
from owl_desktop.core.limits import MAX_POINT_CHARS, MAX_POINTS
from owl_desktop.core.opinions.records import Critique, Point, Severity
from owl_desktop.core.review.records import Side
from owl_desktop.core.text import printable

FORM = Form(
    "finding",
    {
        "severity": {"type": "string", "enum": [each.value for each in Severity]},
        "path": {"type": "string", "description": "From the top of the repository"},
        "line": {"type": "integer", "description": "In the file as it is now, counted from 1"},
        "text": {"type": "string", "description": "What is wrong, in plain text"},
    },
)
_SEVERITIES = {each.value: each for each in Severity}
_LONGEST_NUMBER_CHARS = 9

# Gives the number of lines of each of the paths that has any: in the commit, or before the work.
LineCounter = Callable[[Collection[str]], Mapping[str, int]]


def critique_of(
    answer: Answer,
    commit: str,
    count_lines: LineCounter,
    count_old_lines: LineCounter,
    top: str = "",
    folder: str = "",
) -> Critique | None:
    """None if nothing in it counts. The reviewer began in `folder`, of a checkout at `top`."""
    shaped = [point for item in answer.items if (point := _shaped(item, commit))]
    spellings = {each.path: _meanings(each.path, top, folder) for each in shaped}
    paths = {path for meanings in spellings.values() for path in meanings}
    present = count_lines(paths)
    removed = count_old_lines(paths - present.keys())
    lengths = {**present, **removed}
    valid = []
    for point in shaped:
        path = next((each for each in spellings[point.path] if each in lengths), None)
        if path is not None and point.line <= lengths[path]:
            valid.append(replace(point, path=path, side=Side.OLD if path in removed else Side.NEW))
    is_whole = answer.is_whole and len(valid) == len(answer.items)
    if not (valid or is_whole):
        return None
    distinct = sorted(dict.fromkeys(valid), key=lambda each: not each.objects)
    kept = tuple(distinct[:MAX_POINTS])
    left_out = len(answer.items) - len(valid) + len(distinct) - len(kept)
    return Critique(points=kept, left_out=left_out, is_whole=is_whole)


def _shaped(item: object, commit: str) -> Point | None:
    if not isinstance(item, dict):
        return None
    severity, path, text = (item.get(name) for name in ("severity", "path", "text"))
    if not (isinstance(severity, str) and isinstance(path, str) and isinstance(text, str)):
        return None
    known, line = _SEVERITIES.get(severity.strip().casefold()), _number(item.get("line"))
    text = printable(text[: 2 * MAX_POINT_CHARS]).strip()
    if not (known and text and line >= 1):
        return None
    text = text if len(text) <= MAX_POINT_CHARS else text[: MAX_POINT_CHARS - 1] + "…"
    return Point(severity=known, path=path, line=line, text=text, commit=commit)


def _number(value: object) -> int:
    """Also one in quotes, as `jq --arg` writes it. Anything else is 0."""
    if isinstance(value, str) and value.isdecimal() and len(value) <= _LONGEST_NUMBER_CHARS:
        return int(value)
    return value if type(value) is int else 0


def _meanings(path: str, top: str, folder: str) -> tuple[str, str]:
    """Models also give a path in full, or from the folder that they are in."""
    path = path.removeprefix(f"{top}/") if top else path
    return posixpath.normpath(path), posixpath.normpath(posixpath.join(folder, path))
