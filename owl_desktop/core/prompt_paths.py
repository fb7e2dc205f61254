"""The files that a prompt names, and completing their names as they are typed."""

import heapq
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.text import name_paths

_LONGEST_PATH = 1000
_QUOTED = re.compile(r"""(?<!\w)(["'`])([^"'`\n]{1,1000})\1""")
_WORD = re.compile(r"""[^\s"'`“”‘’<>(),;*|]+""")
_LINES = re.compile(r"(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$")
_HAS_THE_LOOK = re.compile(r"\w[/\\]|\.[^\W\d]|\.\d+[^\W\d]")


def paths_in(prompt: str) -> list[str]:
    """The first words that may be paths. Only a look at the disk can tell which are."""
    return list(islice(dict.fromkeys(_candidates(prompt)), MAX_PATHS_LISTED))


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


def as_written(path: str, folder: str) -> str:
    """A path of the repository as a prompt names it: from where the Agent starts."""
    if folder:
        path = posixpath.relpath(f"/{path}", f"/{folder}")
    return f'"{path}"' if " " in path else path


def best_matches(names: Iterable[str], typed: str, most: int) -> list[str]:
    """Those that hold what was typed: first where it begins the last part, then the shortest."""
    wanted = typed.casefold()

    def rank(name: str) -> tuple[bool, int, str]:
        folded = name.casefold()
        begins = folded.startswith(wanted) or folded.rpartition("/")[2].startswith(wanted)
        return not begins, len(name), name

    return heapq.nsmallest(most, (name for name in names if wanted in name.casefold()), rank)
