"""How finished work relates to its repository now."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.core.work import Changes, Standing
from owl_desktop.git.merging import is_merged
from owl_desktop.git.repo import HEADS, Repo, common_folder, refs_fingerprint
from owl_desktop.runs.branches import bases
from owl_desktop.runs.branches.branch import JobBranch
from owl_desktop.runs.tools import open_repo
from owl_desktop.runs.workshop import Work
from owl_desktop.system.encoding import path_on_disk


class _Judgement(NamedTuple):
    standing: Standing
    refs: tuple[str, ...]  # those that it rests on
    evidence: object


class Standings:
    """Judges a Job again only when one of the refs that matter to it has moved."""

    def __init__(self, cancelled: Callable[[], bool]) -> None:
        self._cancelled = cancelled
        self._known: dict[int, _Judgement] = {}

    def of(self, works: Sequence[Work]) -> dict[int, Standing]:
        judged = {}
        for work in works:
            with suppress(OwlError, OSError):
                if work.changes and work.changes.files:
                    judged[work.job_id] = self._judgement(work, work.changes)
        self._known = judged
        return {job_id: judgement.standing for job_id, judgement in judged.items()}

    def _judgement(self, work: Work, changes: Changes) -> _Judgement:
        known = self._known.get(work.job_id)
        if known and known.evidence == _evidence(work, known.refs):
            return known
        repo = open_repo(work.project, self._cancelled)
        workspaces = [work.workspace, *([work.parent.workspace] if work.parent else [])]
        refs = (
            HEADS + work.workspace.base,
            bases.local_base(repo, work.workspace.base).upstream or HEADS + work.workspace.base,
            *(HEADS + workspace.branch for workspace in workspaces),
        )
        evidence = _evidence(work, refs)  # taken first, so that a move meanwhile is not missed
        return _Judgement(_judge(repo, work, changes), refs, evidence)


def _evidence(work: Work, refs: tuple[str, ...]) -> object:
    moves = refs_fingerprint(common_folder(Path(path_on_disk(work.project.path))), refs)
    return moves, work.workspace, work.changes, work.parent, work.landed


def _judge(repo: Repo, work: Work, changes: Changes) -> Standing:
    branch = JobBranch(repo, work.workspace)
    local = bases.local_base(repo, work.workspace.base)
    upstream = bases.upstream_tips(repo, local, branch.upstream_ref)
    base = bases.freshest(repo, local, upstream)
    tip = branch.tip()
    # The user may have added to the branch, or rebased it, before merging it.
    spans = {(changes.fork, changes.head)}
    if tip and tip != changes.head and (position := branch.position()):
        spans |= {position} if position.fork != position.head else set()
    landed = bool(work.landed and repo.contains(local.commit, work.landed))
    merged = landed or any(
        is_merged(repo, fork, head, commit) for commit in {base, *upstream} for fork, head in spans
    )
    foundation = bases.unmerged_tip(repo, work.parent, base) or base
    is_current = foundation == changes.fork or (
        repo.contains(changes.head, foundation) and repo.contains(foundation, changes.fork)
    )
    return Standing(
        merged=merged,
        base_moved=not (merged or is_current),
        branch_moved=tip not in (None, changes.head),
        branch_missing=tip is None,
        landed=landed,
    )
