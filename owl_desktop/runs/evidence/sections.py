"""Files that hold tests, or the definition of the checks, beside other things."""

import json
import re
from collections.abc import Callable, Collection, MutableMapping
from pathlib import PurePosixPath
from typing import Any

import tomlkit
from pygments.lexers.rust import RustLexer
from pygments.token import Comment, String

_PACKAGE_KEYS = ("scripts", "jest", "mocha", "ava", "tap", "c8", "nyc", "eslintConfig", "xo")
_PYPROJECT_TOOLS = (
    *("pytest", "coverage", "tox", "nox", "poe", "taskipy"),
    *("ruff", "mypy", "pyright", "basedpyright", "ty", "pylint", "black", "isort"),
)
_CARGO_KEYS = ("test", "lints")
_SETUP_SECTION = re.compile("tool:pytest|flake8|mypy|coverage:|tox:|testenv")
_RUST_TEST = re.compile(
    r"^(?:(?:#\[|///).*\n)*#\[(?:cfg\((?:all\()?test\b|(?:\w+::)?test\b).*?\]", re.MULTILINE
)
_RUST_HEADING = re.compile(r"#\[.*\]|//.*|\s+")
_EXAMPLE = re.compile(
    r"""
    ^[ \t]* >>> .* (?: \n [ \t]* (?! >>> | ["']{3} ) \S.* )*    # Python's doctest
    | ^[ \t]* //[/!] .* assert .*                               # Rust's
    | import\.meta\.vitest (?s: .* )
    """,
    re.VERBOSE | re.MULTILINE,
)

_PLUGINS = re.compile(r"pytest11.*(?:\n.*=.*)*")

Splice = Callable[[str, str], str]


def splicer(path: str) -> Splice | None:
    """A function that gives the file's first version with the tests and checks of its second."""
    name = PurePosixPath(path).name
    return _splice_rust if name.endswith(".rs") else _SPLICERS.get(name)


def examples_in(text: str) -> set[str]:
    """The tests that are so woven into code that they cannot be run on another version of it."""
    return {"".join(example.split()) for example in _EXAMPLE.findall(text)}


def plugins_in(manifest: str) -> set[str]:
    """A package's own plugins for pytest are installed with it, so the old tests get them too."""
    return {"".join(entry.split()) for entry in _PLUGINS.findall(manifest)}


def _take(
    into: MutableMapping[str, Any], other: MutableMapping[str, Any], keys: Collection[str]
) -> bool:
    """Says whether it changed anything."""
    differing = [key for key in keys if into.get(key) != other.get(key)]
    for key in differing:
        if key in other:
            into[key] = other[key]
        else:
            del into[key]
    return bool(differing)


def _splice_package(text: str, other: str) -> str:
    package, theirs = (json.loads(each.removeprefix("\ufeff") or "{}") for each in (text, other))
    if not _take(package, theirs, _PACKAGE_KEYS):
        return text
    indent = re.search(r"^[ \t]+", text, re.MULTILINE)  # a formatter may be among the checks
    return json.dumps(package, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"


def _splice_pyproject(text: str, other: str) -> str:
    project, theirs = tomlkit.parse(text), tomlkit.parse(other)
    tools = project.setdefault("tool", tomlkit.table(is_super_table=True))
    return project.as_string() if _take(tools, theirs.get("tool", {}), _PYPROJECT_TOOLS) else text


def _splice_cargo(text: str, other: str) -> str:
    manifest = tomlkit.parse(text)
    return manifest.as_string() if _take(manifest, tomlkit.parse(other), _CARGO_KEYS) else text


def _splice_setup(text: str, other: str) -> str:
    ours, theirs = _ini_sections(text), _ini_sections(other)
    if not _take(ours, theirs, [name for name in ours | theirs if _SETUP_SECTION.match(name)]):
        return text
    return "\n".join(ours.values())


def _ini_sections(text: str) -> dict[str, str]:
    """Each as it is written, since configparser would drop its comments."""
    sections = re.split(r"\n(?=\[)", text)
    return {section.partition("]")[0].lstrip("["): section for section in sections}


def _splice_rust(text: str, other: str) -> str:
    """Each item keeps its place, since macros must be defined before they are used."""
    theirs = {heading: other[span] for heading, span in _rust_tests(other).items()}
    parts, position = [], 0
    for heading, span in _rust_tests(text).items():
        before, item = text[position : span.start], theirs.pop(heading, "")
        parts += [before if item else before.removesuffix("\n\n"), item]
        position = span.stop
    return "".join([*parts, text[position:], *(f"\n{item}\n" for item in theirs.values())])


def _rust_tests(text: str) -> dict[str, slice]:
    """Where the items that only tests compile are, by their headings, such as `mod tests`."""
    code, position = _without_text(text), 0
    items: dict[str, slice] = {}
    while mark := _RUST_TEST.search(code, position):
        depth, opening, position = 0, None, len(code)
        for sign in re.compile("[{};]").finditer(code, mark.end()):
            opening = opening or sign.start()
            depth += {"{": 1, "}": -1, ";": 0}[sign[0]]
            if depth <= 0:
                position = sign.end() + code.startswith("};", sign.start())
                break
        heading = _RUST_HEADING.sub("", text[mark.end() : opening])
        items[heading + "'" * sum(each.rstrip("'") == heading for each in items)] = slice(
            mark.start(), position
        )
    return items


def _without_text(rust: str) -> str:
    """Of the same length, with no brace or attribute left in its strings and comments."""
    parts = []
    for _, kind, word in RustLexer().get_tokens_unprocessed(rust):
        is_text = {Comment, String} & set(kind.split()) and kind is not Comment.Preproc
        parts.append(re.sub(r"[{};#]", " ", word) if is_text else word)
    return "".join(parts)


_SPLICERS: dict[str, Splice] = {
    "package.json": _splice_package,
    "pyproject.toml": _splice_pyproject,
    "setup.cfg": _splice_setup,
    "Cargo.toml": _splice_cargo,
}
