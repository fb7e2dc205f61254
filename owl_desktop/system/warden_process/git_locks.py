"""Which of a frozen Run's processes must go on for git to let go of a lock that the user needs.

Git closes a lock file once it has written it, so nothing says which process holds one. While there
is a lock, every git of the Run goes on. One that only waits for a frozen child costs nothing.
"""

import os

TYPE_CHECKING = False  # as in `launch`
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

PATIENCE_SECONDS = 2.0
_AT_THE_TOP = ("packed-refs.lock", "config.lock", "reftable/tables.list.lock")
_HOOK = "reference-transaction"  # the one that git runs while it holds such locks


def is_locked(git_folder: str, since: float) -> bool:
    """Whether a shared lock was taken after `since`. An older one is stale, or not the Run's."""
    for lock in _locks(git_folder):
        try:
            if os.stat(lock).st_mtime >= since:  # noqa: PTH116
                return True
        except OSError:
            continue
    return False


def needed_by_git(
    pids: "Iterable[int]", parent_and_argv: "Callable[[int], tuple[int, list[str]]]"
) -> list[int]:
    """Each git, and that hook with all that it started. `pids` has parents first."""
    needed: list[int] = []
    in_hook: set[int] = set()
    for pid in pids:
        parent, argv = parent_and_argv(pid)
        names = [word.rpartition("/")[2] for word in argv[:3]]  # a script follows its interpreter
        if parent in in_hook or (parent in needed and _HOOK in names):
            in_hook.add(pid)
        if pid in in_hook or names[:1] == ["git"]:
            needed.append(pid)
    return needed


def _locks(git_folder: str) -> "Iterator[str]":
    yield from (f"{git_folder}/{name}" for name in _AT_THE_TOP)
    for folder, _, names in os.walk(f"{git_folder}/refs"):
        yield from (f"{folder}/{name}" for name in names if name.endswith(".lock"))
