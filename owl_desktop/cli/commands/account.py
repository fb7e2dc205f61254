"""`owl account`."""

import subprocess
from typing import Any

import click

from owl_desktop.cli.connection import answer, carry_out, send
from owl_desktop.cli.params.inputs import read_secret
from owl_desktop.cli.params.names import ACCOUNT
from owl_desktop.cli.params.options import (
    Group,
    Parsed,
    at_most_one,
    edits,
    examples,
    given,
    json_option,
    together,
)
from owl_desktop.cli.params.table_flags import flags, removal_flags
from owl_desktop.cli.params.variables import with_variables
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import progress, remark
from owl_desktop.cli.views.account_view import show_account_details, show_accounts
from owl_desktop.control.accounts import (
    AccountOptions,
    AccountView,
    AddAccount,
    EditAccount,
    GetLogin,
    ListAccounts,
    ProbeAccount,
    RemoveAccount,
)
from owl_desktop.core import remedies
from owl_desktop.core.accounts import ACCOUNT_OPTIONS, SignIn
from owl_desktop.core.errors import OwlError, unknown_name
from owl_desktop.core.reasons import ReasonCode

_SIGN_IN_FLAGS = {
    "existing_login": SignIn.EXISTING,
    "separate_login": SignIn.SEPARATE,
    "token_stdin": SignIn.TOKEN,
    "api_key_stdin": SignIn.API_KEY,
}
_SECRETS = {
    SignIn.TOKEN: ("token", "--token-stdin"),
    SignIn.API_KEY: ("API key", "--api-key-stdin"),
}


def _driver_names() -> list[str]:
    from owl_desktop.agents.registry import DRIVERS

    return [driver.name for driver in DRIVERS]


def _flag(name: str, about: str) -> Any:
    return click.option(name, is_flag=True, default=None, help=about)


_name_argument = click.argument("name", type=ACCOUNT)
_account_options = together(
    _flag("--existing-login", "Share the login that the tool already has, which is the default."),
    _flag("--separate-login", "Use a login of the Account's own; see “owl account login”."),
    _flag("--token-stdin", "Read a subscription's token, and keep it in the keyring."),
    _flag("--api-key-stdin", "Read an API key, and keep it in the keyring. Needs --daily-usd."),
    flags(ACCOUNT_OPTIONS),
)


@click.group(cls=Group, epilog=examples("owl account add work --driver claude", "owl account list"))
def account() -> None:
    """Set up the subscriptions and keys that Agents use."""


@account.command(
    epilog=examples(
        "owl account add work --driver claude --five-hour 60",
        "owl account add side --driver codex --separate-login",
        "owl account add paid --driver claude --api-key-stdin --daily-usd 5 < key.txt",
        "owl account add local --driver command --command 'my-agent --yes'",
    )
)
@click.argument("name")
@click.option(
    "--driver",
    type=Parsed("DRIVER", suggest=_driver_names),
    required=True,
    help="The coding tool: claude, codex, or command for any other.",
)
@_account_options
@json_option
def add(name: str, driver: str, as_json: bool, **options: Any) -> None:
    """Add an Account.

    Its ceilings are 80% of five hours and 70% of the week unless set, your own use included.
    """
    added = send(AddAccount(name, driver, _options(with_variables(given(options)))))
    answer(added, as_json, show_account_details)
    if added.sign_in is SignIn.SEPARATE:
        remark(hint("Sign it in with", "account", "login", added.name))


def _options(values: dict[str, Any]) -> AccountOptions:
    ways = {flag: values.pop(flag, None) for flag in _SIGN_IN_FLAGS}
    at_most_one(**ways)
    if sign_in := next((_SIGN_IN_FLAGS[flag] for flag in ways if ways[flag]), None):
        values["sign_in"] = sign_in
        if sign_in.has_secret:
            values["secret"] = read_secret(_SECRETS[sign_in][0])
    return AccountOptions(**values)


@account.command("list", epilog=examples("owl account list"))
@json_option
def list_(as_json: bool) -> None:
    """List the Accounts, and how much of each is used."""
    answer(send(ListAccounts()), as_json, show_accounts)


@account.command(epilog=examples("owl account show work"))
@_name_argument
@json_option
def show(name: str, as_json: bool) -> None:
    """Print an Account's settings and use."""
    answer(_account_named(name), as_json, show_account_details)


def _account_named(name: str) -> AccountView:
    accounts = send(ListAccounts())
    for each in accounts:
        if each.name.casefold() == name.strip().casefold():
            return each
    raise unknown_name("Account", name, (each.name for each in accounts))


@account.command(
    "set",
    epilog=examples("owl account set work --weekly 50", "owl account set work --token-stdin"),
)
@_name_argument
@click.option("--name", "new_name", metavar="NAME", help="Rename it.")
@_account_options
@removal_flags(ACCOUNT_OPTIONS)
@json_option
def set_(name: str, as_json: bool, **options: Any) -> None:
    """Change an Account."""
    changes = with_variables(edits(options), lambda: _account_named(name).env)
    new_name = changes.pop("new_name", None)
    answer(send(EditAccount(name, _options(changes), new_name)), as_json, show_account_details)


@account.command(epilog=examples("owl account login side"))
@_name_argument
@json_option
def login(name: str, as_json: bool) -> None:
    """Sign an Account in, with its tool's own login."""
    known = _account_named(name)
    if known.sign_in.has_secret:
        kind, flag = _SECRETS[known.sign_in]
        raise OwlError(
            f"{known.name} signs in with its {kind}, not with a login.",
            remedy=remedies.edit_account(known.name, "secret", flag, label=f"Replace the {kind}"),
        )
    tool = send(GetLogin(name))
    standard_error = 2  # keeps the tool's own words out of the JSON
    output = standard_error if as_json else None
    if status := subprocess.run(tool.argv, env=tool.env, stdout=output, check=False).returncode:
        raise OwlError(f"The login ended with status {status}, so {known.name} is as it was.")
    _check(name, as_json)


@account.command(epilog=examples("owl account check work"))
@_name_argument
@json_option
def check(name: str, as_json: bool) -> None:
    """Try an Account now and read its use. This lifts a hold whose cause is gone."""
    _check(name, as_json)


def _check(name: str, as_json: bool) -> None:
    with progress(f"Checking {name}"):
        checked = send(ProbeAccount(name))
    answer(checked, as_json, show_account_details)
    if (reason := checked.reason) and reason.code is not ReasonCode.CEILING:
        raise OwlError(f"{checked.name} cannot be used now. {reason.text}", remedy=reason.remedy)


@account.command(epilog=examples("owl account remove side"))
@_name_argument
@json_option
def remove(name: str, as_json: bool) -> None:
    """Remove an Account that no Project or unfinished Job uses."""
    carry_out(RemoveAccount(name), as_json)
