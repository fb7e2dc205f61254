"""The Drivers that Owl has, and the checks of user input that only they can make."""

from collections.abc import Iterable

from owl_desktop.agents.claude.driver import ClaudeDriver
from owl_desktop.agents.codex.driver import CodexDriver
from owl_desktop.agents.command import CommandDriver
from owl_desktop.agents.driver import Driver
from owl_desktop.agents.sign_in import SIGN_IN_WORDS
from owl_desktop.core.accounts import Account
from owl_desktop.core.errors import CREDENTIAL_IN_VARIABLE, OwlError, unknown_name

DRIVERS: tuple[Driver, ...] = (ClaudeDriver(), CodexDriver(), CommandDriver())


def driver_named(name: str) -> Driver:
    for driver in DRIVERS:
        if driver.name == name.casefold():
            return driver
    raise unknown_name("Driver", name, (driver.name for driver in DRIVERS), field="driver")


def check_account(account: Account) -> None:
    """Refuses an Account that its Driver cannot operate."""
    driver = driver_named(account.driver)
    if account.sign_in not in driver.sign_ins:
        ways = ", ".join(SIGN_IN_WORDS[way] for way in driver.sign_ins)
        raise OwlError(
            f"{driver.title} cannot use {SIGN_IN_WORDS[account.sign_in]}. Choose from: {ways}.",
            field="sign_in",
        )
    check_variables(account.env)
    driver.check_account(account)


def check_variables(names: Iterable[str]) -> None:
    """Refuses a credential among an Account's or a Project's variables."""
    for name in names:
        if any(name.upper() in driver.credential_variables for driver in DRIVERS):
            raise OwlError(
                f"{name} holds a credential, and variables are stored as plain text. Give an "
                "Account a token or an API key as its sign-in, which Owl keeps in the keyring.",
                field="env",
                code=CREDENTIAL_IN_VARIABLE,
            )


def check_effort(driver_name: str, effort: str | None) -> None:
    """The tools only warn of an unknown effort, or fail on it in the night."""
    driver = driver_named(driver_name)
    if effort and driver.efforts and effort.casefold() not in driver.efforts:
        raise unknown_name(f"{driver.title} effort", effort, driver.efforts, field="effort")
