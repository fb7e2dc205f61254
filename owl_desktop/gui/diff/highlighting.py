"""Syntax colouring for part of a diff. It loads Pygments, so call it off the GUI thread."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from owl_desktop.gui.diff.lines import Line, LineKind

if TYPE_CHECKING:
    from pygments.lexer import Lexer

# Some lexers take quadratic time on a line of minified code.
_LONGEST_LEXED_CHARS = 300
_MOST_LEXED_ABOVE = 3000


class Syntax(StrEnum):
    KEYWORD = "keyword"
    STRING = "string"
    NUMBER = "number"
    COMMENT = "comment"
    NAME = "name"


class Span(NamedTuple):
    start: int
    length: int
    syntax: Syntax


_SYNTAX_OF_TOKEN = (
    ("Token.Comment", Syntax.COMMENT),
    (("Token.Keyword", "Token.Operator.Word", "Token.Generic.Heading"), Syntax.KEYWORD),
    ("Token.Literal.String", Syntax.STRING),
    ("Token.Literal.Number", Syntax.NUMBER),
    (
        tuple(
            f"Token.Name.{name}" for name in ("Function", "Class", "Tag", "Decorator", "Builtin")
        ),
        Syntax.NAME,
    ),
)


def lines_wanted(lines: Sequence[Line]) -> int:
    """How much of the new file it takes to tell whether each hunk starts in a string or comment."""
    first = next((line.new for line in lines if line.new), 1)
    ends = [line.new + line.hidden for line in lines if line.new and line.hidden]
    return max((each - 1 for each in (first, *ends) if each <= _MOST_LEXED_ABOVE), default=0)


def highlight(path: str, lines: Sequence[Line], source: Sequence[str] = ()) -> list[list[Span]]:
    """The spans of each line's shown text. The old and the new code are lexed apart.

    `source` is the first lines of the new file. A hunk beyond them is lexed by itself.
    """
    spans: list[list[Span]] = [[] for _ in lines]
    if lexer := _lexer_for(path.rpartition("/")[2]):
        for side in (LineKind.REMOVED, LineKind.ADDED):
            for stretch in _stretches(lines, side, source):
                lexed = _lex(lexer, [text for _, text in stretch])
                for (row, _), found in zip(stretch, lexed, strict=False):
                    if row is not None:
                        spans[row] = found
    return spans


def qt_length(text: str) -> int:
    """Qt counts in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


@lru_cache(maxsize=256)
def _lexer_for(name: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_for_filename
    from pygments.util import ClassNotFound

    try:
        return get_lexer_for_filename(name, stripnl=False)
    except ClassNotFound:
        return None


def _stretches(
    lines: Sequence[Line], side: LineKind, source: Sequence[str]
) -> Iterator[list[tuple[int | None, str]]]:
    """Texts that follow one another in one side's file, each with its row unless it is hidden."""
    above = next((line.new for line in lines if line.new), 1) - 1
    known = source[:above] if above <= len(source) else ()
    stretch: list[tuple[int | None, str]] = [(None, text) for text in known]
    for row, line in enumerate(lines):
        if line.kind in (side, LineKind.CONTEXT):
            stretch.append((row, line.shown))
        elif line.kind is LineKind.GAP:
            hidden = source[(line.new or 1) - 1 :][: line.hidden or 0]
            if len(hidden) == line.hidden:
                stretch += [(None, text) for text in hidden]
            else:
                yield stretch
                stretch = []
    yield stretch


def _lex(lexer: "Lexer", texts: list[str]) -> list[list[Span]]:
    source = "".join(f"{text if len(text) <= _LONGEST_LEXED_CHARS else ''}\n" for text in texts)
    lines: list[list[Span]] = [[]]
    column = 0
    for token, value in lexer.get_tokens(source):
        syntax = _syntax_of(str(token))
        for index, piece in enumerate(value.split("\n")):
            if index:
                lines.append([])
                column = 0
            length = qt_length(piece)
            if syntax and length:
                lines[-1].append(Span(column, length, syntax))
            column += length
    return lines


@lru_cache(maxsize=256)
def _syntax_of(token: str) -> Syntax | None:
    return next((syntax for start, syntax in _SYNTAX_OF_TOKEN if token.startswith(start)), None)
