"""Puts the work of Jobs on top of a base, one after another, in commits that no ref holds."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property

from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Finding
from owl_desktop.core.landing.clashes import Sorter
from owl_desktop.core.landing.records import Landed
from owl_desktop.core.projects import MergeStyle
from owl_desktop.core.text import first_line, printable
from owl_desktop.core.work import Changes
from owl_desktop.git import merging
from owl_desktop.git.changes import as_text
from owl_desktop.git.repo import Repo
from owl_desktop.git.rewriting import Committer
from owl_desktop.git.trees import tree_of
from owl_desktop.runs.branches import bases
from owl_desktop.runs.branches.branch import JobBranch
from owl_desktop.runs.orders import Stack, Work
from owl_desktop.runs.workshop import Draft

_NO = ("false", "no", "off", "0")


class Stacker:
    """The `Trials` of a rehearsal, but for the checks. It sees the base as it was at first."""

    def __init__(self, repo: Repo, stack: Stack) -> None:
        self._repo = repo
        self._stack = stack
        self._local = bases.local_base(repo, stack.base)
        self.tip = self._local.commit
        fast_forward = repo.config.get("merge.ff", "").lower()
        is_linear = fast_forward == "only" and stack.style is MergeStyle.MERGE
        self.style = MergeStyle.REBASE if is_linear else stack.style
        self._fast_forwards = fast_forward not in _NO
        self.present = tuple(work.job_id for work in stack.works if self._is_present(work))
        self._works = {w.job_id: w for w in stack.works if w.job_id not in self.present}
        self._trials: dict[tuple[int, ...], str | merging.MergeConflictError] = {}

    @cached_property
    def start(self) -> str:
        """The base's tip, or the commit of its upstream that a Job stands on, if that is ahead."""
        start = self.tip
        for job in self._on_upstream:
            if self._repo.contains(fork := self._changes(job).fork, start):
                start = fork
        return start

    @cached_property
    def parents(self) -> dict[int, int]:
        """The Job that each builds on, if the base lacks that one's work."""
        found = {}
        for job, work in self._works.items():
            if work.dropped_parent:
                found[job] = work.dropped_parent
            elif work.parent and bases.unmerged_tip(self._repo, work.parent, self.start):
                found[job] = work.parent.job_id
        return found

    @cached_property
    def rivals_tried(self) -> tuple[int, ...]:
        """The accepted rivals whose work is on the base, or back among these Jobs."""
        found = []
        for work in self._stack.accepted_rivals:
            with suppress(OwlError):  # its commit is gone, so nothing shows that the base has it
                if work.job_id in self._works or self._is_present(work):
                    found.append(work.job_id)
        return tuple(sorted(found))

    def to_merge(self, works: Sequence[Work]) -> list[int]:
        return [work.job_id for work in works if work.job_id in self._works]

    def commit_of(self, jobs: Sequence[int]) -> str:
        """The result, in a commit that is good only for checking. Raises `MergeConflictError`."""
        commit = self.start
        for count, job in enumerate(jobs, 1):
            key = tuple(jobs[:count])
            if key not in self._trials:
                try:
                    self._trials[key] = self._trial(commit, job)
                except merging.MergeConflictError as conflict:
                    self._trials[key] = conflict
            if isinstance(result := self._trials[key], Exception):
                raise result
            commit = result
        return commit

    def tree_of(self, jobs: Sequence[int]) -> str:
        return tree_of(self._repo, self.commit_of(jobs))

    def conflicts(self, jobs: Sequence[int]) -> Sequence[str]:
        try:
            self.commit_of(jobs)
        except merging.MergeConflictError as conflict:
            return [as_text(path) for path in conflict.paths] or ["a renamed folder"]
        return ()

    def new_failure(self, jobs: Sequence[int]) -> Finding | None:
        return None

    def files_of(self, job: int) -> Collection[str]:
        return {
            path for each in self._changes(job).files for path in (each.path, each.old_path) if path
        }

    def draft(self) -> Draft:
        sorter = Sorter(self, self.parents)
        sorter.add(list(self._works))
        trees = {job: self.tree_of(sorter.merged[:n]) for n, job in enumerate(sorter.merged, 1)}
        own = [job for job in trees if trees[job] == tree_of(self._repo, self._changes(job).head)]
        beneath = {job: self.commit_of(sorter.merged[:n]) for n, job in enumerate(sorter.merged)}
        is_merge = self.style is MergeStyle.MERGE
        return Draft(
            pulls=self.start != self.tip,
            squashed=tuple(j for j in trees if is_merge and not self._keeps_history(beneath[j], j)),
            tip=self.tip,
            style=self.style,
            trees=trees,
            present=self.present,
            aside=sorter.aside,
            as_checked=tuple(own),
        )

    def make_commits(self, draft: Draft) -> dict[int, Landed]:
        """Each Job ends at the very tree that the draft has for it, whatever the style."""
        committer = Committer(self._repo, sign=self._repo.is_set("commit.gpgsign"))
        steps, onto = {}, self.start
        for job, tree in draft.trees.items():
            steps[job] = onto, (onto := self._commit(committer, onto, job, tree))
        return {
            job: Landed(
                head=self._changes(job).head,
                onto=beneath,
                commit=commit,
                before=self.tip,
                after=onto,
                jobs=tuple(steps),
            )
            for job, (beneath, commit) in steps.items()
        }

    def _changes(self, job: int) -> Changes:
        changes = self._works[job].changes
        assert changes, "or it would count as present"
        return changes

    def _is_present(self, work: Work) -> bool:
        repo, changes = self._repo, work.changes
        if changes is None or not changes.files:
            return True
        require_commit(repo, changes)
        if work.landed and repo.contains(self.tip, work.landed):
            return True
        return merging.is_merged(repo, changes.fork, changes.head, self.tip)

    @cached_property
    def _on_upstream(self) -> list[int]:
        """The Jobs that stand on commits which the base has yet to pull."""
        repo, found = self._repo, []
        for job, work in self._works.items():
            fork, fetched = self._changes(job).fork, JobBranch(repo, work.workspace).upstream_ref
            if repo.contains(self.tip, fork):
                continue
            tips = bases.upstream_tips(repo, self._local, fetched)
            is_upstream = any(repo.contains(tip, fork) for tip in tips)
            if is_upstream and not bases.was_taken_off(repo, self._stack.base, self._local, fork):
                found.append(job)
        return found

    def _keeps_history(self, onto: str, job: int) -> bool:
        """Not if what it stands on was squashed, rewritten or dropped, which must stay so."""
        may_pull = self.style is MergeStyle.MERGE and job in self._on_upstream
        return may_pull or self._repo.contains(onto, self._changes(job).fork)

    def _trial(self, onto: str, job: int) -> str:
        changes, message = self._changes(job), f"A trial merge of #{job}"
        if self._keeps_history(onto, job):
            return merging.merge_commit(self._repo, onto, changes.head, message)
        return merging.squash_commit(self._repo, onto, changes.fork, changes.head, message)

    def _commit(self, committer: Committer, onto: str, job: int, tree: str) -> str:
        work, changes = self._works[job], self._changes(job)
        title = first_line(work.title)
        if self.style is MergeStyle.MERGE and self._keeps_history(onto, job):
            head = committer.remake(changes.fork, changes.head)
            if self._fast_forwards and self._repo.contains(head, onto):
                return head
            message = f"Merge branch '{work.workspace.branch}'\n\n{title}"
            return committer.commit(tree, [onto, head], message)
        if self.style is MergeStyle.REBASE or (self.style is MergeStyle.MERGE and committer.signs):
            rebased = committer.rebase(onto, changes.fork, changes.head, tree)
            if rebased:
                return rebased
        return committer.commit(tree, [onto], f"{title}\n\n{printable(work.summary).strip()}")


def require_commit(repo: Repo, changes: Changes) -> None:
    if repo.commit_at(changes.head) is None:
        raise OwlError(f"The reviewed commit {changes.head[:12]} is no longer in {repo.path}.")
