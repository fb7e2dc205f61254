"""The files that a prompt can name, and those that it names and a Job's worktree will lack."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from owl_desktop.core.limits import MAX_BRANCHES_OFFERED, MAX_FILES_OFFERED
from owl_desktop.core.projects import Project
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.runs.branches.bases import local_base
from owl_desktop.runs.branches.copying import matching
from owl_desktop.system.encoding import path_as_text, path_on_disk


def files_and_branches(repo: Repo, base: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A base that is only half typed has no files."""
    order = ("--sort=-committerdate", f"--count={MAX_BRANCHES_OFFERED}")
    branches = repo.git("for-each-ref", *order, "--format=%(refname:lstrip=2)", HEADS).split("\n")
    listing = repo.git.attempt("ls-tree", "-r", "-z", "--name-only", "--full-tree", HEADS + base)
    files = sorted(listing.out.split("\0"), key=len)[:MAX_FILES_OFFERED]
    return _printable(files), _printable(branches)


def _printable(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name and name.isprintable())


def unseen(
    repo: Repo, project: Project, base: str, names: Iterable[str], cwd: str | None
) -> tuple[str, ...]:
    """From the repository's top. A name counts only if nothing that it could mean is seen."""
    starts = [repo.path / project.folder, repo.path, *([Path(path_on_disk(cwd))] if cwd else [])]
    meanings = [found for name in names if (found := list(_meanings(repo.path, starts, name)))]
    if not meanings:
        return ()
    paths = sorted({path for found in meanings for path in found})
    commit = local_base(repo, base).commit
    asked = "".join(f"{commit}:{path}\n" for path in paths)
    kinds = repo.git("cat-file", "--batch-check=%(objecttype)", stdin=asked).split("\n")
    copied = {PurePosixPath(each) for each in matching(project, repo.path)}
    seen = {
        path
        for path, kind in zip(paths, kinds, strict=True)
        if kind in ("blob", "tree") or not copied.isdisjoint((path, *path.parents))
    }
    missing = (found[0] for found in meanings if seen.isdisjoint(found))
    return tuple(dict.fromkeys(path_as_text(str(path)) for path in missing))


def _meanings(top: Path, starts: list[Path], name: str) -> Iterator[PurePosixPath]:
    """The files of the checkout that have this name, outside git's own folder and submodules."""
    if not name.isprintable():
        return
    for start in starts:
        # Those of `Path` raise for a word that can be no path.
        path = Path(os.path.realpath(start / os.path.expanduser(name)))  # noqa: PTH111
        if os.path.exists(path) and top in path.parents:  # noqa: PTH110
            within = path.relative_to(top)
            is_nested = any(
                (top / each / ".git").exists() for each in (within, *within.parents[:-1])
            )
            if ".git" not in within.parts and not is_nested and str(within).isprintable():
                yield PurePosixPath(within.as_posix())
