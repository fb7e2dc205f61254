"""Hands accepted work over: as a merge, or as the branch that it is."""

from owl_desktop.core.landing.messages import edited_since, outcome, refusal
from owl_desktop.core.landing.records import Landed
from owl_desktop.core.projects import MergeStyle
from owl_desktop.git import merging
from owl_desktop.git.repo import Repo
from owl_desktop.runs.branches.hand_edits import hand_edits
from owl_desktop.runs.landing.stacking import Stacker
from owl_desktop.runs.orders import Stack
from owl_desktop.runs.workshop import Delivered, Work


def keep(work: Work) -> Delivered:
    return Delivered(f"The work is on the branch {work.workspace.branch}.")


def advance(repo: Repo, stack: Stack, landed: Landed) -> None:
    given = [work.workspace.handed_over for work in stack.works if work.job_id in landed.jobs]
    merging.advance(repo, stack.base, landed.before, landed.after, [*filter(None, given)])


def merge(repo: Repo, work: Work) -> Delivered:
    """One Job, with no check. The engine takes these steps itself, and checks between them."""
    base = work.workspace.base
    stack = Stack(project=work.project, base=base, style=MergeStyle.MERGE, groups=((work,),))
    if paths := hand_edits(repo, work):
        raise edited_since(work.job_id, paths)
    stacker = Stacker(repo, stack)
    draft = stacker.draft()
    if finding := draft.aside.get(work.job_id):
        raise refusal(work.job_id, finding, base)
    if landed := stacker.make_commits(draft).get(work.job_id):
        advance(repo, stack, landed)
    return Delivered(outcome(work.workspace, work.changes, draft.style if landed else None))
