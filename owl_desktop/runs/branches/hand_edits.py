"""Finds what the user has changed in a Job's work since it was checked."""

from pathlib import Path

from owl_desktop.core.jobs import Job
from owl_desktop.core.projects import Project
from owl_desktop.git.changes import as_text
from owl_desktop.git.repo import Repo
from owl_desktop.git.staging import is_within
from owl_desktop.git.status import read_status
from owl_desktop.git.worktree import Worktree
from owl_desktop.runs.branches.branch import JobBranch
from owl_desktop.runs.orders import Work


def hand_edits(repo: Repo, work: Work) -> list[str]:
    changes = work.changes
    if changes is None or repo.commit_at(changes.head) is None:
        return []
    heads, paths = {JobBranch(repo, work.workspace).tip()}, set()
    worktree = Worktree(repo, Path(work.workspace.path))
    if not work.workspace.freed and worktree.exists and worktree.is_registered:
        status = read_status(worktree.git)
        left_out = [each.path for each in changes.left_out]
        paths = {path for path in status.changed if not is_within(as_text(path), left_out)}
        heads.add(status.head)
    for head in filter(None, heads - {changes.head}):
        names = ("diff-tree", "-r", "-z", "--name-only", changes.head, head)
        paths.update(repo.git(*names).split("\0"))
    return sorted(map(as_text, paths - {""}))


def new_files(repo: Repo, work: Work) -> list[str]:
    """Those that the user has put in the worktree, and not told git of."""
    worktree = Worktree(repo, Path(work.workspace.path))
    if work.workspace.freed or not (worktree.exists and worktree.is_registered):
        return []
    return sorted(map(as_text, read_status(worktree.git).untracked))


def is_edited(repo: Repo, project: Project, job: Job) -> bool:
    """Whether the user has done anything to its branch or its worktree."""
    assert job.workspace, "it has work"
    work = Work(
        job_id=job.id,
        title=job.title,
        project=project,
        workspace=job.workspace,
        changes=job.changes,
    )
    return bool(hand_edits(repo, work) or new_files(repo, work))
