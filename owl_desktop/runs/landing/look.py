"""One look at a repository, shared by all its Jobs, which leaves the repository as it was."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from owl_desktop.core.work import Workspace
from owl_desktop.git.changes import as_text
from owl_desktop.git.repo import HEADS, Ref, Repo
from owl_desktop.runs.branches import bases
from owl_desktop.runs.branches.branch import JobBranch


class Look(ExitStack):
    """Asks git each question once, and at the lowest priority, since the user may be at work."""

    def __init__(self, repo: Repo) -> None:
        super().__init__()
        self.repo = repo.through(repo.git.giving_way(lambda: True))
        self.touched = cache(self._touched)
        self.freshest = cache(self._freshest)
        self._commit_at = cache(self.repo.commit_at)
        self._refs = self.repo.refs(HEADS, "refs/owl/*/upstream")

    @cached_property
    def scratch_repo(self) -> Repo:
        """The same repository, but what a trial merge writes goes to a temporary folder."""
        objects = Path(self.enter_context(TemporaryDirectory(prefix="owl-objects-")))
        (objects / "info").mkdir()
        (objects / "info/alternates").write_bytes(os.fsencode(self.repo.common / "objects"))
        return self.repo.through(self.repo.git.with_env(GIT_OBJECT_DIRECTORY=str(objects)))

    def branch(self, name: str) -> Ref | None:
        return self._refs.get(HEADS + name)

    def base_tips(self, workspace: Workspace) -> tuple[str, ...]:
        """The base's commit, and then what is known of its upstream. The base must exist."""
        local = self._refs[HEADS + workspace.base]
        if not local.upstream.startswith("refs/remotes/"):
            return (local.commit,)
        fetched = self._refs.get(JobBranch(self.repo, workspace).upstream_ref)
        tips = (local.commit, self._commit_at(local.upstream), fetched and fetched.commit)
        return tuple(dict.fromkeys(filter(None, tips)))

    def _freshest(self, tips: tuple[str, ...]) -> str:
        return bases.freshest(self.repo, Ref(tips[0]), tips[1:])

    def _touched(self, tips: Iterable[str], since: Iterable[str]) -> set[str]:
        """The paths that any commit changes which `tips` have and `since` lack."""
        if set(tips) <= set(since):
            return set()
        commits = self.repo.git("rev-list", "--ignore-missing", *tips, "--not", *since)
        listing = ("diff-tree", "--stdin", "--no-commit-id", "--root", "-m", "-r", "-z")
        names = self.repo.git(*listing, "--name-only", stdin=f"{commits}\n") if commits else ""
        return set(map(as_text, names.split("\0")))
