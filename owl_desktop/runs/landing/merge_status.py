"""How a Job's finished work relates to its repository now."""

from msgspec.structs import replace

from owl_desktop.core.record import Record
from owl_desktop.core.work import Changes, Standing
from owl_desktop.git.merging import is_merged
from owl_desktop.runs.branches import bases
from owl_desktop.runs.branches.branch import JobBranch
from owl_desktop.runs.landing.look import Look
from owl_desktop.runs.workshop import Work


class Judgement(Record, frozen=True):
    """A standing, with the commits that it came from."""

    standing: Standing
    branches: tuple[str | None, ...]  # the Job's own, and its parent's
    bases: tuple[str, ...]
    is_on_parent: bool = False


def judge(look: Look, work: Work, changes: Changes, last: Judgement | None) -> Judgement:
    """`last` is for the same work. It carries over unless the base may have taken that work."""
    names = (work.workspace.branch, *([work.parent.workspace.branch] if work.parent else []))
    branches = tuple(ref.commit if (ref := look.branch(name)) else None for name in names)
    tips = look.base_tips(work.workspace)
    if last is None and not work.parent:
        last = Judgement(Standing(), (changes.head,), (changes.fork,))
    if last and (last.branches, last.bases) == (branches, tips) and not work.landed:
        return last
    if last and last.branches == branches and _stays_unmerged(look, work, changes, last, tips):
        has_moved = look.freshest(tips) != changes.fork
        standing = last.standing if last.is_on_parent else Standing(base_moved=has_moved)
        return replace(last, standing=standing, bases=tips)
    standing, is_on_parent = _judge_afresh(look, work, changes, tips)
    return Judgement(standing, branches, tips, is_on_parent)


def _stays_unmerged(
    look: Look, work: Work, changes: Changes, last: Judgement, tips: tuple[str, ...]
) -> bool:
    """To take some work, a base must have changed all its files, and one of them lately."""
    if work.landed or replace(last.standing, base_moved=False) != Standing():
        return False
    parents = work.parent.changes if work.parent and last.is_on_parent else None
    for each in filter(None, (changes, parents)):
        paths = {file.path for file in each.files}
        if paths & look.touched(tips, last.bases) and paths <= look.touched(tips, (each.fork,)):
            return False
    return True


def _judge_afresh(
    look: Look, work: Work, changes: Changes, tips: tuple[str, ...]
) -> tuple[Standing, bool]:
    repo, base = look.scratch_repo, look.freshest(tips)
    branch = JobBranch(repo, work.workspace)
    tip = branch.tip()
    if tip != changes.head and not repo.commit_at(changes.head):  # as in a fresh clone
        return Standing(branch_moved=tip is not None, branch_missing=tip is None), False
    # The user may have added to the branch, or rebased it, before merging it.
    spans = {(changes.fork, changes.head)}
    if tip and tip != changes.head and (position := branch.position()):
        spans |= {position} if position.fork != position.head else set()
    landed = bool(work.landed and repo.contains(tips[0], work.landed))
    merged = landed or any(
        is_merged(repo, fork, head, commit) for commit in {base, *tips[1:]} for fork, head in spans
    )
    parents_tip = bases.unmerged_tip(repo, work.parent, base)
    foundation = parents_tip or base
    is_current = foundation == changes.fork or (
        repo.contains(changes.head, foundation) and repo.contains(foundation, changes.fork)
    )
    standing = Standing(
        merged=merged,
        base_moved=not (merged or is_current),
        branch_moved=tip not in (None, changes.head),
        branch_missing=tip is None,
        landed=landed,
    )
    return standing, parents_tip is not None
