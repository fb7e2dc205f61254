"""Commands on Accounts."""

import re
from contextlib import suppress
from functools import partial

from msgspec import UNSET
from msgspec.structs import replace

from owl_desktop.agents.driver import Identity
from owl_desktop.agents.registry import DRIVERS, check_account, driver_named
from owl_desktop.control.accounts import (
    AccountOptions,
    AccountView,
    AddAccount,
    EditAccount,
    FindTools,
    FoundTool,
    GetLogin,
    ListAccounts,
    LoginView,
    ProbeAccount,
    RemoveAccount,
)
from owl_desktop.control.command import Done
from owl_desktop.core import usage
from owl_desktop.core.accounts import ACCOUNT_OPTIONS, Account, Billing, SignIn
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import PROJECT_OPTIONS
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers import inputs
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.system import environment


@handler
async def add_account(ctx: Context, command: AddAccount) -> AccountView:
    ledger, options = ctx.ledger, command.options
    blank = Account(id=0, name=command.name.strip(), driver=driver_named(command.driver).name)
    account = _checked(ctx, _with_options(ctx, blank, options))
    # The keyring files a secret under the Account's id, so the Account is stored first, unseen.
    same = (
        a for a in ledger.accounts.values() if (a.name, a.driver) == (account.name, account.driver)
    )
    former = next(same, None) or ledger.add_account(replace(account, removed=True))
    return await _save(ctx, replace(account, id=former.id), options)


@handler
async def edit_account(ctx: Context, command: EditAccount) -> AccountView:
    account = _with_options(ctx, ctx.ledger.account_named(command.name), command.options)
    if command.new_name is not None:
        account = replace(account, name=command.new_name.strip())
    return await _save(ctx, _checked(ctx, account), command.options)


def _with_options(ctx: Context, account: Account, options: AccountOptions) -> Account:
    new = inputs.with_options(ctx, ACCOUNT_OPTIONS, account, options)
    if options.sign_in is not UNSET:
        new = replace(new, sign_in=options.sign_in)
    has_secret = options.secret is not UNSET
    if has_secret and not new.sign_in.has_secret:
        raise OwlError("Say whether the secret is a token or an API key.", field="sign_in")
    if new.sign_in.has_secret and new.sign_in is not account.sign_in and not has_secret:
        raise OwlError("Give the token or the API key.", field="secret")
    if options.secret is not UNSET and not re.fullmatch(r"[!-~]+", options.secret.strip()):
        raise OwlError("A token or key is one word, with no spaces or line breaks.", field="secret")
    return new


def _checked(ctx: Context, account: Account) -> Account:
    others = [each for each in ctx.ledger.live_accounts if each.id != account.id]
    inputs.checked_name("Account", account.name, others)
    check_account(account)
    if account.sign_in is SignIn.API_KEY and account.daily_usd is None:
        message = "An API key needs a ceiling in money, such as $5 a day."
        raise OwlError(message, field="daily_usd")
    _check_existing_login_is_free(account, others)
    return account


def _check_existing_login_is_free(account: Account, others: list[Account]) -> None:
    """Two Accounts on one login would each take the whole ceiling's share of Runs at once."""
    if account.sign_in is not SignIn.EXISTING or account.command:
        return
    for other in others:
        if (other.driver, other.sign_in) == (account.driver, account.sign_in):
            raise OwlError(
                f"{other.name} uses the existing {account.driver} login already. Give this Account "
                "a separate login, a token or an API key.",
                field="sign_in",
            )


async def _save(ctx: Context, account: Account, options: AccountOptions) -> AccountView:
    ledger, old = ctx.ledger, ctx.ledger.accounts[account.id]
    if options.secret is not UNSET:
        await ctx.steps.elsewhere(
            partial(ctx.workshop.store_secret, account, options.secret.strip())
        )
    focus = ledger.accounts[account.id].focus_project_id
    ledger.save_account(_checked(ctx, replace(account, focus_project_id=focus)))
    ways = [(a.sign_in, a.program, a.command, a.env, a.removed) for a in (old, account)]
    if options.secret is not UNSET or ways[0] != ways[1]:
        # It may be someone else now: what was read of the old sign-in no longer holds.
        status = ledger.account_status[account.id]
        status = replace(status, readings=(), probed_at=None, billing=Billing.UNKNOWN)
        status = replace(status, hold=None, model_holds=(), faults_in_a_row=0)
        ledger.set_account_status(account.id, status)
        await _read_billing(ctx, ledger.accounts[account.id])
    elif usage.lacks_money_ceiling(old, (status := ledger.account_status[account.id]).billing):
        # Its probes so far made no request.
        ledger.set_account_status(account.id, replace(status, probed_at=None))
    return await _looked_at(ctx, account.id)


async def _read_billing(ctx: Context, account: Account) -> None:
    with suppress(OwlError):  # the look at its tool, or its first probe, says what is wrong
        billing = await ctx.steps.elsewhere(partial(ctx.workshop.read_billing, account))
        if ctx.ledger.accounts[account.id] == account:
            status = ctx.ledger.account_status[account.id]
            ctx.ledger.set_account_status(account.id, replace(status, billing=billing))


async def _looked_at(ctx: Context, account_id: int) -> AccountView:
    ctx.health.trust(account_id)
    await ctx.survey.look_around()
    return ctx.glance().account(ctx.ledger.accounts[account_id])


@handler
async def remove_account(ctx: Context, command: RemoveAccount) -> Done:
    ledger = ctx.ledger
    account = ledger.account_named(command.name)
    inputs.refuse_if_in_use(
        account.name, [j for j in ledger.jobs.ranked if j.account_id == account.id]
    )
    users = [p.name for p in ledger.live_projects if PROJECT_OPTIONS.uses_account(p, account.id)]
    if users:
        raise OwlError(
            f"{account.name} is an Account of {', '.join(users)}. "
            "Give those Projects another Account, or remove them, first."
        )
    shifts = tuple(shift for shift in ledger.mode.shifts if shift.account_id != account.id)
    ledger.set_mode(replace(ledger.mode, shifts=shifts))
    ledger.save_account(replace(account, removed=True))
    try:
        await ctx.steps.elsewhere(partial(ctx.workshop.forget_sign_in, account))
    except OwlError as error:
        return Done(f"Removed {account.name}, but not its stored sign-in: {error.message}")
    return Done(f"Removed {account.name}.")


@handler
async def list_accounts(ctx: Context, command: ListAccounts) -> tuple[AccountView, ...]:
    return ctx.glance().accounts()


@handler
async def probe_account(ctx: Context, command: ProbeAccount) -> AccountView:
    account = ctx.ledger.account_named(command.name)
    await _looked_at(ctx, account.id)
    status = ctx.ledger.account_status[account.id]
    if status.tool.can_probe and not status.tool.problem:
        await ctx.health.check(account.id)
    return ctx.glance().account(ctx.ledger.accounts[account.id])


@handler
async def get_login(ctx: Context, command: GetLogin) -> LoginView:
    account = ctx.ledger.account_named(command.name)
    folder, driver = ctx.paths.account_folder(account.id), driver_named(account.driver)
    login = await ctx.steps.elsewhere(
        lambda: driver.login(Identity(account=account, folder=folder, env=environment.allowed()))
    )
    return LoginView(login.argv, login.env)


@handler
async def find_tools(ctx: Context, command: FindTools) -> tuple[FoundTool, ...]:
    def find(driver: str) -> FoundTool:
        tool = ctx.workshop.find_tool(Account(id=0, name=driver, driver=driver))
        return FoundTool(driver, tool.path, tool.problem or tool.sandbox_problem)

    names = [driver.name for driver in DRIVERS if driver.name != "command"]
    return await ctx.steps.elsewhere(lambda: tuple(find(name) for name in names))
