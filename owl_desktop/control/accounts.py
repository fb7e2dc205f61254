"""Commands on Accounts, and Accounts as front ends see them."""

from datetime import datetime

from msgspec import UNSET, UnsetType

from owl_desktop.control.command import Command, Done, Query
from owl_desktop.control.jobs import ReasonView
from owl_desktop.core.accounts import ACCOUNT_OPTIONS, Billing, SignIn, Window
from owl_desktop.core.record import Record


class WindowView(Record, frozen=True, kw_only=True):
    window: Window
    percent: float | None  # None is "unknown", which is never shown as 0
    ceiling: float  # the one in force, which may be the morning's or a step of the week's
    resets_at: datetime | None
    read_at: datetime | None


@ACCOUNT_OPTIONS.add_to_view
class AccountView(Record, frozen=True, kw_only=True):
    """Has a field for every option. One needs a line here only for code to read it by name."""

    name: str
    driver: str
    sign_in: SignIn
    program: str | None  # as the user set it
    found_at: str | None
    command: str | None
    env: dict[str, str]
    sandboxed: bool
    five_hour: float  # the ceilings, as the user set them
    weekly: float
    daily_usd: float | None
    usd_per_million_tokens: float | None
    max_parallel: int
    windows: tuple[WindowView, ...]
    spent_usd: float
    reason: ReasonView | None  # what keeps all of its Jobs from starting
    focus: str | None
    shift_until: datetime | None
    billing: Billing = Billing.UNKNOWN
    version: str | None = None  # of its tool
    model: str | None = None  # for Jobs that name none; None leaves it to the tool
    effort: str | None = None
    daily_share: float | None = None
    model_limits: tuple[ReasonView, ...] = ()  # each holds only the Jobs that want its model

    @property
    def model_words(self) -> str:
        model = self.model or "the tool’s default model"
        return f"{model}, at {self.effort} effort" if self.effort else model


@ACCOUNT_OPTIONS.add_to_changes
class AccountOptions(Record, frozen=True, kw_only=True):
    """Has a field for every option. One needs a line here only for code to set it by name.

    What is left unset takes its default when adding, and stays as it is when editing.
    """

    sign_in: SignIn | UnsetType = UNSET
    secret: str | UnsetType = UNSET  # goes to the keyring, and nowhere else
    command: str | UnsetType | None = UNSET


class AddAccount(Command[AccountView], frozen=True):
    name: str
    driver: str
    options: AccountOptions = AccountOptions()


class EditAccount(Command[AccountView], frozen=True):
    name: str
    options: AccountOptions = AccountOptions()
    new_name: str | None = None


class RemoveAccount(Command[Done], frozen=True):
    name: str


class ListAccounts(Query[tuple[AccountView, ...]], frozen=True):
    pass


class ProbeAccount(Query[AccountView], frozen=True):
    """Probes now, which lifts a hold whose cause is gone. Send it after a login."""

    name: str


class LoginView(Record, frozen=True):
    argv: tuple[str, ...]
    env: dict[str, str]  # the whole environment


class GetLogin(Query[LoginView], frozen=True):
    """The tool's own interactive command that signs this Account in."""

    name: str


class FoundTool(Record, frozen=True):
    driver: str
    path: str | None
    problem: str | None


class FindTools(Query[tuple[FoundTool, ...]], frozen=True):
    """Which coding tools are installed, Account or not."""
