"""Brings a Project's listed untracked files, such as `.env`, into a worktree."""

import filecmp
import glob
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePath

from owl_desktop.core.projects import Project
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.loose_files import Files, Stamp, walk
from owl_desktop.system.folders import delete_folder, long_path


def to_copy(project: Project, worktree: Worktree, earlier: Iterable[str] = ()) -> tuple[str, ...]:
    """What the globs match, with what was copied `earlier`, less what the worktree tracks."""
    source = worktree.repo.path
    found = {*earlier, *(path for pattern in project.copy for path in _matches(source, pattern))}
    if not found:
        return ()
    tracked = set(worktree.git("ls-files", "-z").split("\0"))
    tracked_folders = _folders_of(tracked)
    chosen, waiting = set(), list(found)
    while waiting:
        path = waiting.pop()
        if path in tracked_folders and (source / path).is_dir():
            waiting += [f"{path}/{child.name}" for child in (source / path).iterdir()]
        elif path not in tracked and path not in tracked_folders:
            chosen.add(path)
    return tuple(sorted(chosen))


def _folders_of(paths: set[str]) -> set[str]:
    folders = {path.rpartition("/")[0] for path in paths} - {""}
    return folders | _folders_of(folders) if folders else folders


def _matches(source: Path, pattern: str) -> list[str]:
    # Unlike Path.glob, this takes any pattern, and its `**` matches files.
    names = glob.glob(pattern, root_dir=source, recursive=True, include_hidden=True)  # noqa: PTH207
    paths = [PurePath(name) for name in names]
    return [
        path.as_posix()
        for path in paths
        if path.parts and not path.is_absolute() and not {"..", ".git"} & set(path.parts)
    ]


def copy_in(project: Project, worktree: Worktree, paths: Iterable[str]) -> list[str]:
    """Copies a file afresh for each Run, and a folder once. Returns those that it copied."""
    top, copied = worktree.path.resolve(), []
    for path in paths:
        source, target = worktree.repo.path / path, top / path
        if not source.exists() or not target.parent.resolve().is_relative_to(top):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_symlink() or target.is_file():
            target.unlink()
        if target.exists():
            continue
        if source.is_file():
            shutil.copy2(source, target)
        elif source.is_dir():
            unfinished = worktree.private / "copying"
            delete_folder(unfinished)
            shutil.copytree(long_path(source), long_path(unfinished), symlinks=True)
            unfinished.rename(target)
        copied.append(path)
    return copied


def refresh(project: Project, tree: JobTree) -> None:
    """Copies the files into a Job's worktree. One that was edited there is kept first."""
    top = tree.worktree.path.resolve()
    for path in tree.copied:
        source, target = tree.worktree.repo.path / path, top / path
        if source.exists() and target.is_file() and target.parent.resolve() == target.parent:
            is_unedited = tree.loose.is_claimed(path, Stamp.of(target.lstat()))
            if not (
                is_unedited or (source.is_file() and filecmp.cmp(source, target, shallow=False))
            ):
                tree.kept.move(path)
                tree.remarks.add(
                    f"Owl copied {path} afresh. The edited one is in {tree.kept.folder}"
                )
    own: Files = {}
    for path in copy_in(project, tree.worktree, tree.copied):
        files = [name for name, _ in walk(top, f"{path}/")] if (top / path).is_dir() else [path]
        own.update({name: Stamp.of((top / name).lstat()) for name in files})
    tree.loose.claim(own)
