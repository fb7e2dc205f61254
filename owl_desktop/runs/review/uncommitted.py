"""Makes a tree of a worktree in which an Agent is at work, and leaves no trace."""

import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from owl_desktop.core.limits import MAX_SHOWN_FILE_BYTES
from owl_desktop.git import filter_keys
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.staging import is_within
from owl_desktop.git.trees import PLAIN_INDEX
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.job_tree import JobTree


@contextmanager
def snapshot(tree: JobTree) -> Iterator[tuple[Repo, str]]:
    """The tree, and the repository through which it can be read until the block ends.

    The index and the new objects are in a folder of their own. So the Agent meets no lock, and a
    file that Owl would never commit does not get into the repository.
    """
    repo, worktree = tree.repo, tree.worktree
    with tempfile.TemporaryDirectory() as folder:
        objects = _make_git_folder(Path(folder), worktree)
        # Git must not find settings through the worktree, where the Agent could plant some.
        # `status` and `add` would, in a submodule.
        git = worktree.git.using(PLAIN_INDEX).with_env(
            GIT_DIR=folder, GIT_WORK_TREE=str(worktree.path), GIT_OBJECT_DIRECTORY=str(objects)
        )
        modified, untracked = (
            set(git("ls-files", "-z", *kind, seconds=LONG_DEADLINE_SECONDS).split("\0")) - {""}
            for kind in (["--modified"], ["--others", "--exclude-standard"])
        )
        seen = modified | (untracked - tree.placeholders(untracked))
        work = (path for path in sorted(seen) if not is_within(path, tree.never_committed))
        paths = "".join(f"{path}\0" for path in work if _can_be_shown(worktree.path / path))
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        git(*update, stdin=paths, seconds=LONG_DEADLINE_SECONDS)
        reader = repo.through(repo.git.with_env(GIT_OBJECT_DIRECTORY=str(objects)))
        yield reader, git("write-tree")


def _make_git_folder(folder: Path, worktree: Worktree) -> Path:
    """A stand-in for the worktree's own. Returns its folder for new objects."""
    repo, objects = worktree.repo, folder / "objects"
    if filter_keys.may_need_keys(repo):
        filter_keys.copy_keys(repo, folder)
    (folder / "HEAD").write_bytes(b"ref: refs/heads/none\n")
    (folder / "commondir").write_bytes(bytes(repo.common) + b"\n")
    (objects / "info").mkdir(parents=True)
    (objects / "info/alternates").write_bytes(bytes(repo.common / "objects") + b"\n")
    for index in (worktree.admin / "index", *worktree.admin.glob("sharedindex.*")):
        with suppress(FileNotFoundError):
            shutil.copy2(index, folder)  # git compares its time with those of the files
    return objects


def _can_be_shown(file: Path) -> bool:
    """A file that is gone can. A repository, a device or a large file cannot."""
    try:
        found = file.lstat()
    except OSError:
        return True
    if stat.S_ISDIR(found.st_mode):
        return not (file / ".git").exists()
    is_file = stat.S_ISREG(found.st_mode) or stat.S_ISLNK(found.st_mode)
    return is_file and found.st_size <= MAX_SHOWN_FILE_BYTES
