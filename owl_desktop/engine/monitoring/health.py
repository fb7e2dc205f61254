"""Records what Owl learns about Accounts and Projects, and tells the user once of each fault."""

from owl_desktop.control.app import Notice
from owl_desktop.core.accounts import AccountStatus, FaultKind
from owl_desktop.core.projects import ProjectStatus
from owl_desktop.core.text import first_line
from owl_desktop.engine.context import Context


def _sign_in_failure(status: AccountStatus) -> str | None:
    return status.hold.detail if status.hold and status.hold.kind is FaultKind.SIGN_IN else None


def _tool_problem(status: AccountStatus) -> str | None:
    return status.tool.problem or status.tool.sandbox_problem


def update_account(ctx: Context, account_id: int, status: AccountStatus) -> None:
    old, name = ctx.ledger.account_status[account_id], ctx.ledger.accounts[account_id].name
    ctx.ledger.set_account_status(account_id, status)
    if (failure := _sign_in_failure(status)) is not None and _sign_in_failure(old) is None:
        body = f"Its Jobs wait, and lose no Runs meanwhile.\n{first_line(failure)}"
        ctx.notify(Notice(kind="sign_in", title=f"Sign in to {name}", body=body, account=name))
    if (problem := _tool_problem(status)) and not _tool_problem(old):
        ctx.notify(Notice(kind="account", title=f"{name} cannot work", body=problem, account=name))


def update_project(ctx: Context, project_id: int, status: ProjectStatus) -> None:
    old, name = ctx.ledger.project_status[project_id], ctx.ledger.projects[project_id].name
    ctx.ledger.set_project_status(project_id, status)
    if status.problem and not old.problem:
        ctx.notify(Notice(kind="project", title=f"{name} is missing", body=status.problem))
    if status.held and not old.held:
        body = f"Its setup failed for two Jobs in a row.\n{first_line(status.setup_failure)}"
        ctx.notify(Notice(kind="project", title=f"{name} is held", body=body))
