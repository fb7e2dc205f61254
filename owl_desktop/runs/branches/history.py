"""Keeps out of a branch's history what its review would not show."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.git.changes import Entry, as_text
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.staging import is_within
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.job_tree import JobTree
from owl_desktop.runs.branches.withholding import MAX_SECRET_BYTES

_WRITES = (
    *("log", "--full-history", "--diff-merges=first-parent", "--no-renames", "--no-abbrev"),
    *("--diff-filter=AMT", "--no-show-signature", "--no-relative", "--format=", "--raw", "-z"),
)
_BLOBS_READ_AT_ONCE = 32


class Write(NamedTuple):
    path: str
    blob: str


def unshown_writes(repo: Repo, position: Position, entries: list[Entry]) -> list[Write]:
    """What the commits write to paths that the diff lacks, and that the base does not have."""
    fields = repo.git(*_WRITES, f"{position.fork}..{position.head}", "--").split("\0")
    rows = [(row.split(" "), path) for row, path in zip(fields[::2], fields[1::2], strict=False)]
    shown = {entry.path for entry in entries}
    writes = [Write(path, row[3]) for row, path in rows if path not in shown]
    return _not_in(repo, position.fork, writes)


def _not_in(repo: Repo, commit: str, writes: list[Write]) -> list[Write]:
    """A merge of the base writes all that the base changed."""
    if not writes:
        return []
    listed = repo.git("ls-tree", "-r", "-z", commit, seconds=LONG_DEADLINE_SECONDS).split("\0")
    rows = (row.partition("\t") for row in listed if row)
    held = {Write(path, fields.split(" ")[2]) for fields, _, path in rows}
    return [write for write in writes if write not in held]


def names_of(writes: list[Write]) -> tuple[str, ...]:
    return tuple(sorted({as_text(write.path) for write in writes})[:MAX_PATHS_LISTED])


def holds_secret(tree: JobTree, writes: list[Write]) -> bool:
    """Whether one of these is a copied file, or a copy of one."""
    if any(is_within(write.path, tree.copied) for write in writes):
        return True
    secrets = tree.withholding.secrets() if writes else set()
    return bool(secrets) and any(
        secret in held for held in _contents(tree.repo, writes) for secret in secrets
    )


def _contents(repo: Repo, writes: list[Write]) -> Iterator[bytes]:
    blobs = list(dict.fromkeys(write.blob for write in writes))
    sizes = repo.git("cat-file", "--batch-check", stdin="\n".join(blobs) + "\n").split("\n")
    rows = [row.split(" ") for row in sizes]
    small = [row[0] for row in rows if row[1] == "blob" and int(row[2]) <= MAX_SECRET_BYTES]
    for start in range(0, len(small), _BLOBS_READ_AT_ONCE):
        batch = "\n".join(small[start : start + _BLOBS_READ_AT_ONCE]) + "\n"
        yield os.fsencode(repo.git("cat-file", "--batch", stdin=batch))


def squash(tree: JobTree, position: Position) -> Position:
    """Makes one commit of the branch, since a push would carry a secret that its history holds."""
    repo, span = tree.repo, f"{position.fork}..{position.head}"
    told = repo.git("rev-list", "--reverse", "--no-commit-header", "--format=%B", span)
    message = f"{tree.message}\n\n{told}"
    squashed = repo.commit_tree(f"{position.head}^{{tree}}", [position.fork], message)
    tree.remarks.add(
        "Owl squashed the branch, since its history held a copied file or a copy of one. "
        f"The commits are saved as {tree.branch.keep_undone(position.head)}"
    )
    tree.branch.move(squashed)
    return position._replace(head=squashed)


def is_open_checkpoint(branch: JobBranch, head: str, reviewed: Collection[str]) -> bool:
    """Whether `head` is a commit of Owl's that no review, host, branch or other Job has."""
    if head in reviewed or branch.repo.commit_at(branch.checkpoint_ref) != head:
        return False
    holders = branch.repo.refs(f"--contains={head}")
    return all(name == branch.ref or name.startswith(f"{branch.hidden}/") for name in holders)


def follow_rebase(branch: JobBranch, checkpoint: str, moved: Position) -> str | None:
    """The checkpoint's new commit, unless the rebase dropped it as already in the base."""
    show = ("log", "--no-walk=unsorted", "--no-show-signature", "--format=%at %s")
    marks = branch.repo.git(*show, checkpoint, moved.head).split("\n")
    if moved.head == moved.fork or len(set(marks)) > 1:
        return None
    branch.record(moved, is_checkpoint=True)
    return moved.head


def reopen(tree: JobTree, checkpoint: str) -> None:
    """Turns the checkpoint back into uncommitted changes. A hidden ref still holds it."""
    git = tree.worktree.git
    tree.branch.keep_undone(checkpoint)
    git("reset", "--quiet", "--soft", f"{checkpoint}^")
    # The rest is unstaged, so that a scratch file does not ride along with the Agent's next commit.
    added = git("diff-index", "--cached", "-z", "--name-only", "--diff-filter=A", "HEAD")
    forced = added and git.attempt("check-ignore", "--no-index", "-z", "--stdin", stdin=added).out
    git("reset", "--quiet", seconds=LONG_DEADLINE_SECONDS)
    if forced:
        git("update-index", "--add", "--remove", "-z", "--stdin", stdin=forced)


def restore_checkpoint(branch: JobBranch, position: Position) -> Position:
    """For a worktree that was deleted while the last checkpoint was undone into it."""
    checkpoint = branch.repo.commit_at(branch.checkpoint_ref)
    is_undone = checkpoint and branch.repo.commit_at(branch.undone_ref(checkpoint))
    if not (checkpoint and is_undone) or branch.is_taken():
        return position
    is_last = branch.repo.commit_at(branch.head_ref) == checkpoint
    if not is_last or branch.repo.commit_at(f"{checkpoint}^") != position.head:
        return position
    branch.move(checkpoint)
    return position._replace(head=checkpoint)
