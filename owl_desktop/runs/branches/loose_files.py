"""Finds the files of a worktree that no commit holds, and that neither Owl nor a cache explains."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.work import LeftOut, Omission
from owl_desktop.git.changes import as_text
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.staging import is_within
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.handoff import OWN_FILES
from owl_desktop.system.folders import long_path

# Only what a tool makes again by itself. People also write by hand in `build`, `dist` and `vendor`.
_CACHE = re.compile(
    r"""
    node_modules | __pycache__ | htmlcov | \.?zig-cache | .+\.(pyc|egg-info|tsbuildinfo)
    | \.(pytest_cache|mypy_cache|ruff_cache|tox|nox|hypothesis|coverage|nyc_output|eslintcache)
    | \.(next|nuxt|turbo|parcel-cache|svelte-kit|angular|pnpm-store|gradle|dart_tool|DS_Store)
    """,
    re.VERBOSE,
)
_IN_A_VIRTUALENV = {
    *("bin", "scripts", "lib", "lib64", "include", "share", "etc", "man"),
    *("pyvenv.cfg", "cachedir.tag", ".gitignore", ".lock"),
}
_MOST_FILES_NAMED_IN_A_FOLDER = 5


class Stamp(NamedTuple):
    """Changes whenever a file is written."""

    size: int
    modified_ns: int

    @classmethod
    def of(cls, stat: os.stat_result) -> "Stamp":
        return cls(stat.st_size, stat.st_mtime_ns)


Files = dict[str, Stamp]


def is_cache(path: str) -> bool:
    return any(map(_CACHE.fullmatch, path.split("/")))


def walk(
    top: Path, folder: str = "", *, caches: bool = False, besides: Container[str] = ()
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Every file and link, by its path from `top`. `folder` is empty or ends in a slash."""
    waiting = [folder]
    while waiting:
        folder = waiting.pop()
        try:
            if not os.access(place := long_path(top / folder), os.R_OK | os.X_OK):
                place.chmod(0o700)  # removing the worktree would open it too
            with os.scandir(place) as found:
                entries = list(found)
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            continue
        names = {entry.name for entry in entries} if folder and not caches else set()
        if "pyvenv.cfg" in names:
            entries = [entry for entry in entries if entry.name.lower() not in _IN_A_VIRTUALENV]
        elif "CACHEDIR.TAG" in names:
            continue
        for entry in entries:
            path, is_folder = folder + entry.name, entry.is_dir(follow_symlinks=False)
            if (path in besides and not is_folder) or (not caches and _CACHE.fullmatch(entry.name)):
                continue
            if is_folder:
                waiting.append(f"{path}/")
            elif entry.name != ".git" and (entry.is_symlink() or entry.is_file()):
                yield path, entry


def folders_of(path: str) -> list[str]:
    """Those that hold the path, outermost first, each ending in a slash."""
    return [path[: index + 1] for index, letter in enumerate(path) if letter == "/"]


class LooseFiles:
    def __init__(self, worktree: Worktree) -> None:
        self._worktree = worktree
        self._manifest = worktree.private / "placed.json"
        self._hidden_edits: set[str] = set()

    def find(self, uncommitted: Collection[str] = ()) -> Files:
        """`uncommitted` names tracked paths whose changes are known to be in no commit."""
        placed, tracked = self._placed(), self._tracked()
        tracked.difference_update(uncommitted)
        stamps = (
            (path, Stamp.of(entry.stat(follow_symlinks=False)))
            for path, entry in walk(self._worktree.path, besides=tracked)
            if path not in OWN_FILES
        )
        return {path: stamp for path, stamp in stamps if placed.get(path) != stamp}

    def claim(self, files: Files) -> None:
        """Records these as Owl's own, for as long as they stay unchanged."""
        if files:
            draft = self._manifest.with_suffix(".new")
            draft.write_text(json.dumps(self._placed() | files), "ascii")
            draft.replace(self._manifest)

    def is_claimed(self, path: str, stamp: Stamp) -> bool:
        return self._placed().get(path) == stamp

    def describe(
        self, files: Files, withheld: Mapping[str, Omission], copied: Collection[str]
    ) -> tuple[LeftOut, ...]:
        """For the review. Many files in one folder are named by the folder."""
        placed = self._placed()
        groups: dict[Omission, list[str]] = defaultdict(list)
        for path in files:
            why = next(filter(None, map(withheld.get, [path, *folders_of(path)])), None)
            if why is None and "/.git/" in path:
                why = Omission.REPOSITORY
            elif why is None and path in self._hidden_edits:
                why = Omission.HIDDEN_EDIT
            elif why is None:
                is_copy = path in placed or is_within(path, copied)
                why = Omission.EDITED_COPY if is_copy else Omission.IGNORED
            groups[why].append(path)
        entries = [
            LeftOut(
                path=as_text(name),
                why=why,
                size=sum(files[path].size for path in paths),
                files=len(paths),
            )
            for why, group in groups.items()
            for name, paths in by_folder(group).items()
        ]
        entries.sort(key=lambda each: (each.why is Omission.IGNORED, each.files > 1, each.path))
        return tuple(entries[:MAX_PATHS_LISTED])

    def _placed(self) -> Files:
        # After a power cut it may be empty. Then Owl keeps more than it must.
        text = self._manifest.read_text("ascii") if self._manifest.exists() else ""
        return {path: Stamp(*stamp) for path, stamp in json.loads(text or "{}").items()}

    def _tracked(self) -> set[str]:
        """Less the edited files that git was told not to look at."""
        git, top = self._worktree.git, self._worktree.path
        listing = ("ls-files", "-z", "-v", "--stage", "--recurse-submodules")
        rows = [row.partition("\t") for row in git(*listing).split("\0") if row]
        unwatched = {
            path: fields.split(" ")[2]
            for fields, _, path in rows
            if (fields[0] == "S" or fields[0].islower())
            and (top / path).is_file()
            and not (top / path).is_symlink()
            and "\n" not in path
        }
        self._hidden_edits = set()
        if unwatched:
            paths = "\n".join(f"./{path}" for path in unwatched) + "\n"
            ids = git("hash-object", "--stdin-paths", stdin=paths, seconds=LONG_DEADLINE_SECONDS)
            pairs = zip(unwatched.items(), ids.split("\n"), strict=True)
            self._hidden_edits = {path for (path, held), now in pairs if held != now}
        return {path for _, _, path in rows} - self._hidden_edits


def by_folder(paths: Iterable[str], depth: int = 0) -> dict[str, list[str]]:
    """Groups paths under the deepest folder that holds more of them than are worth naming."""
    within: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        folders = folders_of(path)
        within[folders[depth] if depth < len(folders) else path].append(path)
    groups: dict[str, list[str]] = {}
    for name, held in within.items():
        if name.endswith("/.git/"):
            groups[name] = held
        elif name.endswith("/"):
            inner = by_folder(held, depth + 1)
            groups |= inner if len(inner) <= _MOST_FILES_NAMED_IN_A_FOLDER else {name: held}
        else:
            groups[name] = held
    return groups
