"""Finds what a Run filled the disk with, and keeps it out of the branch."""

from contextlib import suppress
from pathlib import Path

from owl_desktop.core.limits import MIB
from owl_desktop.core.work import LeftOut, Omission
from owl_desktop.git.changes import as_text
from owl_desktop.git.staging import is_within, restore_paths
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.loose_files import by_folder, walk

_MOST_COMMITTED_BYTES = 10 * MIB  # of what was written, when the disk is nearly full


def written_since(top: Path, moment: float) -> dict[str, int]:
    """The size of each such file."""
    sizes = {}
    for path, entry in walk(top, caches=True):
        with suppress(OSError):
            if (stat := entry.stat(follow_symlinks=False)).st_mtime >= moment:
                sizes[path] = stat.st_size
    return sizes


def largest(sizes: dict[str, int]) -> dict[str, LeftOut]:
    """The fewest files and folders without which little is left."""
    total = sum(sizes.values())
    alone = {path: [path] for path, size in sizes.items() if size > total / 10}
    groups = alone | by_folder(path for path in sizes if path not in alone)
    weights = {name: sum(sizes[path] for path in paths) for name, paths in groups.items()}
    found, left = {}, total
    for name in sorted(groups, key=lambda name: -weights[name]):
        if left <= min(_MOST_COMMITTED_BYTES, total / 10):
            break
        left -= weights[name]
        found[name] = LeftOut(
            path=as_text(name),
            why=Omission.FILLED_DISK,
            size=weights[name],
            files=len(groups[name]),
        )
    return found


def withhold(tree: JobTree, paths: list[str]) -> None:
    tree.withholding.record(tree.withholding.paths | dict.fromkeys(paths, Omission.FILLED_DISK))


def release(tree: JobTree) -> None:
    """Before a new Run: what has been cut down is work again, and tracked files are put back."""
    withheld = tree.withholding.paths
    grown = [path for path, why in withheld.items() if why is Omission.FILLED_DISK]
    if not grown or not tree.mend():
        return
    top, status = tree.worktree.path, tree.worktree.status()
    large = [path for path in grown if _size(top, path) > MIB]
    tracked = [path for path in status.changed if is_within(path, large)]
    tree.move_out([path for path in tracked if (top / path).is_file()])
    restore_paths(tree.worktree.git, "HEAD", tracked)
    tree.withholding.record({path: withheld[path] for path in large})


def _size(top: Path, path: str) -> int:
    if path.endswith("/"):
        return sum(written_since(top / path, 0).values())
    return (top / path).stat().st_size if (top / path).is_file() else 0
