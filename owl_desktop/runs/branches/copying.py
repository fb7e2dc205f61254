"""Brings a Project's listed untracked files, such as `.env`, into a worktree."""

import filecmp
import glob
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path, PurePath

from owl_desktop.core.projects import Project
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches import relinking
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.loose_files import Files, Stamp, walk
from owl_desktop.system.folders import delete_folder, is_link, link_to_folder, long_path


def to_copy(project: Project, worktree: Worktree, earlier: Iterable[str] = ()) -> tuple[str, ...]:
    """What the globs match, with what was copied `earlier`, less what the worktree tracks."""
    source = worktree.repo.path
    found = {*earlier, *matching(project, source)}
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


def matching(project: Project, source: Path) -> list[str]:
    return sorted({path for pattern in project.copy for path in _matches(source, pattern)})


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
    """Copies a file afresh for each Run, and a folder once. Returns those that it copied.

    What in a copy leads back into the user's checkout is pointed at the worktree.
    """
    checkout, top, copied = worktree.repo.path, worktree.path.resolve(), []
    paths = list(paths)
    listed = set(paths)
    for path in paths:
        source, target = checkout / path, top / path
        if not source.exists() or not _may_write(top, path, listed):
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if is_link(target) or target.is_file():
            target.unlink()
        if target.exists():
            continue
        if source.is_file():
            shutil.copy2(source, target)
            relinking.repair(checkout, top, path, target)
        elif own := _tracked_folder(worktree, source):
            link_to_folder(target, top / own)
        elif source.is_dir():
            unfinished = worktree.private / "copying"
            delete_folder(unfinished)
            _copy_folder(source, unfinished / target.name)
            relinking.repair(checkout, top, path, unfinished / target.name)
            (unfinished / target.name).rename(target)
            unfinished.rmdir()
        copied.append(path)
    return copied


def _may_write(top: Path, path: str, listed: set[str]) -> bool:
    """Not out of the worktree, nor through a copied link, which may lead to the Job's own code."""
    parent = (top / path).parent
    if parent.resolve() == parent:
        return True
    return parent.resolve().is_relative_to(top) and not listed & _folders_of({path})


def _tracked_folder(worktree: Worktree, source: Path) -> Path | None:
    """The tracked folder that `source` is a link to, as a workspace's package is."""
    checkout, end = worktree.repo.path.resolve(), source.resolve()
    if not is_link(source) or not end.is_relative_to(checkout):
        return None
    folder = end.relative_to(checkout)
    tracked = worktree.git("--literal-pathspecs", "ls-files", "--", folder.as_posix())
    return folder if tracked else None


def _copy_folder(source: Path, target: Path) -> None:
    """Keeps links as links, junctions too, which `copytree` would fill with the user's files."""
    junctions: list[Path] = []

    def find_junctions(folder: str, names: list[str]) -> list[str]:
        paths = [Path(folder, name) for name in names] if sys.platform == "win32" else []
        found = [path for path in paths if is_link(path) and not path.is_symlink()]
        junctions.extend(found)
        return [path.name for path in found]

    source, target = long_path(source), long_path(target)
    shutil.copytree(source, target, symlinks=True, ignore=find_junctions)
    for junction in filter(Path.exists, junctions):
        end = str(junction.readlink()).removeprefix("\\\\?\\")
        link_to_folder(target / junction.relative_to(source), Path(end))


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
        is_folder = (top / path).is_dir() and not is_link(top / path)
        files = [name for name, _ in walk(top, f"{path}/")] if is_folder else [path]
        own.update({name: Stamp.of((top / name).lstat()) for name in files})
    tree.loose.claim(own)
