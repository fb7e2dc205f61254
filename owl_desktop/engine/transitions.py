"""Adds and changes Jobs, with all that follows in the same transaction: history, rules, notices."""

import logging
from functools import partial

from owl_desktop.control.app import Notice
from owl_desktop.core import lifecycle, new_jobs
from owl_desktop.core.automation import Routine, Rule, adds_job, rules_fired_by
from owl_desktop.core.history import Event
from owl_desktop.core.jobs import FINISHED, Job, JobCause, JobState
from owl_desktop.core.landing.accepted_rivals import after_rival_finished
from owl_desktop.core.projects import Project
from owl_desktop.core.review.comments import unsent
from owl_desktop.core.runs import Cause
from owl_desktop.core.sentences import first_sentence
from owl_desktop.core.text import counted, first_line
from owl_desktop.engine.base_context import BaseContext

_log = logging.getLogger(__name__)


def draft_job(ctx: BaseContext, project: Project, prompt: str) -> Job:
    """A Job with the settings' defaults, last in the queue and not yet stored."""
    return _drafter(ctx, project).job(prompt)


def _drafter(ctx: BaseContext, project: Project) -> new_jobs.Drafter:
    return new_jobs.Drafter(project, ctx.settings, ctx.ledger.last_rank, ctx.now())


def has_room(ctx: BaseContext, jobs: int = 1) -> bool:
    return new_jobs.has_room(len(ctx.ledger.jobs.by_id), jobs)


def add_job(ctx: BaseContext, draft: Job, prompt: str) -> Job:
    job = ctx.ledger.add_job(draft, prompt)
    origin = f" by {job.origin}" if job.origin else ""
    _remember(ctx, job, f"Added{origin}")
    return job


def change_job(ctx: BaseContext, job: Job, why: str | None = None) -> Job:
    """Stores the Job's new form. `why` is for its history, which every change of state enters."""
    old, asked_for = ctx.ledger.job(job.id), job.state
    job = lifecycle.settle(old, job, ctx.now(), parent_dropped=has_dropped_parent(ctx, job))
    if job.state is not asked_for:
        why = job.detail or why
    ctx.ledger.save_job(old, job)
    if why or job.state is not old.state:
        _remember(ctx, job, why or "")
    if job.state is not old.state:
        if job.state is JobState.DONE and job.drafts:
            _remember(ctx, job, unsent(job.drafts))
        for rule in rules_fired_by(job, ctx.ledger.rules.values()):
            _fire_rule(ctx, rule, job)
        _update_children(ctx, old, job)
        update_rivals(ctx, job)
        if old.state is not JobState.CANCELLED:  # whoever restores a Job knows its state
            _announce(ctx, job)
    return job


def has_dropped_parent(ctx: BaseContext, job: Job) -> bool:
    return job.parent_id is not None and ctx.ledger.job(job.parent_id).state is JobState.CANCELLED


def _is_orphan_no_more(ctx: BaseContext, job: Job) -> bool:
    return lifecycle.is_orphan(job) and not has_dropped_parent(ctx, job)


def _remember(ctx: BaseContext, job: Job, why: str) -> None:
    ctx.store.add_event(
        Event(
            job.id,
            ctx.now(),
            job.state,
            first_sentence(why) if why == job.detail else first_line(why),
        )
    )
    ctx.steps.after_commit(partial(_log.info, "job %d is %s", job.id, job.state))


def _update_children(ctx: BaseContext, old: Job, parent: Job) -> None:
    if JobState.CANCELLED not in (old.state, parent.state):
        return
    for child in [job for job in ctx.ledger.jobs.ranked if job.parent_id == parent.id]:
        if parent.state is JobState.CANCELLED and child.state is JobState.PENDING:
            change_job(ctx, child)
        elif _is_orphan_no_more(ctx, child):
            change_job(ctx, lifecycle.unblock_orphan(child), f"#{parent.id} was restored")


def update_rivals(ctx: BaseContext, job: Job) -> None:
    """Tells the Jobs that clash with this one that it was accepted or dropped."""
    if job.state not in FINISHED or not job.changes:
        return
    for other in [each for each in ctx.ledger.jobs.ranked if each.changes]:
        if (changed := after_rival_finished(other, job)) is not other:
            change_job(ctx, changed)


def _announce(ctx: BaseContext, job: Job) -> None:
    is_question = _has_asked(ctx, job)
    if job.state is JobState.BLOCKED:
        title = f"#{job.id} {'has a question' if is_question else 'is blocked'}"
        cause = first_sentence(job.detail)
    elif job.state is JobState.EXHAUSTED:
        title = f"#{job.id} ran out of attempts after {counted(job.runs_ended, 'Run')}"
        cause = f"The last one: {first_sentence(job.detail)}"
    else:
        return
    body = f"{job.title}\n{cause}"
    ctx.notify(Notice(kind=job.state, title=title, body=body, job_id=job.id, question=is_question))


def _has_asked(ctx: BaseContext, job: Job) -> bool:
    if job.state is not JobState.BLOCKED or job.cause is not JobCause.RUN_ENDED:
        return False
    return any(
        run.ending and run.ending.cause is Cause.ASKED for run in ctx.store.runs_of(job.id)[-1:]
    )


def _fire_rule(ctx: BaseContext, rule: Rule, job: Job) -> None:
    key = new_jobs.rule_key(rule.id, job.id)
    if not ctx.store.job_with_key(rule.project_id, key) and has_room(ctx):
        add_job(ctx, *_drafter(ctx, ctx.ledger.projects[rule.project_id]).job_of_rule(rule, job))


def fire_routine(ctx: BaseContext, routine: Routine) -> None:
    added = None
    if adds_job(routine, ctx.ledger.jobs.by_id) and has_room(ctx):
        draft = _drafter(ctx, ctx.ledger.projects[routine.project_id]).job_of_routine(routine)
        added = add_job(ctx, draft, routine.prompt)
    ctx.ledger.save_routine(new_jobs.after_firing(routine, added, ctx.now(), ctx.clock.zone()))
