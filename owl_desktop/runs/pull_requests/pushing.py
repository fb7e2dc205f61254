"""Pushes a Job's own commits, and no others, without overwriting anyone's."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line, name_paths, printable
from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git import remotes
from owl_desktop.git.merging import MergeConflictError, applied_tree
from owl_desktop.git.remotes import Place
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.rewriting import Committer
from owl_desktop.git.runner import GitError
from owl_desktop.git.trees import tree_of
from owl_desktop.runs.branches import bases, naming
from owl_desktop.runs.workshop import Work


class Target(NamedTuple):
    """The branch that a pull request asks to be merged into."""

    place: Place
    branch: str
    tip: str | None  # None if the host has no such branch


class Pushed(NamedTuple):
    source: Place
    branch: str
    commit: str
    target: Target
    is_as_checked: bool  # it has the very files that the checks ran on
    is_update: bool
    base_tip: str  # the host's, if it has the base


def last_pushed(repo: Repo, workspace: Workspace) -> tuple[str, str] | None:
    """The Job's branch on the host, and the commit that Owl left it at."""
    prefix = f"{workspace.refs}/pushed/"
    found = ((name.removeprefix(prefix), ref.commit) for name, ref in repo.refs(prefix).items())
    return next(found, None)


class Pusher:
    """It asks the host, since a ref here may still hold what was force-pushed away there."""

    def __init__(self, repo: Repo, work: Work, changes: Changes) -> None:
        self._repo, self._work, self._changes = repo, work, changes
        self._route = remotes.route_for(repo, work.workspace.base)
        self._local = bases.local_base(repo, work.workspace.base).commit
        # Set before a push, so that Owl knows its own commit even if it died before the answer.
        self._attempt_ref = f"{work.workspace.refs}/pushing"
        with _reaching(self._route.source):
            self._on_source = remotes.branches_at(repo, self._route.source)

    def push(self) -> Pushed:
        repo, source = self._repo, self._route.source
        base = self._base()
        target = self._parents_branch(base) or base
        commit, name = self._own_commits(target), self._name()
        theirs = self._tip(source, name, self._on_source)
        if theirs:
            self._require_replaceable(name, theirs, commit)
        record = f"{self._work.workspace.refs}/pushed/{name}"
        is_own = theirs == repo.commit_at(self._attempt_ref)
        repo.set_refs({self._attempt_ref: commit} | ({record: theirs} if theirs and is_own else {}))
        remotes.push(repo, source.remote, commit, name, replacing=theirs)
        repo.set_refs({record: commit})
        return Pushed(
            source=source,
            branch=name,
            commit=commit,
            target=target,
            is_as_checked=tree_of(repo, commit) == tree_of(repo, self._changes.head),
            is_update=theirs is not None,
            base_tip=base.tip or self._changes.fork,
        )

    def _tip(self, place: Place, branch: str, listed: dict[str, str]) -> str | None:
        """Fetches it if need be."""
        if branch not in listed or self._repo.commit_at(listed[branch]):
            return listed.get(branch)
        into = f"{self._work.workspace.refs}/fetched"
        with _reaching(place):
            remotes.fetch(self._repo, place.address, HEADS + branch, into)
        return self._repo.commit_at(into)

    def _base(self) -> Target:
        source, place = self._route
        base = self._work.workspace.base
        upstream = remotes.upstream_of(self._repo, base)
        name = upstream[1].removeprefix(HEADS) if upstream else base
        if place != source:
            with _reaching(place):
                listed = remotes.branches_at(self._repo, place)
            if name in listed:  # or else it is a branch of the fork's own
                return Target(place, name, self._tip(place, name, listed))
        return Target(source, name, self._tip(source, name, self._on_source))

    def _parents_branch(self, base: Target) -> Target | None:
        """The branch of the Job that this one builds on, while the host has not merged that."""
        repo, parent, source = self._repo, self._work.parent, self._route.source
        if not (parent and bases.unmerged_tip(repo, parent, base.tip or self._local)):
            return None
        name, _ = last_pushed(repo, parent.workspace) or (parent.workspace.branch, None)
        if tip := self._tip(source, name, self._on_source):
            return Target(source, name, tip)
        if bases.unmerged_tip(repo, parent, self._local):
            raise OwlError(
                f"#{self._work.job_id} builds on {parent.workspace.branch}. "
                "Merge that, or open its pull request."
            )
        return None

    def _own_commits(self, target: Target) -> str:
        """The Job's commits on a foundation that the host has, signed if the user signs."""
        repo, work, (fork, head) = self._repo, self._work, (self._changes.fork, self._changes.head)
        committer = Committer(repo, sign=repo.is_set("commit.gpgsign"))
        there = f"{target.branch} on {target.place.remote}"
        if repo.contains(target.tip, fork) if target.tip else self._is_published(fork):
            return committer.remake(fork, head)
        if target.tip is None:
            raise OwlError(
                f"There is no {there}, so nothing was pushed. "
                "Push it first, or accept the Job with a merge."
            )
        try:
            tree = applied_tree(repo, fork, head, target.tip)
        except MergeConflictError as conflict:
            raise self._does_not_apply(there, conflict.paths) from conflict
        if tree == tree_of(repo, target.tip):
            raise OwlError(f"{there} has the work of #{work.job_id} already. Nothing was pushed.")
        message = f"{first_line(work.title)}\n\n{printable(work.summary).strip()}"
        return committer.rebase(target.tip, fork, head, tree) or committer.commit(
            tree, [target.tip], message
        )

    def _is_published(self, commit: str) -> bool:
        revisions = "".join(f"^{tip}\n" for tip in self._on_source.values()) + f"{commit}\n"
        return not self._repo.git("rev-list", "-1", "--ignore-missing", "--stdin", stdin=revisions)

    def _does_not_apply(self, there: str, paths: list[str]) -> OwlError:
        job_id, base = self._work.job_id, self._work.workspace.base
        refusal = (
            f"#{job_id} stands on commits that {there} lacks, and its own do not apply without "
            f"them: they conflict in {name_paths(paths)}. Nothing was pushed."
        )
        if self._repo.contains(self._local, self._changes.fork):
            return OwlError(f"{refusal} Push {base} first, or accept the Job with a merge.")
        advice = f"Retry the Job to move it onto {base}."
        return OwlError(f"{refusal} {advice}", remedy=remedies.retry_job(job_id))

    def _name(self) -> str:
        """The one that was pushed before, or else the branch's own, unless that is taken."""
        repo, work, on_host = self._repo, self._work, self._on_source
        if earlier := last_pushed(repo, work.workspace):
            return earlier[0]
        attempted = repo.commit_at(self._attempt_ref)

        def is_usable(name: str) -> bool:
            if (tip := on_host.get(name)) is None:
                return naming.is_free(name, on_host)
            is_part = repo.contains(self._changes.head, tip)
            return tip == attempted or (is_part and not repo.contains(self._changes.fork, tip))

        others = naming.candidates(naming.short_name(work.job_id, work.title), on_host)
        return next(filter(is_usable, itertools.chain([work.workspace.branch], others)))

    def _require_replaceable(self, name: str, theirs: str, commit: str) -> None:
        """Whatever others have pushed must be in the Job, as it is or rebased."""
        repo, work, head = self._repo, self._work, self._changes.head
        _, ours = last_pushed(repo, work.workspace) or (name, head)
        if theirs in (ours, repo.commit_at(self._attempt_ref)) or repo.contains(head, theirs):
            return
        unmatched = ("--right-only", "--cherry-pick", f"{commit}...{theirs}", f"^{ours}")
        if repo.contains(theirs, ours) and not repo.git("rev-list", "-1", *unmatched):
            return
        remote = self._route.source.remote
        raise OwlError(
            f"Someone else has pushed to {name} on {remote}, and #{work.job_id} lacks their "
            f"commits. Nothing was pushed. Run “git pull --no-rebase {remote} {name}” in the "
            "Job's worktree, which a check brings back, and then check it again.",
            remedy=remedies.check_job(work.job_id),
        )


@contextmanager
def _reaching(place: Place) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        refusal = (
            f"Owl cannot reach {place.remote}, so it pushed nothing, and the Job is as it was."
        )
        raise OwlError(f"{refusal}\n{error.message}") from error
