"""Has an Agent read a Job before the night, and ask what it could not go on without."""

import dataclasses

from msgspec.structs import replace

from owl_desktop.core.evening.asking import FORM, with_questions
from owl_desktop.core.inspections.forms import Role
from owl_desktop.core.jobs import Job
from owl_desktop.core.limits import MAX_ASKING_SECONDS, MAX_QUESTIONS
from owl_desktop.core.runs import Ending
from owl_desktop.runs.branches import bases
from owl_desktop.runs.execution.briefing import Briefing
from owl_desktop.runs.execution.output import storable
from owl_desktop.runs.inspections.consulting import consult
from owl_desktop.runs.inspections.site import Site
from owl_desktop.runs.orders import InspectionOrder

_INSTRUCTIONS = f"""\
Another Agent will do this task tonight, in this repository, with nobody to ask. The user is still
here for a few minutes. Do not do the task, and change nothing.

- Read the task, and only as much of the code as you need to see whether it can be done as written.
- Ask only what that Agent could not go on without: a fact that is nowhere in the repository, or a
  choice where a wrong guess would waste the whole of its work.
- Do not ask what the code, the task or the notes say, or what a reasonable assumption would settle.
- Most tasks need no question. Ask {MAX_QUESTIONS} at most, each short and clear by itself."""

_IN_A_FOLDER = "The work starts in the folder {folder}."
_HAS_ATTACHMENTS = "That Agent will get the files that are attached to the task. You do not."
_AFTER_ANOTHER = (
    "The task builds on another that is not done yet, so its work is not in this checkout. "
    "Do not ask about that."
)


def ask_first(site: Site) -> Ending:
    order = site.order
    assert order.job, "this Inspection is of a Job"
    assert order.account, "and has an Agent"
    seconds = min(order.check_timeout_seconds, MAX_ASKING_SECONDS)
    brief = dataclasses.replace(site, order=replace(order, check_timeout_seconds=seconds))
    said = consult(brief, Role.ASK, _briefing(order, order.job), FORM, _start(site, order.job))
    ending = with_questions(said.ending, said.answer)
    secret = site.tools.identities.known_secret(order.account)
    return replace(ending, questions=tuple(storable(each, secret) for each in ending.questions))


def _start(site: Site, job: Job) -> str:
    """The commit that is nearest to what the Job's next Run will find."""
    parent = site.order.parent
    if changes := job.changes or (parent and parent.changes):
        return changes.head
    base = job.base or (parent.workspace.base if parent else site.order.project.base)
    return bases.freshest_known(site.repo, bases.local_base(site.repo, base))


def _briefing(order: InspectionOrder, job: Job) -> Briefing:
    instructions, prompt = [_INSTRUCTIONS], [order.prompt]
    if folder := order.project.folder:
        instructions.append(_IN_A_FOLDER.format(folder=folder))
    if job.waits_for_parent and not (order.parent and order.parent.changes):
        instructions.append(_AFTER_ANOTHER)
    if job.attachments:
        instructions.append(_HAS_ATTACHMENTS)
    if order.notes:
        prompt += ["## Notes from the user, oldest first", *order.notes]
    return Briefing("\n\n".join(instructions), "\n\n".join(prompt))
