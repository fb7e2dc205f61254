"""Brings back the unstaged edits that a pre-commit hook had hidden when it was killed.

The pre-commit framework moves them to a patch in its own cache, and a SIGTERM leaves them there.
"""

import re
from pathlib import Path

from owl_desktop.git.worktree import Worktree
from owl_desktop.system.folders import delete_folder

_IDS = re.compile(rb"([0-9a-f]+) ([0-9a-f]+)\n")
_BEFORE = """\
backup=$backups/$$
mkdir -p "$backups" && cp "$("$git" rev-parse --git-path index)" "$backup.index" && (
  export GIT_INDEX_FILE="$backup.index"
  "$git" add --update && echo "$("$git" write-tree) $("$git" rev-parse HEAD)" > "$backup.tree"
) 2>/dev/null
"""
_AFTER = """\
[ "$status" -gt 128 ] || rm -f "$backup.index" "$backup.tree"
"""


def around(hook: str) -> str:
    """Adds the backup to a script that has $git and $backups, and that sets $status."""
    return _BEFORE + hook + _AFTER


def folder_of(worktree: Worktree) -> Path:
    return worktree.admin / "owl-hooks"  # there, a sandbox lets it be written


def restore(worktree: Worktree) -> list[tuple[str, str]]:
    """Returns the tree and the commit of each backup that could not be put back whole."""
    git, left = worktree.git, []
    for file in folder_of(worktree).glob("*.tree"):
        if not (ids := _IDS.fullmatch(file.read_bytes())):  # killed before the hook began
            continue
        tree, head = ids[1].decode(), ids[2].decode()
        names = ("diff", "-z", "--name-only", "--no-renames", "--no-ext-diff")
        differing = set(git(*names, tree, "--").split("\0")) - {""}
        hidden = (
            differing - set(git(*names).split("\0")) if git("rev-parse", "HEAD") == head else ()
        )
        if hidden:
            paths = ("--pathspec-from-file=-", "--pathspec-file-nul")
            git(
                "--literal-pathspecs",
                "restore",
                f"--source={tree}",
                *paths,
                stdin="\0".join(hidden),
            )
        if differing != set(hidden):
            left.append((tree, head))
    return left


def clear(worktree: Worktree) -> None:
    delete_folder(folder_of(worktree))
