"""The two Inspections of one Job: the user's check, and the try on a newer base."""

from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core.inspections.records import TryNewBase
from owl_desktop.core.jobs import Job
from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.core.work import Changes, Workspace
from owl_desktop.git.guard import has_hook_passed
from owl_desktop.git.merging import MergeConflictError
from owl_desktop.git.repo import UnfitError
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.branch import Position
from owl_desktop.runs.branches.checkpoint import Checkpointer
from owl_desktop.runs.execution import endings
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.inspections.new_bases import merged_onto, newer_base
from owl_desktop.runs.inspections.site import Site
from owl_desktop.runs.orders import PhaseBegan


def check_work(site: Site) -> Ending:
    job, workspace = _subject(site)
    changes = _save_edits(site, job, workspace)
    ending = _examine_latest(site, job, workspace, changes)
    return endings.with_remarks(ending, workspace)


def try_new_base(site: Site, goal: TryNewBase) -> Ending:
    job, workspace = _subject(site)
    assert job.changes, "or it would not have been due"
    try:
        return _examine_merged(site, workspace, job.changes, goal.base)
    except MergeConflictError as conflict:
        detail = (
            f"Its checks failed on {workspace.base} too, and merging it onto the newer "
            f"{workspace.base} {conflict.message}.\nRetry the Job to have the Agent resolve it."
        )
        return Ending(Cause.CONFLICT, detail)


def _subject(site: Site) -> tuple[Job, Workspace]:
    job = site.order.job
    assert job, "these Inspections are of a Job"
    assert job.workspace, "and of one that has a branch"
    return job, job.workspace


def _save_edits(site: Site, job: Job, workspace: Workspace) -> Changes:
    """Once begun, this is not cut short unless Owl cannot wait."""
    control = site.commands.control
    control.proceed()
    site.reporter.tell(PhaseBegan(Phase.CHECKPOINT))
    tree = Checkpointer(
        site.repo.through(site.repo.git.until(control.is_overdue)), workspace, job.title
    )
    has_worktree = tree.mend()
    if has_worktree and (operation := _unfinished_operation(tree)):
        detail = f"A {operation} is unfinished in {workspace.path}. Finish or abort it first."
        raise EndedError(Cause.CONFLICT, detail)
    changes = tree.save()
    if changes is None:
        raise UnfitError(f"The branch of #{job.id} was never made, so there is nothing to check.")
    if job.changes and not has_worktree:  # those files are in the kept folder, for the next Run
        changes = replace(changes, left_out=job.changes.left_out)
    site.saved.append(changes)
    return changes


def _unfinished_operation(tree: Checkpointer) -> str | None:
    """Saving would abandon it, which is right for an Agent's and wrong for the user's."""
    worktree = tree.worktree
    has_markers = worktree.has_conflict_markers(worktree.status().conflicts)
    return worktree.operation or ("merge" if has_markers else None)


def _examine_latest(site: Site, job: Job, workspace: Workspace, changes: Changes) -> Ending:
    """Work that stands on a red base is examined on the newer one, if it merges."""
    if not changes.files:
        return Ending(Cause.NO_CHANGES, "It has no changes, so there was nothing to check.")
    was_red = job.red_base or (job.findings and job.findings.merged_onto)
    if was_red and (base := newer_base(site.repo, workspace, changes)):
        try:
            return _examine_merged(site, workspace, changes, base)
        except MergeConflictError as conflict:
            remark = f"Merging it onto the newer {workspace.base} {conflict.message}."
            site.commands.remarks.append(f"{remark} It was checked on its own base.")
    run_hook = _needs_hook(site, workspace, changes)
    return site.examine(Position(changes.fork, changes.head), workspace.base, run_hook=run_hook)


def _examine_merged(site: Site, workspace: Workspace, changes: Changes, base: str) -> Ending:
    position = merged_onto(site.repo, base, changes, site.order.parent)
    run_hook = _needs_hook(site, workspace, changes)
    ending = site.examine(position, workspace.base, run_hook=run_hook)
    findings = ending.findings and replace(ending.findings, commit=changes.head, merged_onto=base)
    detail = f"Checked on the newer {workspace.base}. {ending.detail}"
    return replace(ending, findings=findings, detail=detail)


def _needs_hook(site: Site, workspace: Workspace, changes: Changes) -> bool:
    """Owl's own commits do not run the repository's pre-commit hook."""
    worktree = Worktree(site.repo, Path(workspace.path))
    return not (worktree.exists and has_hook_passed(worktree, changes.fork, changes.head))
