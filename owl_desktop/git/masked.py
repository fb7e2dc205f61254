"""Has git overlook the tracked files that a sandbox hides, while an Agent works.

A sandbox mounts a device over a hidden file, and an empty folder over a hidden folder. Git would
fail on the first, and commit the deletion of all that is in the second.
"""

import os
from collections.abc import Sequence

from owl_desktop.git.worktree import Worktree

_LIST = "masked"


def mask(worktree: Worktree, patterns: Sequence[str]) -> None:
    """`patterns` have the syntax of `.gitignore`."""
    if not patterns:
        return
    matching = (f"--exclude={pattern}" for pattern in patterns)
    listed = worktree.git("ls-files", "-z", "-v", "--cached", "--ignored", *matching).split("\0")
    if paths := "".join(f"{entry[2:]}\0" for entry in listed if entry.startswith("H ")):
        (worktree.private / _LIST).write_bytes(os.fsencode(paths))
        worktree.git("update-index", "--assume-unchanged", "-z", "--stdin", stdin=paths)


def unmask(worktree: Worktree) -> None:
    file = worktree.private / _LIST
    if not file.exists():
        return
    worktree.status()  # mends a damaged index
    masked = set(os.fsdecode(file.read_bytes()).split("\0"))
    listed = worktree.git("ls-files", "-z", "-v").split("\0")
    marked = (entry[2:] for entry in listed if entry.startswith("h ") and entry[2:] in masked)
    if paths := "".join(f"{path}\0" for path in marked):
        worktree.git("update-index", "--no-assume-unchanged", "-z", "--stdin", stdin=paths)
    file.unlink()
