"""Adding, importing and editing Jobs."""

from collections.abc import Collection
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from owl_desktop.agents.registry import check_effort
from owl_desktop.control.jobs import (
    AddJob,
    EditJob,
    ImportedTask,
    ImportJobs,
    ImportView,
    JobDetail,
    JobOptions,
)
from owl_desktop.core import lifecycle, remedies
from owl_desktop.core.actions import Action
from owl_desktop.core.conversations.records import Handover
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Job, JobState, Policy
from owl_desktop.core.limits import MAX_RETRIES, MAX_TITLE_CHARS, MAX_UNFINISHED_JOBS
from owl_desktop.core.projects import Project
from owl_desktop.core.task_list import Task
from owl_desktop.core.text import first_line
from owl_desktop.engine import transitions
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers import inputs
from owl_desktop.engine.handlers.attaching import copies_of, with_attachments
from owl_desktop.engine.handlers.handing_over import add_handed_over
from owl_desktop.engine.handlers.kit import warning_about
from owl_desktop.engine.handlers.registry import handler

_MAX_KEY_CHARS = 2000


@handler
async def add_job(ctx: Context, command: AddJob) -> JobDetail:
    if command.handover:
        return await add_handed_over(ctx, command, command.handover, partial(_add, ctx))
    return await _add(ctx, command)


async def _add(ctx: Context, command: AddJob, handover: Handover | None = None) -> JobDetail:
    prompt = inputs.checked_prompt(command.prompt)
    project = inputs.project_for(ctx, command.project, command.cwd)
    await _check_base(ctx, project, command.options)
    warning = await warning_about(ctx, project, prompt, has_key=bool(command.options.key))
    files = await copies_of(ctx, command.attach)
    project = inputs.project_for(ctx, command.project, command.cwd)
    key = _checked_key(command.options.key or None)
    if key and (existing := ctx.store.job_with_key(project.id, key)):
        return replace(ctx.detail(existing.id), existed=True)
    draft = _with_options(ctx, transitions.draft_job(ctx, project, prompt), command.options)
    draft = with_attachments(draft, files)
    draft = replace(draft, handover=handover)
    _require_room(ctx)
    return replace(ctx.detail(transitions.add_job(ctx, draft, prompt).id), warning=warning)


@handler
async def import_jobs(ctx: Context, command: ImportJobs) -> ImportView:
    project = inputs.project_for(ctx, command.project, command.cwd)
    tasks = {task.key: task for task in command.tasks}.values()
    known = _known_tasks(ctx, project, tasks)
    _require_room(ctx, sum(task.key not in known for task in tasks))
    imported = []
    for task in tasks:
        job_id = known.get(task.key)
        if job_id is None:
            draft, prompt = _draft_task(ctx, project, task, manual=command.manual)
            job_id = None if command.dry_run else transitions.add_job(ctx, draft, prompt).id
        imported.append(
            ImportedTask(
                title=task.title,
                prompt=task.prompt,
                key=task.key,
                new=task.key not in known,
                id=job_id,
            )
        )
    return ImportView(project=project.name, dry_run=command.dry_run, jobs=tuple(imported))


def _known_tasks(ctx: Context, project: Project, tasks: Collection[Task]) -> dict[str, int]:
    """The Job of each task that was added before, by the task's key."""
    keys = [key for task in tasks for key in (task.key, *task.former_keys)]
    ids = ctx.store.job_ids_by_key(project.id, keys)
    return {
        task.key: ids.get(task.key) or ids[task.former_keys[0]]
        for task in tasks
        if task.key in ids or (task.former_keys and all(key in ids for key in task.former_keys))
    }


def _draft_task(ctx: Context, project: Project, task: Task, *, manual: bool) -> tuple[Job, str]:
    try:
        prompt = inputs.checked_prompt(task.prompt)
        draft = transitions.draft_job(ctx, project, prompt)
        title = first_line(task.title, MAX_TITLE_CHARS) or draft.title
        return replace(draft, title=title, key=_checked_key(task.key), manual=manual), prompt
    except OwlError as error:
        raise OwlError(f"{task.place or task.title}: {error.message} Nothing was added.") from None


@handler
async def edit_job(ctx: Context, command: EditJob) -> JobDetail:
    project = ctx.ledger.projects[_editable(ctx, command.id).project_id]
    if command.project is not None:
        project = ctx.ledger.project_named(command.project)
    await _check_base(ctx, project, command.options)
    warning = await _warning_after(ctx, project, command)
    files = await copies_of(ctx, command.attach)
    job = with_attachments(_editable(ctx, command.id), files, command.detach)
    if command.project is not None:
        job = _moved(job, ctx.ledger.project_named(command.project))
    if command.prompt is not None:
        job = _with_prompt(ctx, job, inputs.checked_prompt(command.prompt))
    job = _with_options(ctx, job, command.options)
    twin = ctx.store.job_with_key(job.project_id, job.key) if job.key else None
    if twin and twin.id != job.id:
        raise OwlError(f"#{twin.id} has the key “{job.key}” already.", field="key")
    transitions.change_job(ctx, job, "Edited")
    return replace(ctx.detail(job.id), warning=warning)


async def _warning_after(ctx: Context, project: Project, command: EditJob) -> str:
    key = inputs.given(command.options).get("key", ctx.ledger.job(command.id).key)
    prompt = command.prompt or ctx.store.prompt(command.id)
    return await warning_about(ctx, project, prompt, has_key=bool(key))


def _editable(ctx: Context, job_id: int) -> Job:
    return ctx.require(Action.EDIT, ctx.job_to_change(job_id))


def _moved(job: Job, project: Project) -> Job:
    if project.id == job.project_id:
        return job
    if job.handover:
        message = f"#{job.id} was handed over from its Project's checkout, so it stays there."
        raise OwlError(message, field="project")
    if job.last_run_number:
        message = f"#{job.id} has run already, so it stays in its Project. Add a new Job instead."
        raise OwlError(message, field="project")
    return replace(job, project_id=project.id, account_id=project.account_id, base=None)


def _with_prompt(ctx: Context, job: Job, prompt: str) -> Job:
    """A title that was the old prompt's first line follows the new one."""
    old = ctx.store.prompt(job.id)
    if prompt == old:
        return job
    ctx.store.set_prompt(job.id, prompt)
    is_own_title = job.title != first_line(old, MAX_TITLE_CHARS)
    title = job.title if is_own_title else first_line(prompt, MAX_TITLE_CHARS)
    return replace(job, title=title, resume_at_checks=False, questions=None)


def _require_room(ctx: Context, jobs: int = 1) -> None:
    if not transitions.has_room(ctx, jobs):
        raise OwlError(
            f"Owl holds at most {MAX_UNFINISHED_JOBS:,} unfinished Jobs, so nothing was added. "
            "Accept or drop some first."
        )


async def _check_base(ctx: Context, project: Project, options: JobOptions) -> None:
    if base := inputs.checked_word(options.base or None, "base"):
        await ctx.steps.elsewhere(partial(ctx.workshop.describe_repository, project.path, base))


def _checked_key(text: str | None) -> str | None:
    key = (text or "").strip()
    if len(key) > _MAX_KEY_CHARS or not key.isprintable():
        raise OwlError(f"A key is one line of at most {_MAX_KEY_CHARS:,} characters.", field="key")
    return key or None


def _with_options(ctx: Context, job: Job, options: JobOptions) -> Job:
    values = inputs.given(options)
    job = replace(
        job,
        title=first_line(options.title or "", MAX_TITLE_CHARS) or job.title,
        policy=_policy(job.policy, options),
        model=inputs.checked_word(values.get("model", job.model), "model"),
        effort=inputs.checked_word((values.get("effort", job.effort) or "").lower(), "effort"),
        base=inputs.checked_word(values.get("base", job.base), "base"),
        needs_plan=values.get("plan", job.needs_plan),
        wants_review=values.get("review", job.wants_review),
        manual=values.get("manual", job.manual),
        key=_checked_key(values.get("key", job.key)),
    )
    check_effort(ctx.ledger.accounts[job.account_id].driver, job.effort)
    if options.ttl is not UNSET:
        job = lifecycle.with_ttl(job, options.ttl)
    if options.after is not UNSET and options.after != job.parent_id:
        _check_parent(ctx, job, options.after)
        job = replace(job, parent_id=options.after, waits_for_parent=options.after is not None)
    return job


def _policy(policy: Policy, options: JobOptions) -> Policy:
    values = inputs.given(options)
    policy = replace(
        policy, **{name: values[name] for name in Policy.__struct_fields__ if name in values}
    )
    inputs.check_range(policy.retries, 0, MAX_RETRIES, "Retries", "retries")
    inputs.check_duration(policy.retry_delay, 0, "The retry delay", "retry_delay")
    if policy.timeout is not None:
        inputs.check_duration(policy.timeout, 1, "The timeout", "timeout")
    return policy


def _check_parent(ctx: Context, job: Job, parent_id: int | None) -> None:
    if parent_id is not None and ctx.ledger.job(parent_id, "after").state is JobState.CANCELLED:
        message = f"#{parent_id} was dropped, so nothing can come after it. Restore it first."
        raise OwlError(message, field="after", remedy=remedies.restore_job(parent_id))
    chain = [job.id]
    while parent_id is not None and job.id:  # nothing can come after a Job that is not stored yet
        chain.append(parent_id)
        if parent_id == job.id:
            circle = " after ".join(f"#{each}" for each in chain)
            raise OwlError(f"That would make a cycle: {circle}.", field="after")
        parent_id = ctx.ledger.job(parent_id).parent_id
