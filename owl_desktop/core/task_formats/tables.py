"""Tables with a task to a row: a tracker's CSV export, a spreadsheet, or a table in Markdown."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_IMPORT_BYTES
from owl_desktop.core.task_formats.fields import TITLES, Entry, is_known, open_tasks, plain_name
from owl_desktop.core.task_formats.lists import is_only_notes
from owl_desktop.core.task_formats.tasks import FormerKeys, no_tasks, remark
from owl_desktop.core.task_list import TaskList

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_LONGEST_COLUMN_NAME = 100
_MARKDOWN_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|total:? \d+(?: \w+)?", re.I)
_TICKS = frozenset({"true", "x", "✓", "✔", "✅", "☑", "[x]"})
_NO_TICKS = frozenset({"", "false", "☐", "⬜", "[ ]"})
_GH_LISTING = re.compile(r"(?:\d+\t(?:OPEN|CLOSED)\t.*(?:\n\s*|$))+")
_BULLET = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])\s", re.MULTILINE)


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return [plain_name(cell[:_LONGEST_COLUMN_NAME]) for cell in self.cells]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def is_named_as_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv"))


def read_table(text: str, name: str) -> TaskList | None:
    """None if the file is no table. Without the name of one, it needs two known columns."""
    csv.field_size_limit(MAX_IMPORT_BYTES)
    if tables := _markdown_tables(text, name):
        return _tasks(tables, text, name)
    if _GH_LISTING.fullmatch(text.strip()):  # what `gh issue list` prints into a pipe
        lines = enumerate(text.split("\n"), 1)
        issues = [_Row(number, line.split("\t")[:3]) for number, line in lines if line.strip()]
        return _tasks([(_Row(0, ["Number", "State", "Title"]), issues)], text, name)
    headers = {each: _header(text, each) for each in _SEPARATORS}
    separator = max(_SEPARATORS, key=lambda each: _weight(headers[each]))
    header = headers[separator]
    if not is_named_as_table(name):
        above = "\n".join(text.split("\n", header.line)[: header.line]) if header else ""
        if _weight(header)[0] < 2 or _BULLET.search(above) or _has_markdown_table(text):
            return None
    if header is None:
        return _without_header(text, name)
    rows = (row for row in _rows(text, separator, name) if row.line > header.line)
    if len(header.cells) == 1:  # so a separator is part of the task
        rows = (_Row(row.line, [", ".join(row.cells)]) for row in rows)
    return _tasks([(header, rows)], text, name)


def _rows(text: str, separator: str, name: str) -> Iterator[_Row]:
    """Those that are not empty."""
    # A space after a closing quote is harmless, and the strict reader would refuse it.
    text = re.sub(rf'" +(?=[{re.escape(separator)}]"|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield _Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error:
        message = "a quote in this row is not closed, or text follows it. Export the file again."
        raise OwlError(f"{name}, line {line}: {message}") from None


def _header(text: str, separator: str) -> _Row | None:
    """The first row that names the task's column, unless it is a title above a fuller one."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    best, line, widest = None, 1, 0
    for cells in islice(reader, _HEADER_WITHIN_ROWS):
        row, line = _Row(line, [cell.strip() for cell in cells]), reader.line_num + 1
        is_among_rows = _weight(row)[0] < 2 and 2 < row.filled <= widest  # a label “feature”, say
        widest = max(widest, row.filled)
        if set(row.names) & set(TITLES) and _weight(row) > _weight(best) and not is_among_rows:
            best = row
            if _weight(row)[0] > 1 or row.filled > 2:
                break
    return best


def _weight(header: _Row | None) -> tuple[int, int]:
    return (sum(map(is_known, header.names)), header.filled) if header else (0, 0)


def _without_header(text: str, name: str) -> TaskList:
    """A single column needs none."""
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(text), delimiter=separator)
        widths = [sum(bool(cell.strip()) for cell in row) for row in rows if any(row)]
        if sum(width > 1 for width in widths) * 2 > len(widths):
            raise OwlError(
                f"{name} has several columns, and no header says which holds the task, so nothing "
                "was added. Name that column “Title”."
            )
    rows_of_one = [
        _Row(row.line, [", ".join(filter(None, row.cells))]) for row in _rows(text, ",", name)
    ]
    if not rows_of_one:
        raise no_tasks(name)
    return _tasks([(_Row(0, ["Title"]), rows_of_one)], text, name)


def _has_markdown_table(text: str) -> bool:
    rules = (line for line in text.split("\n") if "|" in line)
    return any(_MARKDOWN_RULE.fullmatch(line.strip()) for line in rules)


def _markdown_tables(text: str, name: str) -> list[tuple[_Row, Iterable[_Row]]]:
    """Beside a list that is more than notes, a table is taken for part of the prose."""
    if not _has_markdown_table(text) or (_BULLET.search(text) and not is_only_notes(text, name)):
        return []
    tables: list[tuple[_Row, Iterable[_Row]]] = []
    rows: list[_Row] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if "|" not in line:
            rows = []
        elif not _MARKDOWN_RULE.fullmatch(line):
            cells = re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))
            rows.append(_Row(number, [cell.strip().replace("\\|", "|") for cell in cells]))
        elif rows and set(rows[-1].names) & set(TITLES):
            header, rows = rows[-1], []
            tables.append((header, rows))
    return tables


def _tasks(tables: list[tuple[_Row, Iterable[_Row]]], text: str, name: str) -> TaskList:
    former = FormerKeys(text)
    entries: list[Entry] = []
    left_out: list[str] = []
    for header, each_row in tables:
        rows = [r for r in each_row if r.cells != header.cells and not _is_comment(r, header)]
        names = _with_ticks_named(header, rows)
        title = next(each for each in TITLES if each in names)
        if names.count(title) > 1:
            place, column = f"{name}, line {header.line}", header.cells[names.index(title)]
            raise OwlError(f"{place}: two columns are named “{column}”. Rename one of them.")
        found = []
        for row in rows:
            entry, said = _entry(names, row, name, former), " ".join(filter(None, row.cells))
            if not entry.values.get(title):
                left_out.append(remark(name, row.line, said, f"has no {title}"))
            elif _TOTAL.fullmatch(entry.title):
                left_out.append(remark(name, row.line, said, "reads as a total"))
            else:
                found.append(entry)
        entries += _nested(found) if {"type", "indent"} <= set(names) else found
    return TaskList(open_tasks(entries), tuple(left_out))


def _with_ticks_named(header: _Row, rows: list[_Row]) -> list[str]:
    """A column of checkboxes often has no name, or only a tick."""
    names = header.names
    for index in (index for index, name in enumerate(names) if name in ("", "x")):
        cells = {row.cells[index].casefold().rstrip("\ufe0f") for row in rows if row.cells[index:]}
        if cells & _TICKS and cells <= _TICKS | _NO_TICKS:
            names[index] = "done"
            break
    return names


def _is_comment(row: _Row, header: _Row) -> bool:
    """Or the end of a fence that the table was pasted in."""
    return len(row.cells) == 1 < len(header.cells) and row.cells[0].startswith(("#", "```"))


def _entry(names: list[str], row: _Row, name: str, former: FormerKeys) -> Entry:
    entry = Entry(f"{name}, line {row.line}", former_keys=former.of(row.line))
    if any(row.cells[len(names) :]):
        raise OwlError(
            f"{entry.place}: this row has {len(row.cells)} cells and the header has {len(names)}, "
            "so nothing was added. Put quotes around any text that holds the separator."
        )
    for column, cell in zip(names, row.cells + [""] * len(names), strict=False):
        # Exports put an apostrophe before what a spreadsheet would take for a formula.
        entry.add(column, re.sub(r"^'(?=[-+=@>])", "", cell))
    return entry


def _nested(rows: list[Entry]) -> Iterator[Entry]:
    """Todoist gives sections, comments and subtasks a row each."""
    section, parent = "", None
    for row in rows:
        kind, indent = row.values["type"].casefold(), row.values["indent"]
        if kind == "section":
            section, parent = row.title, None
        elif kind == "note" and parent:
            parent.add("notes", row.title)
        elif kind == "task" and parent and indent not in ("", "1"):
            if not row.is_finished:
                parent.add(
                    "subtasks", "- " + row.prompt.replace("\n\n", "\n").replace("\n", "\n  ")
                )
        elif kind == "task":
            row.add("section", section)
            yield (parent := row)
