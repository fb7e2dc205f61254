"""What is uncommitted in a checkout."""

from collections.abc import Sequence
from typing import NamedTuple

from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git

_FIELDS_BEFORE_PATH = {"1": 8, "u": 10}


class Status(NamedTuple):
    head: str | None  # None on a branch that has no commit
    branch: str | None  # None when detached
    changed: list[str]  # tracked, whether staged or not
    conflicts: list[str]  # among the changed
    submodules: list[str]  # among the changed
    untracked: list[str]  # a repository within the checkout is one entry, ending in a slash
    added: Sequence[str] = ()  # among the changed: staged, and not in the last commit
    deleted_blobs: Sequence[str] = ()  # what the deleted files held

    @property
    def clean(self) -> bool:
        return not (self.changed or self.untracked)


def read_status(git: Git) -> Status:
    out = git(
        "status",
        "--porcelain=v2",
        "-z",
        "--branch",
        "--no-ahead-behind",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=none",
        seconds=LONG_DEADLINE_SECONDS,
    )
    entries = out.split("\0")
    headers = dict(entry[2:].split(" ", 1) for entry in entries if entry.startswith("# "))
    tracked = [
        entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])
        for entry in entries
        if entry[:1] in _FIELDS_BEFORE_PATH
    ]
    head, branch = headers["branch.oid"], headers["branch.head"]
    return Status(
        head=None if head == "(initial)" else head,
        branch=None if branch == "(detached)" else branch,
        changed=[fields[-1] for fields in tracked],
        conflicts=[fields[-1] for fields in tracked if fields[0] == "u"],
        submodules=[fields[-1] for fields in tracked if fields[2].startswith("S")],
        untracked=[entry[2:] for entry in entries if entry.startswith("? ")],
        added=[fields[-1] for fields in tracked if fields[0] == "1" and "A" in fields[1]],
        deleted_blobs=[fields[6] for fields in tracked if fields[0] == "1" and "D" in fields[1]],
    )
