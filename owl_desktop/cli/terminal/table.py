"""Tables and paragraphs that fit the terminal.

rich takes longer to import than the whole of `owl status` may take, and seconds to lay out a long
queue.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from owl_desktop.cli.terminal.fitting import shorten, width_of, wrap
from owl_desktop.cli.terminal.hints import Hint, remedy_hint
from owl_desktop.cli.terminal.output import Part, Styled, dim, laid_out, say_lines, terminal_width
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import printable

_GAP = "  "
_NARROWEST_ELASTIC = 16


class Column(NamedTuple):
    title: str = ""
    right: bool = False
    elastic: bool = False  # cut short when the terminal is narrow
    wrap: bool = False  # folded onto more lines when the terminal is narrow


class Note:
    """A row that starts under the first column that can give way, and runs to the edge."""

    def __init__(self, text: Part | Hint) -> None:
        self.text = text


class Item(NamedTuple):
    """A mark and its text. In a table, it starts where a Note does."""

    mark: Styled
    text: str
    one_line: bool = False  # cut short, not folded


Row = Sequence[Part] | Note | Item


def print_table(columns: Sequence[Column | str], rows: Iterable[Row], indent: int = 0) -> None:
    """With a header, if any column has a title. A column that is empty throughout is left out."""
    say_lines(_table(columns, list(rows), indent))


def _table(columns: Sequence[Column | str], rows: list[Row], indent: int) -> Iterator[list[Part]]:
    specs = [Column(each) if isinstance(each, str) else each for each in columns]
    body = [
        [_on_one_line(cell) for cell in row] for row in rows if not isinstance(row, Note | Item)
    ]
    used = [index for index in range(len(specs)) if any(row[index].text for row in body)]
    if not used:
        return
    specs, body = [specs[i] for i in used], [[row[i] for i in used] for row in body]
    header = [dim(column.title) for column in specs]
    widths = _widths(specs, [header, *body], indent)
    if any(column.title for column in specs):
        yield from _lay_out(header, specs, widths, indent)
    before_notes = next((i for i, each in enumerate(specs) if each.elastic or each.wrap), 0)
    note_indent = indent + sum(width + len(_GAP) for width in widths[:before_notes])
    cells = iter(body)
    for row in rows:
        if isinstance(row, Item):
            yield from _item(row, note_indent)
        elif not isinstance(row, Note):
            yield from _lay_out(next(cells), specs, widths, indent)
        elif isinstance(row.text, Hint):
            yield from laid_out(row.text, terminal_width(), note_indent)
        else:
            yield from _table([Column(wrap=True)], [[row.text]], note_indent)


def print_items(items: Iterable[Item], indent: int = 0) -> None:
    say_lines(line for item in items for line in _item(item, indent))


def _item(item: Item, indent: int) -> Iterator[list[Part]]:
    text, width = _on_one_line(item.text).text, terminal_width()
    column = Column(wrap=not item.one_line)
    first, *rest = _fit(text, column, max(width - indent - 2, 1)) if width else [text]
    yield [" " * indent, item.mark, f" {first}".rstrip()]
    for line in rest:
        yield [" " * (indent + 2), line]


def print_fields(
    fields: Iterable[tuple[str, Part | None] | Remedy | None], indent: int = 0
) -> None:
    """Labelled values, without those that are empty. A remedy goes under the value before it."""
    rows: list[Row] = []
    for field in fields:
        if isinstance(field, Remedy):
            rows.append(Note(remedy_hint(field)))
        elif field and field[1]:
            rows.append((dim(field[0]), field[1]))
    print_table([Column(), Column(wrap=True)], rows, indent)


def print_wrapped(text: Part | Hint, indent: int = 0) -> None:
    """A sentence or two."""
    say_lines(laid_out(text, terminal_width(), indent))


def print_remedy(remedy: Remedy | None, indent: int = 0) -> None:
    if remedy:
        print_wrapped(remedy_hint(remedy), indent)


def _on_one_line(part: Part) -> Styled:
    cell = Styled(part) if isinstance(part, str) else part
    return cell._replace(text=printable(cell.text).replace("\n", " ").replace("\t", " "))


def _widths(columns: list[Column], rows: list[list[Styled]], indent: int) -> list[int]:
    """Takes from the widest column that may give, and from any column once none may."""
    widths = [max(width_of(row[index].text) for row in rows) for index in range(len(columns))]
    if (screen := terminal_width()) is None:
        return widths
    room = max(screen - indent - len(_GAP) * (len(columns) - 1), len(columns))
    widths = [min(width, room) for width in widths]
    giving = [index for index, column in enumerate(columns) if column.elastic or column.wrap]
    while sum(widths) > room:
        wide = [index for index in giving if widths[index] > _NARROWEST_ELASTIC]
        widths[max(wide or range(len(columns)), key=widths.__getitem__)] -= 1
    return widths


def _fit(text: str, column: Column, width: int) -> list[str]:
    return wrap(text, width) if column.wrap else [shorten(text, width)]


def _lay_out(
    row: list[Styled], columns: list[Column], widths: list[int], indent: int
) -> Iterator[list[Part]]:
    stacks = list(map(_fit, (cell.text for cell in row), columns, widths))
    for level in range(max(map(len, stacks))):
        line: list[Part] = []
        space = " " * indent  # held back until text follows, so that no line ends in spaces
        for cell, column, width, stack in zip(row, columns, widths, stacks, strict=True):
            text = stack[level] if level < len(stack) else ""
            padding = " " * (width - width_of(text))
            before, after = (padding, "") if column.right else ("", padding)
            space += before
            if text:
                line += [space, cell._replace(text=text)]
                space = ""
            space += after + _GAP
        yield line
