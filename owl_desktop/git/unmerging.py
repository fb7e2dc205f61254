"""Moves one of the user's branches back, with its checkout if it has one."""

from contextlib import suppress
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import name_paths
from owl_desktop.git.handed_over import put_back
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS
from owl_desktop.git.status import read_status

_UNFINISHED = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")  # a checkout would forget them


def require_clear_way(repo: Repo, branch: str, old: str, new: str) -> Path | None:
    """Returns the branch's checkout."""
    if repo.commit_at(HEADS + branch) != old:
        raise OwlError(f"{branch} moved meanwhile, so nothing was changed.")
    checkouts = [path for path in repo.checkouts_of(branch) if path.is_dir()]
    if len(checkouts) > 1:
        raise OwlError(
            f"{branch} is checked out in both {checkouts[0]} and {checkouts[1]}. "
            "Switch one of them to another branch, then try again."
        )
    for checkout in checkouts:
        git = repo.git.at(checkout)
        status, own = read_status(git), Repo(git)
        if status.branch != branch or status.conflicts or any(map(own.commit_at, _UNFINISHED)):
            raise OwlError(
                f"A rebase, merge or bisection of {branch} is unfinished in {checkout}. "
                "Finish or abort it, then try again."
            )
        touched = set(git("diff-tree", "-r", "-z", "--name-only", old, new).split("\0"))
        if in_the_way := sorted(touched.intersection(status.changed + status.untracked)):
            raise _would_touch(checkout, in_the_way)
    return next(iter(checkouts), None)


def move_back(repo: Repo, branch: str, old: str, new: str) -> None:
    checkout = require_clear_way(repo, branch, old, new)
    if checkout is None:
        repo.set_refs({HEADS + branch: new}, expecting={HEADS + branch: old}, reason="owl: unmerge")
        return
    git = repo.git.at(checkout)
    # Unlike `reset --keep`, this leaves what the user has staged as it is.
    answer = git.to_the_end().attempt(
        *("checkout", "--quiet", "--no-track", "--no-overwrite-ignore"),
        *("--no-recurse-submodules", "-B", branch, new, "--"),
        seconds=LONG_DEADLINE_SECONDS,
    )
    if answer.status:  # git lists the files in its way indented
        listed = [line[1:] for line in answer.error.splitlines() if line.startswith("\t")]
        raise _would_touch(checkout, listed) if listed else git.failure("checkout", answer)
    with suppress(OwlError):  # the branch has moved, and the Job still holds those files
        put_back(Repo(git), old, new)


def _would_touch(checkout: Path, paths: list[str]) -> OwlError:
    return OwlError(
        f"Unmerging would touch uncommitted work in {checkout}: {name_paths(paths)}. "
        "Commit it elsewhere, stash it or move it, then try again."
    )
