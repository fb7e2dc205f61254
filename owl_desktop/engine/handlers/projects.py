"""Commands on Projects."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from owl_desktop.control.command import Done
from owl_desktop.control.projects import (
    AddProject,
    EditProject,
    ListProjects,
    ProjectOptions,
    ProjectView,
    RemoveProject,
    ShowProject,
    StopTrial,
    Suggestion,
    SuggestProject,
    Trial,
    TryProject,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.opinions import mending
from owl_desktop.core.projects import PROJECT_OPTIONS, Project, ProjectStatus
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers import inputs
from owl_desktop.engine.handlers.kit import check_servers
from owl_desktop.engine.handlers.ordering import unfocus
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.transitions import change_job

_BLANK = PROJECT_OPTIONS.blank


@handler
async def add_project(ctx: Context, command: AddProject) -> ProjectView:
    ledger, options = ctx.ledger, command.options
    if options.account is UNSET:
        raise OwlError("Say which Account the Project works on.", field="account")
    ledger.account_named(options.account)
    if options.sandbox_checks:
        await _require_sandbox(ctx)
    located = await _located(ctx, _BLANK, options)
    await check_servers(ctx, _with_options(ctx, located, options))
    project = _with_options(ctx, located, options)
    name = options.name or _place(project).name
    twin = next((each for each in ledger.live_projects if _place(each) == _place(project)), None)
    if twin and name.casefold() == twin.name.casefold():
        raise OwlError(
            f"{_place(project)} is the Project “{twin.name}” already. Edit that one, or give a "
            "second Project of this repository another name.",
            field="path",
        )
    project = replace(project, name=inputs.checked_name("Project", name, ledger.live_projects))
    # Adding a Project back makes its dropped Jobs restorable again.
    same = (p for p in ledger.projects.values() if p.removed and _place(p) == _place(project))
    if former := next(same, None):
        project = replace(project, id=former.id)
        ledger.save_project(project)
        ledger.set_project_status(project.id, ProjectStatus())
    else:
        project = ledger.add_project(project)
    return ctx.glance().project(project)


def _place(project: Project) -> Path:
    return Path(project.path, project.folder)


@handler
async def edit_project(ctx: Context, command: EditProject) -> ProjectView:
    ledger, options = ctx.ledger, command.options
    if options.sandbox_checks and not ledger.project_named(command.name).sandbox_checks:
        await _require_sandbox(ctx)
    located = await _located(ctx, ledger.project_named(command.name), options)
    if options.mcp:
        await check_servers(ctx, _with_options(ctx, located, options))
    old = ledger.project_named(command.name)
    project = _with_options(ctx, replace(old, path=located.path, base=located.base), options)
    if options.name is not UNSET:
        others = [each for each in ledger.live_projects if each.id != old.id]
        project = replace(project, name=inputs.checked_name("Project", options.name, others))
    if project.account_id != old.account_id:
        unfocus(ctx, project.id)
    ledger.save_project(project)
    if project.reviewer_id is None:
        _call_off_mending(ctx, project.id)
    _lift_hold(ctx, project.id)
    await ctx.survey.look_around()
    return ctx.glance().project(project)


def _call_off_mending(ctx: Context, project_id: int) -> None:
    for job in list(ctx.world().jobs.values()):
        if job.project_id == project_id and job.awaits_mending:
            change_job(ctx, mending.withdraw(job), "You turned the reviewer off")


def _lift_hold(ctx: Context, project_id: int) -> None:
    status = ctx.ledger.project_status[project_id]
    ctx.ledger.set_project_status(
        project_id, replace(status, setup_failed_for=(), sandbox_failure=None)
    )


async def _require_sandbox(ctx: Context) -> None:
    if problem := await ctx.steps.elsewhere(ctx.workshop.sandbox_problem):
        raise OwlError(problem, field="sandbox_checks")


async def _located(ctx: Context, project: Project, options: ProjectOptions) -> Project:
    """With the path and base that the options give, once git has confirmed them and the folder."""
    path = options.path or project.path
    base = inputs.checked_word(options.base or None, "base") or project.base
    if not path:
        raise OwlError("Say which folder holds the repository.", field="path")
    folder = _checked_folder(ctx, project, options.folder)
    if (path, base, folder) == (project.path, project.base, project.folder):
        return project
    describe = partial(ctx.workshop.describe_repository, path, base or None, folder)
    found = await ctx.steps.elsewhere(describe)
    return replace(project, path=found.path, base=found.base)


def _checked_folder(ctx: Context, project: Project, folder: str | UnsetType | None) -> str:
    return _with_options(ctx, project, ProjectOptions(folder=folder)).folder


def _with_options(ctx: Context, project: Project, options: ProjectOptions) -> Project:
    return inputs.with_options(ctx, PROJECT_OPTIONS, project, options)


@handler
async def remove_project(ctx: Context, command: RemoveProject) -> Done:
    ledger = ctx.ledger
    project = ledger.project_named(command.name)
    inputs.refuse_if_in_use(
        project.name, [j for j in ledger.jobs.ranked if j.project_id == project.id]
    )
    for rule in [each for each in ledger.rules.values() if each.project_id == project.id]:
        ledger.delete_rule(rule)
    for routine in [each for each in ledger.routines.values() if each.project_id == project.id]:
        ledger.delete_routine(routine)
    unfocus(ctx, project.id)
    ledger.save_project(replace(project, removed=True))
    return Done(
        f"Removed {project.name}, with its rules and routines. Its repository is untouched."
    )


@handler
async def list_projects(ctx: Context, command: ListProjects) -> tuple[ProjectView, ...]:
    return ctx.glance().projects()


@handler
async def show_project(ctx: Context, command: ShowProject) -> ProjectView:
    return ctx.glance().project(ctx.ledger.project_named(command.name))


@handler
async def suggest_project(ctx: Context, command: SuggestProject) -> Suggestion:
    folder = command.folder and _checked_folder(ctx, _BLANK, command.folder)
    describe = partial(ctx.workshop.describe_repository, command.path, None, folder)
    found = await ctx.steps.elsewhere(describe)
    return Suggestion(name=Path(found.path, found.folder).name, **asdict(found))


@handler
async def try_project(ctx: Context, command: TryProject) -> Trial:
    with ctx.trials.under_way(command.ticket) as is_stopped:
        return await _try(ctx, command, is_stopped)


@handler
async def stop_trial(ctx: Context, command: StopTrial) -> None:
    ctx.trials.stop(command.ticket)


async def _try(ctx: Context, command: TryProject, is_stopped: Callable[[], bool]) -> Trial:
    saved = _BLANK if command.name is None else ctx.ledger.project_named(command.name)
    project = _with_options(ctx, await _located(ctx, saved, command.options), command.options)
    if project.sandbox_checks:
        await _require_sandbox(ctx)
    trial = partial(ctx.workshop.try_project, project, ctx.settings.check_timeout, is_stopped)
    steps = await ctx.steps.elsewhere(trial)
    if saved.id and project == saved and all(step.passed for step in steps[: len(project.setup)]):
        _lift_hold(ctx, project.id)
        if ctx.ledger.project_status[project.id].sandbox_problem:
            await ctx.survey.look_around()
    sandboxed = project.sandbox_checks and len(steps) > len(project.setup)
    return Trial(passed=all(step.passed for step in steps), steps=steps, sandboxed=sandboxed)
