"""What the user hands over with a new Job, and the skill that does it from inside their tool."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.conversations import skill
from owl_desktop.agents.conversations.archive import Archive
from owl_desktop.agents.conversations.registry import ARCHIVES, archive_of, require_archive
from owl_desktop.agents.files import tool_folder
from owl_desktop.control.conversations import (
    ConversationView,
    HandoverOptions,
    Integrate,
    ListConversations,
    ListSkills,
    SkillState,
    SkillView,
)
from owl_desktop.control.jobs import AddJob, JobDetail
from owl_desktop.core import remedies
from owl_desktop.core.conversations.records import Handover
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Project
from owl_desktop.core.text import first_line
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers import inputs
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.steps import Task
from owl_desktop.runs.conversations import handover
from owl_desktop.runs.conversations.finding import Finder
from owl_desktop.system import environment

_CONVERSATIONS_LISTED = 20


def _finder(ctx: Context, project: Project, cwd: str | None, folders: dict[str, str]) -> Finder:
    account = ctx.ledger.accounts[project.account_id]
    return Finder(ctx.paths, project, account, cwd, folders, lambda: ctx.closing)


async def add_handed_over(
    ctx: Context,
    command: AddJob,
    options: HandoverOptions,
    add: Callable[[AddJob, Handover], Task[JobDetail]],
) -> JobDetail:
    """Copies what is handed over, and deletes the copies again if no Job comes of it."""
    title = first_line(command.options.title or inputs.checked_prompt(command.prompt))
    _refuse_in_a_jobs_worktree(ctx, options.cwd)
    project = inputs.project_for(ctx, command.project, command.cwd)
    if options.with_changes and (parent := command.options.after):
        message = f"Your changes build on your own branch, so they cannot come after #{parent}."
        raise OwlError(message, field="with_changes")
    finder = _finder(ctx, project, options.cwd, options.tool_folders)
    taken, branch = await ctx.steps.elsewhere(partial(handover.take, finder, options, title))
    # The changes may make no sense without the commits of the branch that they were made on.
    if branch not in (None, project.base) and not command.options.base:
        command = replace(command, options=replace(command.options, base=branch))
    try:
        job = await add(replace(command, project=project.name), taken)
    except OwlError:
        ctx.steps.spawn(_discard(ctx, project, taken))
        raise
    if job.existed:
        ctx.steps.spawn(_discard(ctx, project, taken))
    return job


def _refuse_in_a_jobs_worktree(ctx: Context, cwd: str | None) -> None:
    """A second Job would have the first one's branch as its base, and be merged into that."""
    for job in ctx.world().jobs.values():
        if cwd and job.workspace and Path(cwd).is_relative_to(Path(job.workspace.path).resolve()):
            raise OwlError(
                f"This is the worktree of #{job.id}, so nothing was added. To hand the work back, "
                f"leave the tool, and retry #{job.id} unless it is queued already.",
                remedy=remedies.retry_job(job.id),
            )


async def _discard(ctx: Context, project: Project, taken: Handover) -> None:
    await ctx.steps.elsewhere(partial(handover.delete, project, taken))


@handler
async def list_conversations(
    ctx: Context, command: ListConversations
) -> tuple[ConversationView, ...]:
    project = inputs.project_for(ctx, command.project, command.cwd)
    if archive_of(ctx.ledger.accounts[project.account_id].driver) is None:
        return ()
    finder = _finder(ctx, project, command.cwd, command.tool_folders)
    found = await ctx.steps.elsewhere(partial(finder.recent, _CONVERSATIONS_LISTED))
    time = ctx.glance().time
    return tuple(
        ConversationView(
            id=each.conversation.id, title=each.title, folder=each.cwd, changed_at=time(each.at)
        )
        for each in found
    )


@handler
async def list_skills(ctx: Context, command: ListSkills) -> tuple[SkillView, ...]:
    return await ctx.steps.elsewhere(
        lambda: tuple(_skill_view(each, _users_folder(each, {})) for each in ARCHIVES)
    )


@handler
async def integrate(ctx: Context, command: Integrate) -> SkillView:
    archive = require_archive(command.driver)

    def change() -> SkillView:
        folder = _users_folder(archive, command.tool_folders)
        was_absent = skill.state_of(archive.skill, folder) is SkillState.ABSENT
        if command.remove:
            skill.remove(archive.skill, folder)
        else:
            skill.install(archive.skill, folder, ctx.paths)
        return replace(_skill_view(archive, folder), changed=not (command.remove and was_absent))

    changed = await ctx.steps.elsewhere(change)
    ctx.skill_edits += 1
    return changed


def _users_folder(archive: Archive, folders: dict[str, str]) -> Path:
    return tool_folder(environment.allowed() | folders, archive.driver)


def _skill_view(archive: Archive, folder: Path) -> SkillView:
    return SkillView(
        driver=archive.driver,
        title=archive.title,
        call=archive.skill.call,
        state=skill.state_of(archive.skill, folder),
        files=tuple(map(str, skill.files_of(archive.skill, folder))),
    )
