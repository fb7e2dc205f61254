"""Has a reviewer read a Job's work, and checks what it answers."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.core.inspections.forms import Role
from owl_desktop.core.opinions.answers import FORM, critique_of
from owl_desktop.core.opinions.wording import tally
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.git.contents import line_counts
from owl_desktop.runs.branches.hand_edits import is_edited
from owl_desktop.runs.inspections.consulting import consult
from owl_desktop.runs.inspections.opinion_briefing import brief_reviewer
from owl_desktop.runs.inspections.site import Site

_NOTHING_VALID = "None of its findings was well formed and on a line that exists."


def ask_reviewer(site: Site) -> Ending:
    job, project = site.order.job, site.order.project
    assert job, "a review is of a Job"
    assert job.changes, "and of one that has work"
    fork, head = job.changes.fork, job.changes.head
    briefing = brief_reviewer(site.repo, site.order, job, job.changes)
    ending, answer, top = consult(site, Role.REVIEW, briefing, FORM, head, fork)
    now, before = (partial(line_counts, site.repo, commit) for commit in (head, fork))
    critique = None
    if answer:
        critique = critique_of(answer, head, now, before, top.as_posix(), project.folder)
    if critique is None:
        return Ending(Cause.AGENT_ERROR, _NOTHING_VALID) if ending.cause is Cause.PASSED else ending
    critique = replace(critique, is_edited=is_edited(site.repo, project, job))
    detail = f"The reviewer has {tally(critique.points)}. {ending.detail}".rstrip()
    return replace(ending, detail=detail, critique=critique)
