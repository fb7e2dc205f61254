"""The files that a prompt names, and completing their names as they are typed."""

import glob
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from owl_desktop.core import remedies
from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.projects import Project
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import name_paths

_SEARCHED_CHARS = 50_000
_LONGEST_PATH = 1000
_QUOTED = re.compile(r"""(?<!\w)(["'`])([^"'`\n]{1,1000})\1""")
_WORD = re.compile(r"""[^\s"'`“”‘’<>(),;*|]+""")
_LINES = re.compile(r"(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$")
_HAS_THE_LOOK = re.compile(r"\w[/\\]|\.[^\W\d]|\.\d+[^\W\d]")


def paths_in(prompt: str, attached: Iterable[str] = ()) -> list[str]:
    """The first words that may be paths, apart from those with the name of an attached file."""
    names = {PurePath(file).name for file in attached}
    paths = dict.fromkeys(_candidates(prompt[:_SEARCHED_CHARS]))
    return [path for path in paths if PurePath(path).name not in names][:MAX_PATHS_LISTED]


def _candidates(prompt: str) -> Iterator[str]:
    quoted = [found[2] for found in _QUOTED.finditer(prompt)]
    for word in (*_WORD.findall(prompt), *quoted):
        path = _LINES.sub("", word[:_LONGEST_PATH].rstrip(".:!?]").lstrip("[")).removeprefix("@")
        if path and "://" not in path and (word.startswith("@") or _HAS_THE_LOOK.search(path)):
            yield path


def about_unseen(paths: Sequence[str], base: str) -> str:
    are, them = ("is", "it") if len(paths) == 1 else ("are", "them")
    return (
        f"The Agent will not see {name_paths(paths)}, which {are} not committed on {base}. "
        f"Commit {them}, attach {them}, or have Owl copy {them} into each worktree."
    )


def copying(project: Project, paths: Sequence[str]) -> Remedy:
    """The flag replaces the list, so the command names what is copied already too."""
    flags = [f"--copy={each}" for each in (*project.copy, *map(glob.escape, paths))]
    return remedies.edit_project(project.name, "copy", *flags, label="Choose files to copy")


def as_written(path: str, folder: str) -> str:
    """A path of the repository as a prompt names it: from where the Agent starts."""
    if folder:
        path = posixpath.relpath(f"/{path}", f"/{folder}")
    return f'"{path}"' if " " in path else path


def best_matches(names: Iterable[str], typed: str, most: int) -> list[str]:
    """Those that hold what was typed, in their order, but first those whose last part it begins."""
    wanted = typed.casefold()
    best: list[str] = []
    others: list[str] = []
    for name in names:
        if wanted in (folded := name.casefold()):
            begins = folded.startswith(wanted) or folded.rpartition("/")[2].startswith(wanted)
            (best if begins else others).append(name)
            if len(best) == most:
                break
    return [*best, *others][:most]
