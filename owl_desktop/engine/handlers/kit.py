"""Lists skills and MCP servers, and checks the names that the user gives for them."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.agents.kits import has_kit
from owl_desktop.control.kit import ListKit, ListServers
from owl_desktop.core.errors import unknown_name
from owl_desktop.core.kit import Item, Kind, about_call, call_in
from owl_desktop.core.projects import PROJECT_OPTIONS, Project
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler


@handler
async def list_kit(ctx: Context, command: ListKit) -> tuple[Item, ...]:
    return await _kit_of(ctx, ctx.ledger.project_named(command.project))


@handler
async def list_servers(ctx: Context, command: ListServers) -> tuple[Item, ...]:
    account = ctx.ledger.account_named(command.account)
    project = replace(PROJECT_OPTIONS.blank, account_id=account.id, path=command.path)
    return tuple(replace(each, left_out="") for each in await _servers_of(ctx, project))


async def check_servers(ctx: Context, project: Project) -> None:
    """Refuses a Project that names a server which the user does not have."""
    if not (project.mcp and has_kit(ctx.ledger.accounts[project.account_id].driver)):
        return
    known = [each.name for each in await _servers_of(ctx, project)]
    for name in project.mcp:
        if name not in known:
            raise unknown_name("MCP server of yours", name, known, field="mcp")


async def warning_about(ctx: Context, project: Project, prompt: str, *, has_key: bool) -> str:
    """A prompt such as “/login is broken” may be meant as text, so it is not refused."""
    call = call_in(prompt)
    if call is None or not has_kit(ctx.ledger.accounts[project.account_id].driver):
        return ""
    return about_call(call, await _kit_of(ctx, project), has_key=has_key)


async def _servers_of(ctx: Context, project: Project) -> list[Item]:
    kit = await _kit_of(ctx, replace(project, mcp=()))
    return [each for each in kit if each.kind is Kind.MCP_SERVER]


async def _kit_of(ctx: Context, project: Project) -> tuple[Item, ...]:
    account = ctx.ledger.accounts[project.account_id]
    return await ctx.steps.elsewhere(partial(ctx.workshop.list_kit, project, account))
