"""Lets a merge replace the uncommitted files that the user handed over with the merged Job."""

import os
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from owl_desktop.core.conversations.records import Uncommitted
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git
from owl_desktop.git.trees import PLAIN_INDEX, Blob, files_of, set_in_index, with_files

Files = Mapping[str, Blob | None]  # `None` is a deleted file


def as_handed_over(
    checkout: Repo, head: str, paths: Collection[str], handed_over: Sequence[Uncommitted]
) -> dict[Uncommitted, Files]:
    """Those of the paths in which the user has changed nothing more, on the disk or the index."""
    found: dict[Uncommitted, Files] = {}
    left = set(paths)
    for given in handed_over:
        if left and checkout.commit_at(given.head):
            then, blobs = files_of(checkout, given.fork), files_of(checkout, given.head)
            files = {path: blobs.get(path) for path in left if blobs.get(path) != then.get(path)}
            staged_only = _staged(checkout.git, head) & _staged(checkout.git, given.head)
            same = set(files) - staged_only - _edited(checkout, head, files)
            if same:
                found[given] = {path: files[path] for path in same}
                left -= same
    return found


@contextmanager
def replacing(
    checkout: Repo, old: str, new: str, found: Mapping[Uncommitted, Files]
) -> Iterator[None]:
    """Takes the files out for a merge from `old` to `new`, and puts them back if that fails."""
    files = {path: blob for each in found.values() for path, blob in each.items()}
    if not files:
        yield
        return
    git, committed = checkout.git.to_the_end(), files_of(checkout, old)
    unstaged = {path: committed.get(path) for path in set(files) - _staged(git, old)}
    dirty = with_files(checkout, old, files)
    checkout.set_refs(
        {
            given.replaced_ref: checkout.commit_tree(
                with_files(checkout, old, each), [old, new], "Uncommitted before the merge"
            )
            for given, each in found.items()
        }
    )
    set_in_index(git, old, files)
    try:
        _switch(git, dirty, old)
        try:
            yield
        except Exception:
            _switch(git, old, dirty)
            raise
    except Exception:
        set_in_index(git, old, unstaged)
        checkout.set_refs({given.replaced_ref: None for given in found})
        raise


def put_back(checkout: Repo, tip: str, target: str) -> None:
    """Once the checkout is back from `tip` at `target`, gives it what that merge had replaced."""
    git = checkout.git.to_the_end()
    for name, ref in checkout.refs("refs/owl/handed-over-*-replaced").items():
        if not checkout.contains(f"{ref.commit}^2", tip):
            continue
        commits = (ref.commit, f"{ref.commit}^", tip, target)
        dirty, before, merged, now = (files_of(checkout, each) for each in commits)
        files = {
            path: dirty.get(path)
            for path in dirty.keys() | before.keys()
            if now.get(path) == before.get(path) not in (dirty.get(path), merged.get(path))
        }
        if files:
            _switch(git, target, with_files(checkout, target, files))
            set_in_index(git, target, {path: now.get(path) for path in files})
            checkout.set_refs({name: None})


def _switch(git: Git, old: str, new: str) -> None:
    """Touches only the paths in which the trees differ, and refuses if one of them was edited."""
    git.attempt("update-index", "-q", "--refresh", seconds=LONG_DEADLINE_SECONDS)
    git("read-tree", "-m", "-u", "--no-recurse-submodules", old, new, seconds=LONG_DEADLINE_SECONDS)


def _staged(git: Git, commit: str) -> set[str]:
    compare = ("diff-index", "--cached", "--ita-invisible-in-index", "-z", "--name-only")
    return set(git(*compare, commit).split("\0"))


def _edited(checkout: Repo, head: str, files: Files) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        git = checkout.git.using(PLAIN_INDEX | {"core.ignoreStat": "false"})
        git = git.with_env(GIT_INDEX_FILE=str(Path(folder, "index")))
        set_in_index(git, head, files)
        git.attempt("update-index", "-q", "--refresh", seconds=LONG_DEADLINE_SECONDS)
        edited = set(git("diff-files", "-z", "--name-only").split("\0"))
    deleted = (path for path, blob in files.items() if not blob)
    return edited | {path for path in deleted if os.path.lexists(checkout.path / path)}
