"""Records a reviewer's answer, and sends the Job back if that is what follows."""

from msgspec.structs import replace

from owl_desktop.core.inspections.records import AskReviewer, Inspection
from owl_desktop.core.inspections.results import history_line
from owl_desktop.core.opinions import mending
from owl_desktop.core.opinions.rounds import after_reading
from owl_desktop.core.runs import Ending
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.transitions import change_job, has_dropped_parent


def record_opinion(
    ctx: BaseContext, inspection: Inspection, goal: AskReviewer, ending: Ending
) -> None:
    assert inspection.job_id is not None
    assert inspection.account_id is not None
    job, reviewer = ctx.ledger.job(inspection.job_id), ctx.ledger.accounts[inspection.account_id]
    model = inspection.model or ctx.ledger.account_status[reviewer.id].tool.model
    opinion = after_reading(job.opinion, goal.head, reviewer.name, model, ending, ctx.now())
    job = change_job(ctx, replace(job, opinion=opinion), history_line(inspection, ending))
    # An answer can arrive just as the user accepts the Job.
    is_in_use = inspection.stopping or ctx.is_busy(job.id) or ctx.ledger.mode.talk_in(job.id)
    is_turned_off = ctx.ledger.projects[job.project_id].reviewer_id is None
    if is_in_use or is_turned_off or has_dropped_parent(ctx, job):
        return
    if mending.goes_back(job, ending.critique, is_built_on=ctx.store.is_built_on(job.id)):
        job = mending.send_back(job)
        change_job(ctx, job, job.detail)
