"""Everything that the CLI prints passes through here, so no text can act on the terminal."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TextIO

import click
import msgspec

from owl_desktop.core.text import printable

# JSON escapes the ASCII control characters, but not these, which a terminal also acts on.
_UNSAFE_IN_JSON = "[\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


class Styled(NamedTuple):
    """Text with a look, which only a terminal gets."""

    text: str
    colour: str | None = None  # a name that `click.style` knows
    bold: bool = False
    dim: bool = False


Part = str | Styled


def bold(text: str) -> Styled:
    return Styled(text, bold=True)


def dim(text: str) -> Styled:
    return Styled(text, dim=True)


def prepare_streams() -> None:
    """Pipes get UTF-8 everywhere, and a terminal that lacks a character gets a stand-in."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def is_terminal() -> bool:
    return sys.stdout.isatty()


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def terminal_width() -> int | None:
    """None for a pipe or a file, which gets every line whole."""
    if not is_terminal():
        return None
    columns = os.environ.get("COLUMNS", "")
    width = int(columns) if columns.isdecimal() else os.get_terminal_size().columns
    return max(width, 20) if width else 80


def _is_capable(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def _render(part: Part, coloured: bool) -> str:
    if isinstance(part, str):
        return printable(part)
    text = printable(part.text)
    if not coloured or not text or part == Styled(part.text):
        return text
    return click.style(text, fg=part.colour, bold=part.bold or None, dim=part.dim or None)


def _write(lines: Iterable[Iterable[Part]], stream: TextIO) -> None:
    coloured = _is_capable(stream) and not os.environ.get("NO_COLOR")
    text = "".join("".join(_render(part, coloured) for part in line) + "\n" for line in lines)
    click.echo(text, stream, nl=False, color=coloured)


def say(*parts: Part) -> None:
    """Prints a line of the result."""
    _write([parts], sys.stdout)


def say_lines(lines: Iterable[Iterable[Part]]) -> None:
    _write(lines, sys.stdout)


def remark(*parts: Part) -> None:
    """Prints a line that is not part of the result, on standard error."""
    _write([parts], sys.stderr)


def _inert(json: bytes) -> str:
    text = json.decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return re.sub(_UNSAFE_IN_JSON, lambda found: f"\\u{ord(found[0]):04x}", text)


def print_json(value: object) -> None:
    """Takes records, and anything else that msgspec can encode."""
    click.echo(_inert(msgspec.json.format(msgspec.json.encode(value), indent=2)))


def print_json_array(batches: Iterable[Sequence[object]]) -> None:
    """One array, printed as its items come, one to a line."""
    click.echo("[", nl=False)
    separator = "\n"
    for batch in filter(None, batches):
        click.echo(separator + _inert(b",\n".join(map(msgspec.json.encode, batch))), nl=False)
        separator = ",\n"
    click.echo("\n]")


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Shows a spinner on a terminal while the block runs."""
    if not _is_capable(sys.stderr):
        yield
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots", Text(printable(doing)))
    with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield
