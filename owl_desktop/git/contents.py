"""Reads single files, and their attributes, from a commit or a tree."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.trees import PLAIN_INDEX, Blob, read

_PATHS_AT_ONCE = 100
_COUNT = re.compile(r"\w+:([^\0]+)\0(\d+)\n")


def exists(repo: Repo, revision: str) -> bool:
    return repo.git.attempt("cat-file", "-e", f"{revision}^{{tree}}").status == 0


def file_at(repo: Repo, revision: str, path: str) -> tuple[str, int] | None:
    """The id and the size of a file or a link."""
    listing = ("--literal-pathspecs", "ls-tree", "-z", "--long", "--full-tree", revision, "--")
    fields, _, name = repo.git.attempt(*listing, path).out.partition("\0")[0].partition("\t")
    if not fields or name != path:
        return None
    _, kind, blob, size = fields.split()
    return (blob, int(size)) if kind == "blob" else None


def bytes_of(repo: Repo, blob: str) -> bytes:
    return os.fsencode(read(repo, Blob("100644", blob)))


def files_with(repo: Repo, revision: str, word: str) -> list[str]:
    search = ("grep", "-lzIF", "--no-recurse-submodules", "-e", word, revision, "--")
    return [row.partition(":")[2] for row in repo.git.attempt(*search).out.split("\0") if row]


def line_counts(repo: Repo, commit: str, paths: Collection[str]) -> dict[str, int]:
    """For those of the paths that are files of the commit, and not empty."""
    listing = ("ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
    listed = repo.git(*listing, seconds=LONG_DEADLINE_SECONDS).split("\0") if paths else []
    files = [path for path in listed if path and path in paths]
    counts: dict[str, int] = {}
    search = ("--literal-pathspecs", "grep", "-acz", "--no-recurse-submodules", "-e", "", commit)
    for start in range(0, len(files), _PATHS_AT_ONCE):
        rows = repo.git.attempt(*search, "--", *files[start : start + _PATHS_AT_ONCE]).out
        counts |= {path: int(count) for path, count in _COUNT.findall(rows)}
    return counts


def attributes_at(
    repo: Repo, revision: str, paths: Iterable[str], names: Sequence[str]
) -> dict[str, dict[str, str]]:
    """By path and name. Before git 2.40, `check-attr` reads a commit only through an index."""
    with tempfile.TemporaryDirectory() as folder:
        git = repo.git.using(PLAIN_INDEX).with_env(GIT_INDEX_FILE=str(Path(folder, "index")))
        git("read-tree", revision, seconds=LONG_DEADLINE_SECONDS)
        listed = "".join(f"{path}\0" for path in paths)
        fields = git("check-attr", "--cached", "-z", "--stdin", *names, stdin=listed).split("\0")
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for path, name, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        found[path][name] = value
    return found
