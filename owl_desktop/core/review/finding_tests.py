"""Finds a test in the source from its id, whichever runner named it."""

import re
from collections.abc import Collection, Sequence

from owl_desktop.core.evidence.files import Role, role_of
from owl_desktop.core.work import FileChange

_PARAMETERS = re.compile(r"(?:(?<=\w)\[.*\]|\(\))?(?: #\d+)?$")
_DEFINES = r"\b(?:def|fn|func|fun|function|class|mod|void|sub)\s+{}\b"
_QUOTED = "[\"'`]{}[\"'`]"
_MOST_FILES = 20
_WEAKENABLE = (Role.TEST, Role.DEFINITION, Role.MANIFEST)


def parts_of(test: str) -> list[str]:
    return _PARAMETERS.sub("", test).split("::")


def named_file(parts: Sequence[str], files: Collection[str]) -> str | None:
    """The file that the id begins with, by its path or as a module or class."""
    if parts[0] in files:
        return parts[0]
    ending = [path for path in files if path.endswith(f"/{parts[0]}")]
    if len(ending) == 1:
        return ending[0]
    words = parts[0].split(".")
    for length in range(len(words), 1, -1):
        stem = "/" + "/".join(words[:length])
        modules = [path for path in files if f"/{path.rpartition('.')[0]}".endswith(stem)]
        if len(modules) == 1:
            return modules[0]
    return None


def likeliest(parts: Sequence[str], files: Collection[str]) -> list[str]:
    """The first few of the files that mention a test, by how much of their path is in its id."""
    words = set(re.findall(r"\w+", " ".join(parts)))

    def rank(path: str) -> tuple[int, bool, str]:
        return -len(words & set(re.findall(r"\w+", path))), role_of(path) is not Role.TEST, path

    return sorted(files, key=rank)[:_MOST_FILES]


def likeliest_weakened(changes: Sequence[FileChange]) -> int | None:
    """The place of a changed file of tests, or else of one that defines the checks.

    Files that lost lines come first.
    """
    ranked = (
        (not change.removed, _WEAKENABLE.index(role), place)
        for place, change in enumerate(changes)
        if (role := role_of(change.old_path or change.path)) in _WEAKENABLE
    )
    best = min(ranked, default=None)
    return best[-1] if best else None


def line_of(parts: Sequence[str], lines: Sequence[str]) -> int | None:
    """The line of the innermost part that can be found. Each is looked for below the one before."""
    found = None
    for part in filter(None, parts):
        name = re.escape(part)
        pattern = re.compile(f"{_DEFINES.format(name)}|{_QUOTED.format(name)}")
        below = range(found or 0, len(lines))
        found = next((at + 1 for at in below if pattern.search(lines[at])), found)
    return found
