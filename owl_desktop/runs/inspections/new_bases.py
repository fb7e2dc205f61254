"""The newer commit of a Job's base, and the Job's work merged onto it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.records import TryNewBase
from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git import merging
from owl_desktop.git.repo import HEADS, Repo, UnfitError
from owl_desktop.runs.branches import bases
from owl_desktop.runs.branches.branch import JobBranch, Position
from owl_desktop.runs.branches.ref_marks import RefMarks
from owl_desktop.runs.orders import Parent
from owl_desktop.runs.tools import open_repo
from owl_desktop.runs.workshop import Work

_MESSAGE = "A trial merge, for the checks"


def newer_base(repo: Repo, workspace: Workspace, changes: Changes) -> str | None:
    """The base's freshest commit, unless the Job's work stands on it already."""
    local = bases.local_base(repo, workspace.base)
    upstream = bases.upstream_tips(repo, local, JobBranch(repo, workspace).upstream_ref)
    base = bases.freshest(repo, local, upstream)
    return None if repo.contains(changes.head, base) else base


def merged_onto(repo: Repo, base: str, changes: Changes, parent: Parent | None) -> Position:
    """The Job's own work on top of `base`, in commits that no ref holds.

    Raises `MergeConflictError`.
    """
    if repo.contains(base, changes.fork):
        return Position(base, merging.merge_commit(repo, base, changes.head, _MESSAGE))
    if parents_tip := bases.unmerged_tip(repo, parent, base):
        base = merging.merge_commit(repo, base, parents_tip, _MESSAGE)
    return Position(base, merging.squash_commit(repo, base, changes.fork, changes.head, _MESSAGE))


class _Look(NamedTuple):
    found: TryNewBase | None
    refs: tuple[str, ...]  # those that it rests on
    marks: object


class NewBases:
    """Asks git again only when one of the refs that matter to a Job has moved."""

    def __init__(self, cancelled: Callable[[], bool]) -> None:
        self._cancelled = cancelled
        self._known: dict[int, _Look] = {}

    def of(self, works: Sequence[Work]) -> dict[int, TryNewBase]:
        looks, ref_marks = {}, RefMarks()
        for work in works:
            with suppress(OwlError, OSError):
                if work.changes and work.changes.files:
                    looks[work.job_id] = self._look(work, work.changes, ref_marks)
        self._known = looks
        return {job_id: look.found for job_id, look in looks.items() if look.found}

    def _look(self, work: Work, changes: Changes, ref_marks: RefMarks) -> _Look:
        def marks_of(refs: tuple[str, ...]) -> object:
            return ref_marks.of(work.project, refs), work.workspace, work.changes

        known = self._known.get(work.job_id)
        if known and known.marks == marks_of(known.refs):
            return known
        refs: tuple[str, ...] = (HEADS + work.workspace.base,)
        marks = marks_of(refs)
        try:
            repo = open_repo(work.project, self._cancelled)
            if upstream := bases.local_base(repo, work.workspace.base).upstream:
                marks = marks_of(refs := (*refs, upstream))
            base = newer_base(repo, work.workspace, changes)
        except UnfitError:  # the base is gone, and stays so until its ref is back
            base = None
        return _Look(TryNewBase(changes.head, base) if base else None, refs, marks)
