"""Whether the user may start a Job now, outside the queue's order."""

from collections.abc import Collection

from msgspec.structs import replace

from owl_desktop.core import remedies, usage
from owl_desktop.core.accounts import AccountStatus
from owl_desktop.core.errors import FROZEN_RUN_HOLDS_SLOT, OwlError
from owl_desktop.core.gates import Gates
from owl_desktop.core.inspections.records import Inspection, is_review
from owl_desktop.core.jobs import Job
from owl_desktop.core.plan import giving_way
from owl_desktop.core.reasons import Reason, ReasonCode
from owl_desktop.core.runs import Run
from owl_desktop.core.slots import Slots
from owl_desktop.core.world import World


def admit(
    job: Job, world: World, now: float, *, end_frozen: bool, ignoring: Collection[ReasonCode] = ()
) -> list[Run]:
    """Returns the frozen Runs to end before a pending Job starts. Refuses if more is in the way."""
    for reason in Gates(world, now).refusals(job):
        if reason.code not in ignoring:
            raise _refusal(job, reason)
    # The Inspections that `inspection_in_the_way` names are ended without asking.
    lasting = [each for each in world.inspections if not (each.is_automatic or each.waiting)]
    world = replace(world, other_work=[each for each in lasting if each.job_id != job.id])
    working = tuple(run for run in world.runs if not run.freeze)
    if full := Slots(replace(world, runs=working)).reason(job):
        raise _refusal(job, full)
    cap = Slots(world).binding_cap(job)
    holders = {holder.job_id for holder in cap.holders} if cap else set()
    frozen = [run for run in world.runs if run.freeze and run.job_id in holders]
    if frozen and not end_frozen:
        raise OwlError(
            f"The frozen Run of #{frozen[0].job_id} holds the slot. Ending it keeps its work, "
            "and uses up one of its Runs.",
            code=FROZEN_RUN_HOLDS_SLOT,
            remedy=remedies.end_frozen_run(job.id),
        )
    return frozen


def inspection_in_the_way(job: Job, world: World) -> Inspection | None:
    """One to end before an admitted Job starts: its own, or an automatic one that has its slot."""
    return world.inspection_of(job.id) or giving_way(world, Slots(world), job)


def admit_inspection(inspection: Inspection, world: World, now: float) -> None:
    """Refuses one that the user asks for, if more than a full slot is in its way."""
    for reason in Gates(world, now).inspection_reasons(inspection):
        what = f"#{inspection.job_id}" if inspection.job_id else "it"
        message = (
            f"Cannot {'review' if is_review(inspection) else 'check'} {what} now. {reason.text}"
        )
        raise OwlError(message, code=reason.code, remedy=reason.remedy)


def admit_takeover(job: Job, world: World) -> None:
    """Refuses to thaw an active Job's Run while Owl is paused."""
    if world.mode.paused:
        message = f"#{job.id} cannot go on until you resume Owl."
        raise OwlError(message, code=ReasonCode.PAUSED, remedy=remedies.RESUME)


def probes_first(status: AccountStatus, now: float) -> bool:
    """A held Account is probed at once, since the user may just have mended it."""
    return usage.needs_probe(status, now) or bool(status.hold and status.tool.can_probe)


def _refusal(job: Job, reason: Reason) -> OwlError:
    message = f"#{job.id} cannot start. {reason.text}"
    return OwlError(message, code=reason.code, remedy=reason.remedy)
