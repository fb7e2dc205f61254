"""Adds and changes Jobs, with all that follows in the same transaction: history, rules, notices."""

import logging
from functools import partial

from msgspec.structs import replace

from owl_desktop.control.app import Notice
from owl_desktop.core import lifecycle
from owl_desktop.core.automation import (
    Routine,
    Rule,
    adds_job,
    cron_times,
    fill_template,
    rules_fired_by,
)
from owl_desktop.core.history import Event
from owl_desktop.core.jobs import Job, JobState, Origin
from owl_desktop.core.limits import MAX_PROMPT_BYTES, MAX_TITLE_CHARS, MAX_UNFINISHED_JOBS
from owl_desktop.core.projects import Project
from owl_desktop.core.ranks import RANK_GAP
from owl_desktop.core.text import counted, first_line
from owl_desktop.engine.base_context import BaseContext

_log = logging.getLogger(__name__)


def draft_job(ctx: BaseContext, project: Project, prompt: str) -> Job:
    """A Job with the settings' defaults, last in the queue and not yet stored."""
    return Job(
        id=0,
        title=first_line(prompt, MAX_TITLE_CHARS),
        project_id=project.id,
        account_id=project.account_id,
        rank=ctx.ledger.last_rank + RANK_GAP,
        ttl=ctx.settings.ttl,
        ttl_granted=ctx.settings.ttl,
        policy=ctx.settings.policy,
        added_at=ctx.now(),
        changed_at=ctx.now(),
    )


def has_room(ctx: BaseContext, jobs: int = 1) -> bool:
    return len(ctx.ledger.jobs.by_id) + jobs <= MAX_UNFINISHED_JOBS


def add_job(ctx: BaseContext, draft: Job, prompt: str) -> Job:
    job = ctx.ledger.add_job(draft, prompt)
    origin = f" by {job.origin}" if job.origin else ""
    _remember(ctx, job, f"Added{origin}")
    return job


def change_job(ctx: BaseContext, job: Job, why: str | None = None) -> Job:
    """Stores the Job's new form. `why` is for its history, which every change of state enters."""
    old = ctx.ledger.job(job.id)
    if job.state is JobState.PENDING and has_dropped_parent(ctx, job):
        job = lifecycle.orphan(job)
        why = job.detail
    elif old.state is JobState.CANCELLED and _is_orphan_no_more(ctx, job):
        job = lifecycle.unblock_orphan(job)  # its parent came back while it was dropped itself
    if job.state is not old.state:
        job = replace(job, changed_at=ctx.now())
    ctx.ledger.save_job(old, job)
    if why or job.state is not old.state:
        _remember(ctx, job, why or "")
    if job.state is not old.state:
        for rule in rules_fired_by(job, ctx.ledger.rules.values()):
            _fire_rule(ctx, rule, job)
        _update_children(ctx, old, job)
        if old.state is not JobState.CANCELLED:  # whoever restores a Job knows its state
            _announce(ctx, job)
    return job


def has_dropped_parent(ctx: BaseContext, job: Job) -> bool:
    return job.parent_id is not None and ctx.ledger.job(job.parent_id).state is JobState.CANCELLED


def _is_orphan_no_more(ctx: BaseContext, job: Job) -> bool:
    return lifecycle.is_orphan(job) and not has_dropped_parent(ctx, job)


def _remember(ctx: BaseContext, job: Job, why: str) -> None:
    ctx.store.add_event(Event(job.id, ctx.now(), job.state, first_line(why)))
    ctx.steps.after_commit(partial(_log.info, "job %d is %s", job.id, job.state))


def _update_children(ctx: BaseContext, old: Job, parent: Job) -> None:
    if JobState.CANCELLED not in (old.state, parent.state):
        return
    for child in [job for job in ctx.ledger.jobs.ranked if job.parent_id == parent.id]:
        if parent.state is JobState.CANCELLED and child.state is JobState.PENDING:
            change_job(ctx, child)
        elif _is_orphan_no_more(ctx, child):
            change_job(ctx, lifecycle.unblock_orphan(child), f"#{parent.id} was restored")


def _announce(ctx: BaseContext, job: Job) -> None:
    if job.state is JobState.BLOCKED:
        title, cause = f"#{job.id} is blocked", job.detail
    elif job.state is JobState.EXHAUSTED:
        title = f"#{job.id} is exhausted after {counted(job.runs_ended, 'Run')}"
        cause = f"The last one: {job.detail}"
    else:
        return
    body = f"{job.title}\n{first_line(cause)}"
    ctx.notify(Notice(kind=job.state, title=title, body=body, job_id=job.id))


def _fire_rule(ctx: BaseContext, rule: Rule, job: Job) -> None:
    key = f"owl:rule-{rule.id}:job-{job.id}"  # being unique, it makes the rule fire once a Job
    if ctx.store.job_with_key(rule.project_id, key) or not has_room(ctx):
        return
    prompt = fill_template(rule.prompt, job).encode()[:MAX_PROMPT_BYTES].decode(errors="ignore")
    draft = draft_job(ctx, ctx.ledger.projects[rule.project_id], prompt)
    draft = replace(
        draft,
        title=draft.title or f"Follow up #{job.id}",
        key=key,
        origin=Origin("rule", rule.id, str(rule.id)),
        parent_id=job.id,
    )
    add_job(ctx, draft, prompt)


def fire_routine(ctx: BaseContext, routine: Routine) -> None:
    """However many times were missed, the next is counted from now."""
    if adds_job(routine, ctx.ledger.jobs.by_id) and has_room(ctx):
        draft = draft_job(ctx, ctx.ledger.projects[routine.project_id], routine.prompt)
        origin = Origin("routine", routine.id, routine.name)
        job = add_job(ctx, replace(draft, origin=origin), routine.prompt)
        routine = replace(routine, last_job_id=job.id)
    due_at = next(cron_times(routine.cron, ctx.now(), ctx.clock.zone()))
    ctx.ledger.save_routine(replace(routine, due_at=due_at))
