"""An Account as the user set it up, and what Owl has learned about it since."""

from enum import StrEnum

from owl_desktop.core import option_kinds as kinds
from owl_desktop.core.limits import MAX_PARALLEL
from owl_desktop.core.options import Option, OptionTable
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy


class SignIn(StrEnum):
    EXISTING = "existing"  # the tool's own login, shared with the user
    SEPARATE = "separate"  # a login in a folder of the Account's own
    TOKEN = "token"
    API_KEY = "api_key"

    @property
    def has_secret(self) -> bool:
        return self in (SignIn.TOKEN, SignIn.API_KEY)


class Billing(StrEnum):
    """How an Account pays, as its tool reports the credential."""

    SUBSCRIPTION = "subscription"
    BY_USE = "by_use"
    UNKNOWN = "unknown"

    @property
    def words(self) -> str:
        known = {Billing.SUBSCRIPTION: "by subscription", Billing.BY_USE: "by use"}
        return known.get(self, "in an unknown way")


class Account(Record, frozen=True, kw_only=True):
    id: int
    name: str
    driver: str
    sign_in: SignIn = SignIn.EXISTING
    program: str | None = None
    command: str | None = None
    env: dict[str, str] = {}
    five_hour_ceiling: float = 80
    weekly_ceiling: float = 70
    daily_share: float | None = None  # of the week, kept for each whole day until its reset
    daily_usd: float | None = None
    usd_per_million_tokens: float | None = None  # for tools that report tokens, not money
    max_parallel: int = 1
    focus_project_id: int | None = None
    removed: bool = False  # the record stays, since finished Jobs name it


class AccountSection(StrEnum):
    SIGN_IN = "Sign-in"
    CEILINGS = "Ceilings"


ACCOUNT_OPTIONS = OptionTable(
    Account(id=0, name="", driver=""),
    Option(
        "program",
        kinds.Program("PATH"),
        AccountSection.SIGN_IN,
        label="Program",
        about="Where the tool is.",
        hint="",
        example="Found by itself",
    ),
    Option(
        "command",
        kinds.Text("SHELL"),
        AccountSection.SIGN_IN,
        label="Command",
        about="What the command Driver runs.",
        hint="Runs through the shell in the Job’s worktree, with the prompt on standard input.",
    ),
    Option(
        "env",
        kinds.Variables(),
        AccountSection.SIGN_IN,
        label="Variables",
        about="Set a variable for the Agent. Not for secrets.",
        hint="For its Agents. Stored as plain text.",
    ),
    Option(
        "five_hour_ceiling",
        kinds.Percent(),
        AccountSection.CEILINGS,
        label="Five hours",
        about="The five-hour ceiling.",
        hint="Owl stops at this share of the window, your own use included.",
        flag="--five-hour",
        json_key="five_hour",
    ),
    Option(
        "weekly_ceiling",
        kinds.Percent(),
        AccountSection.CEILINGS,
        label="The week",
        about="The weekly ceiling.",
        hint="",
        flag="--weekly",
        json_key="weekly",
    ),
    Option(
        "daily_share",
        kinds.Percent(),
        AccountSection.CEILINGS,
        label="Daily share",
        about="Keep this much of the week for each whole day until its reset.",
        hint="Kept for you for each whole day until the week’s reset.",
        example="None",
    ),
    Option(
        "daily_usd",
        kinds.Money(per="a day"),
        AccountSection.CEILINGS,
        label="Money a day",
        about="The ceiling in money, from local midnight.",
        hint="In US dollars, from midnight. An Account that pays by use must have one.",
        example="No limit",
    ),
    Option(
        "usd_per_million_tokens",
        kinds.Money(per="a million tokens"),
        AccountSection.CEILINGS,
        label="Price",
        about="The price of a million tokens, for a tool that reports no cost.",
        hint="US dollars per million tokens, for a tool that reports only tokens.",
        example="Owl’s estimate",
    ),
    Option(
        "max_parallel",
        kinds.Count(1, MAX_PARALLEL),
        AccountSection.CEILINGS,
        label="Runs at once",
        about="Its Runs at once.",
        hint="",
    ),
)


class Window(StrEnum):
    FIVE_HOUR = "five_hour"
    WEEKLY = "weekly"

    @property
    def seconds(self) -> int:
        return 5 * 3600 if self is Window.FIVE_HOUR else 7 * 86_400

    @property
    def words(self) -> str:
        return "five hours" if self is Window.FIVE_HOUR else "the week"


class Reading(Record, frozen=True):
    """How much of one window is used, the user's own use included."""

    window: Window
    percent: float
    resets_at: float | None
    read_at: float

    @property
    def lapses_at(self) -> float:
        return self.read_at + self.window.seconds if self.resets_at is None else self.resets_at


class FaultKind(StrEnum):
    USAGE_LIMIT = "usage_limit"  # paid overage too
    OUTAGE = "outage"
    SIGN_IN = "sign_in"
    INCOMPATIBLE = "incompatible"  # the tool rejects Owl's options


class Fault(Record, frozen=True):
    """Something wrong with the Account rather than with a Job."""

    kind: FaultKind
    detail: str
    resets_at: float | None = None
    model: str | None = None  # for a usage limit on one model: its name or family, or "" for none


class Hold(Record, frozen=True):
    """Keeps a faulty Account from spending its Jobs' TTLs."""

    kind: FaultKind
    detail: str
    until: float  # a usage limit's reset; for the other kinds, the time of the next probe
    version: str | None = None  # of a tool that passed its probe, and then rejected a Run's options


class ModelHold(Record, frozen=True):
    """A usage limit on one model. It holds only the Jobs that want that model."""

    limited: str  # as `Fault.model`
    wanted: str | None  # what the Job that met it asked for, which may be an alias or nothing
    since: float
    until: float

    def covers(self, wanted: str | None) -> bool:
        name = (wanted or "").casefold()
        is_named = bool(self.limited) and self.limited.casefold() in name
        return is_named or name == (self.wanted or "").casefold()


class Probe(Record, frozen=True):
    """What a cheap request on the Account found. No readings and no fault means "unknown"."""

    readings: tuple[Reading, ...] = ()
    fault: Fault | None = None
    usd: float = 0
    billing: Billing | None = None  # None if the tool was not asked


class Tool(Record, frozen=True):
    """The Account's program as found on this machine, without starting a conversation."""

    path: str | None = None
    problem: str | None = None  # why no Run can start
    sandboxed: bool = False  # whether its sandbox will be on, unless a Project turns it off
    sandbox_problem: str | None = None  # stops only the Projects that want the sandbox
    can_probe: bool = False
    remedy: Remedy | None = None  # for `problem`
    version: str | None = None
    model: str | None = None  # the user's choices in the tool's settings, for Jobs that make none
    effort: str | None = None


class AccountStatus(Record, frozen=True, kw_only=True):
    tool: Tool = Tool()
    readings: tuple[Reading, ...] = ()
    probed_at: float | None = None  # the last probe that got through
    billing: Billing = Billing.UNKNOWN
    hold: Hold | None = None
    model_holds: tuple[ModelHold, ...] = ()
    faults_in_a_row: int = 0  # since a Run last got through; it makes the hold's wait grow
    spent_usd: float = 0
    spent_until: float = 0  # the local midnight at which `spent_usd` lapses
