"""Turns the files of a worktree into a tree, whatever state they are in."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from owl_desktop.git.repo import git_folder
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git
from owl_desktop.git.status import Status

_PATHS_FROM_INPUT = ("--pathspec-from-file=-", "--pathspec-file-nul")
_ADD = ("add", "--all", "--sparse", *_PATHS_FROM_INPUT)
_MOST_PATHS_NAMED = 30  # git compares each with every tracked path


def is_within(path: str, places: Collection[str]) -> bool:
    """Whether a path is one of `places`, or lies in a folder that is."""
    return any(path == place or path.startswith(f"{place.rstrip('/')}/") for place in places)


def stage_everything(
    git: Git, status: Status, withheld: Collection[str] = (), unread: Collection[str] = ()
) -> None:
    """Stages every file but the ignored and the withheld.

    The paths in `unread` stay as the last commit has them, and git stores nothing of theirs.
    """
    # Git would stage only the commit id of a repository made within the worktree, or refuse.
    nested = [path for path in status.untracked if path.endswith("/")]
    if files := [file for file in nested_files(git, status) if not is_within(file, unread)]:
        git("update-index", "--add", "-z", "--stdin", stdin=_joined(files))
    # Git refuses to name an ignored path, even to exclude it.
    seen = [path for path in status.changed + status.untracked if is_within(path, unread)]
    skipped = [f":(exclude,literal){path}" for path in (*nested, *seen)]
    if skipped or not _add_by_name(git, status.changed + status.untracked):
        git(*_ADD, stdin=_joined([".", *skipped]), seconds=LONG_DEADLINE_SECONDS)
    if staged := [path for path in status.changed if is_within(path, unread)]:
        git("--literal-pathspecs", "reset", "--quiet", *_PATHS_FROM_INPUT, stdin=_joined(staged))
    unstage(git, [path for path in status.changed + status.untracked if is_within(path, withheld)])


def _add_by_name(git: Git, paths: list[str]) -> bool:
    """Spares git a look at every other file. It refuses a path that is ignored, or long gone."""
    if not 0 < len(paths) <= _MOST_PATHS_NAMED:
        return False
    named = _joined(f":(literal){path}" for path in paths)
    return not git.attempt(*_ADD, stdin=named, seconds=LONG_DEADLINE_SECONDS).status


def nested_files(git: Git, status: Status) -> list[str]:
    """The files of the untracked repositories within a checkout."""
    nested = [path for path in status.untracked if path.endswith("/")]
    return [file for folder in nested for file in _files_of(git, folder)]


def restore_paths(git: Git, commit: str, paths: Collection[str]) -> None:
    """Makes these tracked or staged paths as they are in `commit`."""
    if paths:
        restore = ("restore", "--quiet", f"--source={commit}", "--staged", "--worktree")
        literal = (*restore, *_PATHS_FROM_INPUT)
        git("--literal-pathspecs", *literal, stdin=_joined(paths), seconds=LONG_DEADLINE_SECONDS)


def unstage(git: Git, paths: Collection[str]) -> None:
    """Takes paths out of the index, and leaves their files."""
    if paths:
        git("update-index", "--force-remove", "-z", "--stdin", stdin=_joined(paths))


def _files_of(git: Git, folder: str) -> Iterator[str]:
    inner = git.at(git.folder / folder)
    listed = inner("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in filter(None, listed.split("\0")):
        path = Path(inner.folder, name)
        if path.is_symlink() or path.is_file():
            yield folder + name
        elif git_folder(path):
            yield from _files_of(git, f"{folder}{name.rstrip('/')}/")


def _joined(paths: Iterable[str]) -> str:
    return "".join(f"{path}\0" for path in paths)
