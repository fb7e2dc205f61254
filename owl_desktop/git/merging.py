"""Merges a Job's work into its base, and notices when the user has done so."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from owl_desktop.core.conversations.records import Uncommitted
from owl_desktop.core.errors import OwlError
from owl_desktop.core.landing.changelogs import is_changelog
from owl_desktop.core.limits import MAX_SHOWN_FILE_BYTES
from owl_desktop.core.text import name_paths
from owl_desktop.git.additions import join_additions
from owl_desktop.git.contents import file_at
from owl_desktop.git.handed_over import as_handed_over, replacing
from owl_desktop.git.repo import HEADS, OWL_IDENTITY, Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.status import read_status
from owl_desktop.git.trees import Blob, read, with_files, write

_THROWAWAY_DATE = "2000-01-01T00:00:00Z"  # so that asking again makes no new object


class MergeConflictError(OwlError):
    def __init__(self, paths: list[str]) -> None:
        super().__init__(f"conflicts in {name_paths(paths)}")
        self.paths = paths


def is_merged(repo: Repo, fork: str, head: str, base: str) -> bool:
    """Whether `base` has the work from `fork` to `head`: by a merge, a rebase or a squash."""
    if fork != head and repo.contains(fork, base):
        return False
    if repo.contains(base, head):
        return True
    try:
        if applied_tree(repo, fork, head, base) == repo.git("rev-parse", f"{base}^{{tree}}"):
            return True
    except MergeConflictError:
        pass  # as it would if the base had taken the work, and changed it since
    return any(
        _has_equivalents(repo, base, fork, tip) for tip in (_squashed(repo, head, fork), head)
    )


def _has_equivalents(repo: Repo, base: str, fork: str, head: str) -> bool:
    marks = repo.git("cherry", base, head, fork).splitlines()
    return bool(marks) and all(mark.startswith("-") for mark in marks)


def merge_commit(repo: Repo, base: str, head: str, message: str) -> str:
    """The commit that a merge would leave the base at. Touches no ref and no file."""
    if repo.contains(head, base):
        return head
    return repo.commit_tree(merged_tree(repo, base, head), [base, head], message)


def squash_commit(repo: Repo, base: str, fork: str, head: str, message: str) -> str:
    """Like `merge_commit`, but brings nothing from before `fork`."""
    return repo.commit_tree(applied_tree(repo, fork, head, base), [base], message)


def applied_tree(repo: Repo, fork: str, head: str, base: str) -> str:
    # With `fork` as their common parent, git takes it as the merge base.
    return merged_tree(repo, _squashed(repo, base, fork), head)


def replayed_tree(repo: Repo, fork: str, head: str, base: str) -> tuple[str, list[str]]:
    """Like `applied_tree`, but a conflict is marked in its file. Also returns those paths."""
    ours = _squashed(repo, base, fork)
    git = repo.git.using({"merge.conflictStyle": "merge"})
    tree, conflicts = _merge(repo.through(git), ours, head)
    marked = {}
    for path, stages in conflicts.items():
        found = file_at(repo, tree, path)
        if found and found[1] <= MAX_SHOWN_FILE_BYTES and "3" in stages and stages["3"].is_file:
            text = read(repo, Blob(stages["3"].mode, found[0]))
            text = text.replace(f"< {ours}", "< the base").replace(f"> {head}", "> as reviewed")
            marked[path] = write(repo, text, stages["3"].mode)
    return with_files(repo, tree, marked) if marked else tree, list(conflicts)


def _squashed(repo: Repo, commit: str, parent: str) -> str:
    git = repo.git.using(OWL_IDENTITY).with_env(
        GIT_AUTHOR_DATE=_THROWAWAY_DATE, GIT_COMMITTER_DATE=_THROWAWAY_DATE
    )
    return git("commit-tree", "--no-gpg-sign", "-p", parent, "-m", "-", f"{commit}^{{tree}}")


def _merge(repo: Repo, ours: str, theirs: str) -> tuple[str, dict[str, dict[str, Blob]]]:
    """The tree, and the versions of each path that conflicts, by their stage."""
    merge = ("merge-tree", "--write-tree", "-z", "--no-messages", ours, theirs)
    answer = repo.git.attempt(*merge, seconds=LONG_DEADLINE_SECONDS)
    tree, *rows = answer.out.rstrip("\0").split("\0")
    if answer.status == 0:
        return tree, {}
    if answer.status != 1 or not tree:
        raise repo.git.failure("merge-tree", answer)
    conflicts: dict[str, dict[str, Blob]] = defaultdict(dict)
    for fields, _, path in (row.partition("\t") for row in rows):
        mode, blob, stage = fields.split(" ")
        conflicts[path][stage] = Blob(mode, blob)
    if not conflicts:
        raise MergeConflictError([])
    return tree, conflicts


def merged_tree(repo: Repo, ours: str, theirs: str) -> str:
    tree, conflicts = _merge(repo, ours, theirs)
    if not conflicts:
        return tree
    joined = {
        path: join_additions(repo, *map(stages.get, "123"))
        for path, stages in conflicts.items()
        if is_changelog(path)
    }
    if (left := [path for path in conflicts if not joined.get(path)]) or not joined:
        raise MergeConflictError(left)
    return with_files(repo, tree, joined)


def advance(
    repo: Repo, branch: str, old: str, new: str, handed_over: Sequence[Uncommitted] = ()
) -> None:
    """Moves one of the user's branches forward, with its checkout if it has one.

    The only uncommitted files that it may replace are those that are as in `handed_over`.
    """
    checkouts = [path for path in repo.checkouts_of(branch) if path.is_dir()]
    if len(checkouts) > 1:
        raise OwlError(
            f"{branch} is checked out in both {checkouts[0]} and {checkouts[1]}. "
            "Switch one of them to another branch, then merge again."
        )
    if checkouts:
        _advance_checkout(repo, checkouts[0], branch, old, new, handed_over)
    else:
        repo.git("update-ref", "-m", "owl: merge", HEADS + branch, new, old)


def _advance_checkout(
    repo: Repo, checkout: Path, branch: str, old: str, new: str, handed_over: Sequence[Uncommitted]
) -> None:
    git = repo.git.at(checkout)
    status = read_status(git)
    if status.branch == branch and status.head != old:
        raise OwlError(f"{branch} moved meanwhile, so nothing was merged. Try again.")
    if status.branch != branch or status.conflicts:
        raise OwlError(
            f"A rebase, merge or bisection of {branch} is unfinished in {checkout}. "
            "Finish or abort it, then merge again."
        )
    touched = set(git("diff-tree", "-r", "-z", "--name-only", old, new).split("\0"))
    dirty = touched.intersection(status.changed + status.untracked)
    known = as_handed_over(Repo(git), old, dirty, handed_over)
    if in_the_way := sorted(dirty.difference(*known.values())):
        raise _would_touch(checkout, in_the_way)
    with replacing(Repo(git), old, new, known):
        steady = git.to_the_end().using({f"branch.{branch}.mergeOptions": ""})
        answer = steady.attempt(
            *("merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore"),
            *("--no-verify-signatures", new),
            seconds=LONG_DEADLINE_SECONDS,
        )
        if answer.status:  # git knows more ways to be in the way, and lists such files indented
            listed = [line[1:] for line in answer.error.splitlines() if line.startswith("\t")]
            raise _would_touch(checkout, listed) if listed else git.failure("merge", answer)


def _would_touch(checkout: Path, paths: list[str]) -> OwlError:
    return OwlError(
        f"Merging would touch uncommitted work in {checkout}: {name_paths(paths)}. "
        "Commit, stash or move it, then merge again."
    )
