"""Tells an edit that a formatter could have made from one that changes what a file does."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from pathlib import PurePosixPath

from pygments.lexer import Lexer
from pygments.lexers.go import GoLexer
from pygments.lexers.javascript import TypeScriptLexer
from pygments.lexers.rust import RustLexer
from pygments.token import Comment, String

from owl_desktop.runs.evidence.sections import examples_in

_LEXERS: dict[str, type[Lexer]] = {
    ".go": GoLexer,
    ".rs": RustLexer,
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"), TypeScriptLexer),
}
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)
_DIRECTIVE = re.compile(r"@(ts|jest|vitest)-|go:build|\+build")


def differs_in_layout_alone(path: str, before: str, after: str) -> bool:
    """Layout is spacing, comments and trailing commas. False for a language that Owl can't read."""
    suffix = PurePosixPath(path).suffix
    if not (before and after) or examples_in(before) != examples_in(after):
        return False
    if suffix == ".py":
        try:
            return _syntax(before) == _syntax(after)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
    if suffix not in _LEXERS:
        return False
    old, new = (_without_trailing_commas(_words(_LEXERS[suffix](), t)) for t in (before, after))
    return all(one == other for one, other in zip_longest(old, new))


def _syntax(python: str) -> str:
    tree = ast.parse(python)
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.dump(tree)


def _words(lexer: Lexer, text: str) -> Iterator[str]:
    for kind, word in lexer.get_tokens(text):
        kinds = kind.split()
        is_comment = kind is String.Doc or (Comment in kinds and kind is not Comment.Preproc)
        if is_comment and not _DIRECTIVE.search(word):
            continue
        if String in kinds or word.strip():
            yield word
    yield ""


def _without_trailing_commas(words: Iterator[str]) -> Iterator[str]:
    return (word for word, then in pairwise(words) if word != "," or then not in (")", "]", "}"))
