"""What the form of a Job offers, and the files that a prompt names in vain."""

from functools import partial

from owl_desktop.agents.registry import driver_named
from owl_desktop.control.writing import Choices, FindUnseen, ListChoices, Unseen
from owl_desktop.core.limits import MAX_PATHS_LISTED
from owl_desktop.core.prompt_paths import about_unseen, copying
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler


@handler
async def list_choices(ctx: Context, command: ListChoices) -> Choices:
    project = ctx.ledger.project_named(command.project)
    account = ctx.ledger.accounts[project.account_id]
    driver, snapshot = driver_named(account.driver), ctx.glance()
    models = [
        snapshot.account(account).model,
        *getattr(driver, "models", ()),  # a Driver need not know any
        *(job.model for job in snapshot.world.jobs.values() if job.account_id == account.id),
    ]
    look = partial(ctx.workshop.files_and_branches, project, command.base or project.base)
    files, branches = await ctx.steps.elsewhere(look)
    return Choices(
        files=files,
        branches=branches,
        models=tuple(dict.fromkeys(filter(None, models))),
        efforts=driver.efforts,
    )


@handler
async def find_unseen(ctx: Context, command: FindUnseen) -> Unseen:
    project = ctx.ledger.project_named(command.project)
    base, named = command.base or project.base, command.paths[:MAX_PATHS_LISTED]
    look = partial(ctx.workshop.unseen_files, project, base, named, command.cwd)
    if not (paths := await ctx.steps.elsewhere(look)):
        return Unseen()
    return Unseen(paths, about_unseen(paths, base), copying(project, paths))
