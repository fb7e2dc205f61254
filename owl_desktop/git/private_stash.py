"""A stash of a worktree's own, for hooks such as lint-staged. Git shares one among all worktrees.

It lives in a small git folder that borrows the worktree's objects, index and files.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from owl_desktop.git import filter_keys
from owl_desktop.git.config_files import config_text
from owl_desktop.git.worktree import Worktree
from owl_desktop.system.folders import delete_folder

_LOG_ENTRY = re.compile(rb"^[0-9a-f]+ ([0-9a-f]+) ", re.MULTILINE)

# For the stand-in, which has set $git, $place and $stash. It is a function, so "$@" is the command.
SCRIPT = """\
with_private_stash() {
  at() { "$git" -C "$place" rev-parse --path-format=absolute "$@"; }
  [ "$(at --git-dir)/owl-stash" -ef "$stash" ] || return 0
  head=$(at HEAD) && index=$(at --git-path index) && objects=$(at --git-path objects) &&
    top=$(at --show-toplevel) && echo "$head" > "$stash/HEAD" || exit 1
  cp "$stash"/../sharedindex.* "$stash" 2>/dev/null
  cp -R "$stash/../info" "$stash" 2>/dev/null
  export GIT_DIR="$stash" GIT_WORK_TREE="$top"
  GIT_INDEX_FILE=$index GIT_OBJECT_DIRECTORY=$objects exec "$git" "$@"
}
"""


def folder_of(worktree: Worktree) -> Path:
    return worktree.admin / "owl-stash"  # there, a sandbox lets it be written


def prepare(worktree: Worktree, includes: Iterable[Path]) -> None:
    folder, repo = folder_of(worktree), worktree.repo
    for name in ("refs", "objects", "info"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for file in repo.common.glob("info/*"):
        if file.name in ("exclude", "attributes"):
            (folder / "info" / file.name).write_bytes(file.read_bytes())
    files = (repo.common / "config", worktree.admin / "config.worktree", *includes)
    settings = [
        ("core.repositoryformatversion", "1"),
        ("extensions.objectformat", repo.config.get("extensions.objectformat", "sha1")),
        ("lfs.storage", (repo.common / "lfs").as_posix()),
        *(("include.path", file.as_posix()) for file in files),
        ("core.bare", "false"),
        ("core.hooksPath", (folder / "hooks").as_posix()),
    ]
    (folder / "config").write_bytes(config_text(settings))
    if filter_keys.may_need_keys(repo):
        filter_keys.copy_keys(repo, folder)


def entries(worktree: Worktree) -> list[str]:
    """Read from the log's file: the Agent can write this folder's config, so no git runs in it."""
    log = folder_of(worktree) / "logs/refs/stash"
    stashed = _LOG_ENTRY.findall(log.read_bytes()) if log.is_file() else []
    return [commit for entry in stashed if (commit := worktree.repo.commit_at(entry.decode()))]


def clear(worktree: Worktree) -> None:
    delete_folder(folder_of(worktree))
