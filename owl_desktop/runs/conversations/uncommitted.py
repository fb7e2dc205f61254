"""Makes a commit of what is uncommitted in the user's checkout, which it only reads."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.conversations.records import Uncommitted
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.projects import Project
from owl_desktop.core.text import name_paths
from owl_desktop.git.changes import as_text
from owl_desktop.git.repo import Repo, UnfitError, git_folder
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.staging import is_within, unstage
from owl_desktop.git.status import Status, read_status
from owl_desktop.git.trees import PLAIN_INDEX, tree_of
from owl_desktop.runs.branches import copying
from owl_desktop.runs.branches.handoff import OWN_FILES
from owl_desktop.runs.branches.withholding import fault_of, secrets_in

_FIELD = "with_changes"
# Where git keeps the state of each operation that the user may be in the middle of.
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
}


class Taken(NamedTuple):
    branch: str | None  # the one that is checked out
    uncommitted: Uncommitted | None  # None if there is nothing to take
    left_out: tuple[str, ...]


def checkout_at(repo: Repo, cwd: str | None) -> Repo:
    """The user may be in a worktree of their own. Elsewhere, it is the Project's checkout."""
    for folder in (Path(cwd), *Path(cwd).parents) if cwd else ():
        with suppress(OSError, UnfitError):
            if (folder / ".git").exists() and Repo(repo.git.at(folder)).common == repo.common:
                return Repo(repo.git.at(folder))
    return repo


def take(repo: Repo, project: Project, message: str) -> Taken:
    """Staged, unstaged and new files alike. Ignored ones stay behind, and so do copied ones."""
    admin = git_folder(repo.path)
    if admin is None or admin == repo.path:
        raise OwlError(f"{repo.path} is a bare repository, so it has no changes.", field=_FIELD)
    status = read_status(repo.git)
    head = _settled_head(status, admin)
    copied = [*copying.matching(project, repo.path), *OWN_FILES]
    new = [path for path in (*status.untracked, *status.added) if not is_within(path, copied)]
    held = secrets_in([repo.path], copied) if new else set()
    # An untracked folder is a repository of its own.
    left_out = {path for path in new if path.endswith("/") or fault_of(repo.path, path, held)}
    left_out |= set(status.submodules)
    paths = {*new, *(set(status.changed) - set(status.added))} - left_out
    # After `git rm --cached`, the file is still on the disk, and may hold what is to stay there.
    untracked = ("diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", head)
    removed = set(repo.git(*untracked).split("\0")) - {""}
    paths -= removed - set(new)
    named = tuple(map(as_text, sorted(left_out)[:MAX_PATHS_LISTED]))
    tree = _tree_with(repo, head, sorted(removed), sorted(paths)) if paths or removed else None
    if tree is None or tree == tree_of(repo, head):
        return Taken(status.branch, None, named)
    commit = repo.commit_tree(tree, [head], message)
    ref = f"refs/owl/handed-over-{secrets.token_hex(4)}"
    repo.set_refs({ref: commit})
    files = repo.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", head, commit)
    uncommitted = Uncommitted(ref=ref, fork=head, head=commit, files=files.count("\0"))
    return Taken(status.branch, uncommitted, named)


def _settled_head(status: Status, admin: Path) -> str:
    if operation := next((name for at, name in _OPERATIONS.items() if (admin / at).exists()), None):
        message = f"Your checkout is in the middle of a {operation}. Finish or abort it first."
        raise OwlError(message, field=_FIELD)
    if status.conflicts:
        message = f"Your checkout has conflicts in {name_paths(status.conflicts)}. Resolve them."
        raise OwlError(message, field=_FIELD)
    if status.head is None:
        raise OwlError("Your checkout's branch has no commit yet. Make one first.", field=_FIELD)
    return status.head


def _tree_with(repo: Repo, head: str, removed: list[str], paths: list[str]) -> str:
    """The tree of `head`, less `removed`, and with `paths` as they are on the disk."""
    with tempfile.TemporaryDirectory() as folder:
        git = repo.git.using(PLAIN_INDEX).with_env(GIT_INDEX_FILE=str(Path(folder, "index")))
        git("read-tree", head, seconds=LONG_DEADLINE_SECONDS)
        unstage(git, removed)
        update = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        git(*update, stdin="".join(f"{path}\0" for path in paths), seconds=LONG_DEADLINE_SECONDS)
        return git("write-tree", "--missing-ok", seconds=LONG_DEADLINE_SECONDS)
