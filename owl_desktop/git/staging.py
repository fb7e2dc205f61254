"""Turns the files of a worktree into a tree, whatever state they are in."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from owl_desktop.git.repo import git_folder
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git
from owl_desktop.git.status import Status


def is_within(path: str, places: Collection[str]) -> bool:
    """Whether a path is one of `places`, or lies in a folder that is."""
    return any(path == place or path.startswith(f"{place.rstrip('/')}/") for place in places)


def stage_everything(git: Git, status: Status, withheld: Collection[str] = ()) -> None:
    """Stages every file but the ignored and the withheld."""
    # Git would stage only the commit id of a repository made within the worktree, or refuse.
    nested = [path for path in status.untracked if path.endswith("/")]
    if nested:
        files = [file for folder in nested for file in _files_of(git, folder)]
        git("update-index", "--add", "-z", "--stdin", stdin=_joined(files))
    skipped = [f":(exclude,literal){folder}" for folder in nested]
    git("add", "--all", "--sparse", "--", ".", *skipped, seconds=LONG_DEADLINE_SECONDS)
    unstage(git, [path for path in status.changed + status.untracked if is_within(path, withheld)])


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
