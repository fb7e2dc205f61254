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

from owl_desktop.cli.terminal.fitting import width_of, wrap
from owl_desktop.cli.terminal.hints import Hint
from owl_desktop.core.text import printable
from owl_desktop.system.encoding import legacy_encoding

# JSON escapes the ASCII control characters, but not these, which a terminal also acts on.
_UNSAFE_IN_JSON = "[\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_NARROWEST_TERMINAL, _USUAL_TERMINAL = 20, 80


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
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # it was closed, or this is a program without a console
            setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "utf-8", "replace"))
        elif isinstance(stream, io.TextIOWrapper):
            encoding = legacy_encoding() if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")


def is_terminal() -> bool:
    return sys.stdout.isatty()


def can_ask() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def terminal_width() -> int | None:
    """None for a pipe or a file, which gets every line whole."""
    return _width_of(sys.stdout)


def _width_of(stream: TextIO) -> int | None:
    if not stream.isatty():
        return None
    try:
        width = os.get_terminal_size(stream.fileno()).columns
    except OSError:  # Windows calls NUL a terminal
        return None
    if (chosen := os.environ.get("COLUMNS", "")).isdecimal():
        width = int(chosen)
    return max(width, _NARROWEST_TERMINAL) if width else _USUAL_TERMINAL


def _is_capable(stream: TextIO) -> bool:
    """Windows' old console, which names itself in no variable, would show escapes as text."""
    names_itself = not os.environ.keys().isdisjoint(("TERM", "TERM_PROGRAM", "WT_SESSION"))
    return stream.isatty() and names_itself and os.environ.get("TERM") != "dumb"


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


def paragraph(part: Part, width: int | None, indent: int = 0) -> list[Styled]:
    """Its lines, broken at spaces. A long path is left whole, for the terminal to fold."""
    styled = Styled(part) if isinstance(part, str) else part
    lines = printable(styled.text).split("\n")
    if width is not None:
        room = max(width - indent, 1)
        lines = [each for line in lines for each in wrap(line, room, break_words=False)]
    return [styled._replace(text=line) for line in lines]


def laid_out(text: Part | Hint, width: int | None, indent: int = 0) -> list[list[Part]]:
    if not isinstance(text, Hint):
        return [[" " * indent, line] for line in paragraph(text, width, indent)]
    commands = [Styled(printable(each), "cyan") for each in text.commands]
    lead = paragraph(f"{text.lead}:", width, indent) if text.lead else []
    lines: list[list[Part]] = [[" " * indent, line] for line in lead]
    together = ", then ".join(each.text for each in commands)
    taken = indent + (width_of(lead[-1].text) + 1 if lead else 0)
    if width is None or taken + width_of(together) <= width:
        start = [*lines.pop(), " "] if lines else [" " * indent]
        return [*lines, [*start, Styled(together, "cyan")]]
    # A command that is too long even for a line of its own is left for the terminal to fold.
    margin = max(min(indent, width - max(width_of(each.text) for each in commands)), 0)
    return lines + [[" " * margin, each] for each in commands]


def remark(text: Part | Hint) -> None:
    """Prints what is not part of the result, on standard error."""
    _write(laid_out(text, _width_of(sys.stderr)), sys.stderr)


def complain(message: str) -> None:
    lead = Styled("Error: ", "red", bold=True)
    first, *rest = paragraph(message, _width_of(sys.stderr), len(lead.text))
    _write([[lead, first], *([line] for line in rest)], sys.stderr)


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
