"""The keys that filters such as git-crypt keep in the git folder, where a worktree has none."""

import shutil
from pathlib import Path

from owl_desktop.core.limits import MIB
from owl_desktop.git.repo import Repo, git_folder
from owl_desktop.system.folders import delete_folder

_MAX_BYTES = MIB  # more than that is a cache
# Git's other files are named in capitals, or after one of these and a dot.
_GITS_OWN = {
    *("branches", "commondir", "config", "description", "gc", "gitdir", "hooks", "index", "info"),
    *("lfs", "locked", "logs", "modules", "objects", "packed-refs", "rebase-apply", "rebase-merge"),
    *("refs", "reftable", "remotes", "rr-cache", "sequencer", "shallow", "sharedindex"),
    *("fsmonitor--daemon", "worktrees"),
}


def may_need_keys(repo: Repo) -> bool:
    return bool(_not_gits(repo)) and any(
        key.startswith("filter.") and not key.startswith("filter.lfs.") for key in repo.config
    )


def copy_keys(repo: Repo, admin: Path) -> None:
    """Copies, not links, so that nothing in a worktree can change or delete the user's keys."""
    for entry in filter(_is_small, _not_gits(repo)):
        if entry.is_dir():
            delete_folder(admin / entry.name)
            shutil.copytree(entry, admin / entry.name, symlinks=True)
        elif entry.is_file():
            shutil.copyfile(entry, admin / entry.name)
            (admin / entry.name).chmod(0o600)


def _not_gits(repo: Repo) -> list[Path]:
    return [
        entry
        for entry in (git_folder(repo.path) or repo.common).iterdir()
        if entry.name.partition(".")[0] not in _GITS_OWN and not entry.name[:1].isupper()
    ]


def _is_small(entry: Path) -> bool:
    room = _MAX_BYTES
    for path in entry.rglob("*") if entry.is_dir() else [entry]:
        room -= path.lstat().st_size
        if room < 0 or not (path.is_file() or path.is_dir() or path.is_symlink()):
            return False
    return True
