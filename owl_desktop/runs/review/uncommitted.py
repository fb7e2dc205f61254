"""Makes a tree of a worktree in which an Agent is at work, and leaves no trace."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from owl_desktop.core.limits import MAX_SHOWN_FILE_BYTES
from owl_desktop.git.repo import Repo
from owl_desktop.git.staging import stage_everything
from owl_desktop.git.status import read_status
from owl_desktop.git.trees import PLAIN_INDEX
from owl_desktop.runs.branches.job_tree import JobTree


@contextmanager
def snapshot(tree: JobTree) -> Iterator[tuple[Repo, str]]:
    """The tree, and the repository through which it can be read until the block ends.

    The index and the new objects are in a folder of their own. So the Agent meets no lock, and a
    file that Owl would never commit does not get into the repository.
    """
    repo, worktree = tree.repo, tree.worktree
    with tempfile.TemporaryDirectory() as folder:
        index, objects = Path(folder, "index"), Path(folder, "objects")
        (objects / "info").mkdir(parents=True)
        (objects / "info/alternates").write_bytes(bytes(repo.common / "objects") + b"\n")
        with suppress(FileNotFoundError):
            shutil.copy2(worktree.admin / "index", index)  # git compares its time with the files'
        env = {"GIT_OBJECT_DIRECTORY": str(objects)}
        git = worktree.git.using(PLAIN_INDEX).with_env(GIT_INDEX_FILE=str(index), **env)
        status = read_status(git)
        seen = status.changed + status.untracked
        unread = [path for path in seen if _is_unreadable(worktree.path / path)]
        stage_everything(git, status, tree.never_committed, unread=unread)
        yield repo.through(repo.git.with_env(**env)), git("write-tree")


def _is_unreadable(file: Path) -> bool:
    """Too large, or a repository, which git could not read with this index."""
    try:
        is_large = file.lstat().st_size > MAX_SHOWN_FILE_BYTES
        return is_large or (not file.is_symlink() and (file / ".git").exists())
    except OSError:
        return False
