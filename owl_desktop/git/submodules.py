"""Submodules in Owl's worktrees, each of which has clones of its own."""

from collections.abc import Iterable

from owl_desktop.git.repo import UnfitError, git_folder
from owl_desktop.git.runner import LONG_DEADLINE_SECONDS, Git, GitError
from owl_desktop.git.staging import stage_everything
from owl_desktop.git.status import read_status
from owl_desktop.git.worktree import Worktree
from owl_desktop.system.folders import delete_folder


def declared(git: Git) -> dict[str, str]:
    """The name of each submodule, by its path."""
    if not (git.folder / ".gitmodules").is_file():
        return {}
    query = ("config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$")
    entries = [entry.partition("\n") for entry in git.attempt(*query).out.split("\0") if entry]
    return {path: key.removeprefix("submodule.").removesuffix(".path") for key, _, path in entries}


def check_out(worktree: Worktree) -> None:
    """Fills in the submodules that the user has initialised; initialising edits their config."""
    names = declared(worktree.git).values()
    if not names:
        return
    clones = {name: worktree.repo.common / "modules" / name for name in names}
    nearby = {f"submodule.{name}.url": str(path) for name, path in clones.items() if path.is_dir()}
    update = ("submodule", "--quiet", "update", "--checkout", "--force")
    try:
        # The user's own clones need no network, and hold the commits that were never pushed.
        local = worktree.git.using(nearby | {"protocol.file.allow": "always"})
        if not nearby or local.attempt(*update, seconds=LONG_DEADLINE_SECONDS).status:
            _fetch_from_origins(worktree, names)
            worktree.git(*update, seconds=LONG_DEADLINE_SECONDS)
        inner = "git submodule --quiet update --init --recursive --checkout"
        worktree.git("submodule", "--quiet", "foreach", inner, seconds=LONG_DEADLINE_SECONDS)
    except GitError as error:
        raise UnfitError(
            f"A submodule could not be checked out. Run “git submodule update” in "
            f"{worktree.repo.path}, then retry the Job.\n{error.message}"
        ) from error


def _fetch_from_origins(worktree: Worktree, names: Iterable[str]) -> None:
    for name in names:
        clone = worktree.admin / "modules" / name
        url = worktree.repo.config.get(f"submodule.{name}.url")
        if url and clone.is_dir():
            worktree.git.at(clone)("config", "remote.origin.url", url)


def commit_within(git: Git, paths: Iterable[str], message: str) -> None:
    """Commits what is uncommitted in these submodules, so that their parent can record it."""
    for inner in _populated(git, paths):
        status = read_status(inner)
        if not status.clean:
            commit_within(inner, status.submodules, message)
            stage_everything(inner, status)
            inner("commit", "--quiet", "--allow-empty", "--message", message)


def keep_commits(worktree: Worktree, paths: Iterable[str], refs: str) -> None:
    """Copies these submodules' commits to where they outlive the worktree."""
    names = declared(worktree.git)
    for path in paths:
        if path in names and git_folder(worktree.path / path):
            source = worktree.git.at(worktree.path / path)
            clone = worktree.repo.common / "modules" / names[path]
            keeper = worktree.repo.git.at(clone) if clone.is_dir() else worktree.repo.git
            keeper.using({"protocol.file.allow": "always"})(
                *("fetch", "--quiet", "--no-tags", "--no-write-fetch-head"),
                *("--no-recurse-submodules", str(source.folder)),
                f"+HEAD:{refs}/submodules/{source('rev-parse', 'HEAD')}",
                seconds=LONG_DEADLINE_SECONDS,
            )


def own_commit(worktree: Worktree, path: str, fork: str) -> tuple[str, list[str]] | None:
    """A submodule's commit and the files that it changes, if it was made in this worktree."""
    if not git_folder(worktree.path / path):
        return None
    inner = worktree.git.at(worktree.path / path)
    before = worktree.git.attempt("rev-parse", "--quiet", "--verify", f"{fork}:{path}").out.split()
    own = ("--ignore-missing", "HEAD", "--not", "--remotes", "--tags", *before, "--")
    if not (commit := inner("rev-list", "--max-count=1", *own)):
        return None
    names = inner("log", "-z", "--name-only", "--no-show-signature", "--format=", *own)
    return commit, sorted(set(names.split("\0")) - {""})


def uncommitted(git: Git, paths: Iterable[str]) -> list[str]:
    """The changed and untracked files in these submodules, by their paths in the parent."""
    found = []
    for inner in _populated(git, paths):
        status, folder = read_status(inner), inner.folder.relative_to(git.folder).as_posix()
        within = [*status.changed, *status.untracked, *uncommitted(inner, status.submodules)]
        found += [f"{folder}/{path}" for path in within]
    return found


def discard_within(git: Git, paths: Iterable[str]) -> None:
    """Puts these submodules back at the commits that their parent records."""
    for inner in _populated(git, paths):
        path = inner.folder.relative_to(git.folder).as_posix()
        recorded = git.attempt("rev-parse", "--quiet", "--verify", f"HEAD:{path}").out.strip()
        if inner.attempt("checkout", "--quiet", "--force", "--detach", recorded or "HEAD").status:
            # It lacks that commit. Empty, it counts as unchanged until it is filled in again.
            delete_folder(inner.folder)
            inner.folder.mkdir()
        else:
            inner("clean", "--quiet", "-ffd")
            discard_within(inner, read_status(inner).submodules)


def _populated(git: Git, paths: Iterable[str]) -> list[Git]:
    return [git.at(git.folder / path) for path in paths if git_folder(git.folder / path)]
