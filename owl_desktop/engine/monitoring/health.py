"""Records what Owl learns about Accounts and Projects, and tells the user once of each fault."""

from collections.abc import Set

from msgspec.structs import replace

from owl_desktop.control.app import Notice
from owl_desktop.core import usage
from owl_desktop.core.accounts import Account, AccountStatus, FaultKind, Tool
from owl_desktop.core.projects import ProjectStatus
from owl_desktop.core.text import first_line
from owl_desktop.engine.base_context import BaseContext
from owl_desktop.engine.monitoring.probes import status_after_probe
from owl_desktop.engine.steps import Promise

_DISTRUST_SECONDS = 3600


class AccountHealth:
    """Owns each Account's status, its probe in flight, and the distrust of a tool that failed."""

    def __init__(self, ctx: BaseContext) -> None:
        self._ctx = ctx
        self._probes: dict[int, Promise[None]] = {}
        self._distrusted_until: dict[int, float] = {}

    @property
    def probing(self) -> Set[int]:
        """The Accounts with a probe in flight."""
        return self._probes.keys()

    def probe(self, account_id: int) -> Promise[None]:
        """Starts a probe of the Account, or joins the one in flight."""
        if account_id not in self._probes:
            task = self._probe(account_id)
            self._probes[account_id] = self._ctx.steps.spawn(
                task, lambda _: self._probes.pop(account_id)
            )
        return self._probes[account_id]

    def check(self, account_id: int) -> Promise[None]:
        """A probe that the user asked for."""
        self.update(account_id, usage.before_check(self._ctx.ledger.account_status[account_id]))
        return self.probe(account_id)

    async def _probe(self, account_id: int) -> None:
        if status := await status_after_probe(self._ctx, account_id):
            self.update(account_id, status)

    def tool_failed(self, account_id: int, problem: str) -> None:
        """Records a tool's failure in a Run. It may still look sound, so it is distrusted."""
        tool = self._ctx.ledger.account_status[account_id].tool
        self._set_tool(account_id, replace(tool, problem=problem))
        self._distrusted_until[account_id] = self._ctx.now() + _DISTRUST_SECONDS

    def tool_seen(self, account_id: int, tool: Tool) -> None:
        if tool.problem:
            self.trust(account_id)  # the look sees the fault, so it will see the repair too
        if self._distrusted_until.get(account_id, 0) <= self._ctx.now():
            self._set_tool(account_id, tool)

    def trust(self, account_id: int) -> None:
        self._distrusted_until.pop(account_id, None)

    def _set_tool(self, account_id: int, tool: Tool) -> None:
        self.update(account_id, replace(self._ctx.ledger.account_status[account_id], tool=tool))

    def update(self, account_id: int, status: AccountStatus) -> None:
        ledger, notify = self._ctx.ledger, self._ctx.notify
        old, account = ledger.account_status[account_id], ledger.accounts[account_id]
        name = account.name
        ledger.set_account_status(account_id, status)
        if (failure := _sign_in_failure(status)) is not None and _sign_in_failure(old) is None:
            body = f"Its Jobs wait, and lose no Runs meanwhile.\n{first_line(failure)}"
            notify(Notice(kind="sign_in", title=f"Sign in to {name}", body=body, account=name))
        if (problem := _problem(account, status)) and not _problem(account, old):
            notify(Notice(kind="account", title=f"{name} cannot work", body=problem, account=name))


def _sign_in_failure(status: AccountStatus) -> str | None:
    return status.hold.detail if status.hold and status.hold.kind is FaultKind.SIGN_IN else None


def _problem(account: Account, status: AccountStatus) -> str | None:
    """What only the user can mend, apart from a sign-in."""
    if problem := status.tool.problem or status.tool.sandbox_problem:
        return problem
    if status.hold and status.hold.kind is FaultKind.INCOMPATIBLE:
        return usage.describe_incompatible(account, status.tool, status.hold)
    if usage.lacks_money_ceiling(account, status.billing):
        return "It pays by use, so its Jobs wait until it has a daily ceiling in money."
    return None


def update_project(ctx: BaseContext, project_id: int, status: ProjectStatus) -> None:
    old, name = ctx.ledger.project_status[project_id], ctx.ledger.projects[project_id].name
    ctx.ledger.set_project_status(project_id, status)
    if status.problem and not old.problem:
        ctx.notify(Notice(kind="project", title=f"{name} is missing", body=status.problem))
    trouble = status.sandbox_problem or status.sandbox_failure
    if trouble and not (old.sandbox_problem or old.sandbox_failure):
        ctx.notify(Notice(kind="project", title=f"{name} is held", body=trouble))
    if status.held and not old.held:
        body = f"Its setup failed for two Jobs in a row.\n{first_line(status.setup_failure)}"
        ctx.notify(Notice(kind="project", title=f"{name} is held", body=body))
