"""Makes the view of a Job's second opinion."""

from msgspec.structs import replace

from owl_desktop.control.opinions import OpinionView
from owl_desktop.core.inspections.due import opinion_due
from owl_desktop.core.jobs import Job
from owl_desktop.core.opinions.records import Mend, OpinionStatus
from owl_desktop.core.plan import Plan, inspection_for
from owl_desktop.core.units import describe_time


def opinion_view(job: Job, plan: Plan) -> OpinionView | None:
    """None if no reviewer has read the Job, and none is about to."""
    opinion, view = job.opinion, None
    if opinion:
        is_waiting = opinion.status is OpinionStatus.WAITING  # and, unless it is due, in vain
        standing = {each.id for each in opinion.points}
        sent = opinion.sent_back if job.mend is Mend.PASSED else ()
        view = OpinionView(
            status=OpinionStatus.NONE if is_waiting else opinion.status,
            reviewer=opinion.reviewer,
            model=opinion.model,
            commit=opinion.commit,
            detail=opinion.detail,
            findings=tuple(sorted(opinion.points, key=lambda each: not each.objects)),
            left_out=opinion.left_out,
            mend=job.mend,
            is_current=job.changes is not None and job.changes.head == opinion.commit,
            sent_back_for=tuple(each for each in sent if each.id not in standing),
        )
    due = opinion_due(job, plan.world)
    if due is None or due.account_id is None:
        return view
    reasons = plan.gates.inspection_reasons(inspection_for(plan, due))
    detail = reasons[0].text if reasons and not plan.world.inspection_of(job.id) else ""
    if not detail and opinion and opinion.ready_at > plan.now:
        again = describe_time(opinion.ready_at, plan.now, plan.world.zone)
        detail = f"You stopped it, so it starts again no sooner than {again}"
    reviewer = plan.world.accounts[due.account_id].name
    view = view or OpinionView(status=OpinionStatus.WAITING, reviewer=reviewer)
    view = replace(view, status=OpinionStatus.WAITING, detail=detail, left_out=0)
    return replace(view, reviewer=reviewer, model=due.model)
