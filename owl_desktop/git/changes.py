"""What differs between two commits, whatever the user's diff settings are."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from msgspec.structs import replace

from owl_desktop.core.limits import MIB
from owl_desktop.core.review.patches import CUT, count_lines
from owl_desktop.core.work import Changes, FileChange, FileDiff
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import Git

_MAX_PATCH_BYTES = 2 * MIB
_MAX_DIFF_BYTES = 32 * MIB
_GITLINK_MODE = "160000"
_STATUSES = {"A": "added", "D": "deleted", "R": "renamed"}
_DIFF = ("diff-tree", "-r", "--find-renames", "--no-ext-diff", "--ignore-submodules=none")
_DIFF_SETTINGS = {
    "core.bigFileThreshold": "16m",
    "core.quotePath": "false",
    "diff.suppressBlankEmpty": "false",
}


class Entry(NamedTuple):
    """A changed path, spelled as the file system does, which may not be valid text."""

    path: str
    change: FileChange
    is_repository: bool
    changes_type: bool


def entries_between(repo: Repo, fork: str, head: str) -> list[Entry]:
    if fork == head:
        return []
    fields = iter(_differ(repo)(*_DIFF, "-z", "--raw", "--numstat", fork, head).split("\0"))
    raw = []
    while (field := next(fields)).startswith(":"):
        _, mode, _, _, letter = field.split(" ")
        old_path = next(fields) if letter.startswith("R") else None
        raw.append((mode, letter[0], old_path, next(fields)))
    entries = []
    for mode, letter, old_path, path in raw:
        added, removed, _ = field.split("\t", 2)
        for _ in range(3 if old_path else 1):  # a rename's two paths follow its counts
            field = next(fields)
        binary = added == "-"
        change = FileChange(
            path=as_text(path),
            status=_STATUSES.get(letter, "modified"),
            old_path=old_path and as_text(old_path),
            added=0 if binary else int(added),
            removed=0 if binary else int(removed),
            binary=binary,
        )
        entries.append(Entry(path, change, mode == _GITLINK_MODE, letter == "T"))
    return entries


def summarise(repo: Repo, fork: str, head: str, entries: list[Entry]) -> Changes:
    commits = 0 if fork == head else int(repo.git("rev-list", "--count", f"{fork}..{head}"))
    files = tuple(entry.change for entry in entries)
    return Changes(fork=fork, head=head, commits=commits, files=files)


def diff(repo: Repo, fork: str, head: str, *, ignore_space: bool = False) -> tuple[FileDiff, ...]:
    entries = entries_between(repo, fork, head)
    if not entries:
        return ()
    patches = iter(_read_patches(repo, fork, head))
    diffs = tuple(_file_diff(entry, patches) for entry in entries)
    if not ignore_space:
        return diffs
    # Git leaves out the files that differ only in white space, so the others are found by name.
    loose = _read_patches(repo, fork, head, "--ignore-all-space")
    hunks = {_opening(header): patch for header, patch in loose}
    return tuple(
        each if entry.changes_type else _with_patch(each, hunks.get(_opening(each.header), ""))
        for entry, each in zip(entries, diffs, strict=True)
    )


def bare_hunks(repo: Repo, old: str, new: str) -> str:
    """The changes between two files, each named as COMMIT:PATH, with no context."""
    options = ("--no-ext-diff", "--no-textconv", "--no-color", "--inter-hunk-context=0", "-U0")
    return repo.git("diff", *options, old, new, "--")


def _read_patches(repo: Repo, fork: str, head: str, *options: str) -> list[tuple[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "patch")
        _differ(repo)(*_DIFF, *options, "--patch", f"--output={file}", fork, head)
        with file.open("rb") as source:
            return list(_patches(source))


def _opening(header: str) -> str:
    return header.partition("\n")[0]


def _with_patch(whole: FileDiff, patch: str) -> FileDiff:
    if patch.endswith(CUT):
        return replace(whole, patch=patch)
    added, removed = count_lines(patch)
    return replace(whole, change=replace(whole.change, added=added, removed=removed), patch=patch)


def _file_diff(entry: Entry, patches: Iterator[tuple[str, str]]) -> FileDiff:
    header, hunks = next(patches)
    if entry.changes_type:  # git shows a file that became a link as one removed, then one added
        second_header, second_hunks = next(patches)
        header, hunks = header + second_header, hunks + second_hunks
    return FileDiff(entry.change, hunks, header)


def as_text(name: str) -> str:
    """A file's name or git's words, with any bytes that are not UTF-8 replaced."""
    return os.fsencode(name).decode(errors="replace")


def _differ(repo: Repo) -> Git:
    return repo.git.using(_DIFF_SETTINGS)


def _patches(source: BinaryIO) -> Iterator[tuple[str, str]]:
    """The header and the hunks of each file in turn."""
    opening = source.readline()
    room = _MAX_DIFF_BYTES
    while opening:
        header, hunks, in_hunks, cut, opening = opening, bytearray(), False, False, b""
        for line in source:
            if line.startswith(b"diff --git "):
                opening = line
                break
            if in_hunks := in_hunks or line.startswith(b"@@"):
                cut = cut or len(hunks) + len(line) > min(_MAX_PATCH_BYTES, room)
                hunks += b"" if cut else line
            else:
                header += line
        room -= len(hunks)
        hunks += CUT.encode() if cut else b""
        yield header.decode(errors="replace"), hunks.decode(errors="replace")
