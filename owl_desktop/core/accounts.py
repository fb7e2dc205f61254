"""An Account as the user set it up, and what Owl has learned about it since."""

from enum import StrEnum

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
    daily_usd: float | None = None
    usd_per_million_tokens: float | None = None  # for tools that report tokens, not money
    max_parallel: int = 1
    focus_project_id: int | None = None
    removed: bool = False  # the record stays, since finished Jobs name it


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


class Fault(Record, frozen=True):
    """Something wrong with the Account rather than with a Job."""

    kind: FaultKind
    detail: str
    resets_at: float | None = None


class Hold(Record, frozen=True):
    """Keeps a faulty Account from spending its Jobs' TTLs."""

    kind: FaultKind
    detail: str
    until: float  # a usage limit's reset; for the other kinds, the time of the next probe


class Probe(Record, frozen=True):
    """What a cheap request on the Account found. No readings and no fault means "unknown"."""

    readings: tuple[Reading, ...] = ()
    fault: Fault | None = None
    usd: float = 0


class Tool(Record, frozen=True):
    """The Account's program as found on this machine, without starting a conversation."""

    path: str | None = None
    problem: str | None = None  # why no Run can start
    sandboxed: bool = False  # whether its sandbox will be on, unless a Project turns it off
    sandbox_problem: str | None = None  # stops only the Projects that want the sandbox
    can_probe: bool = False
    remedy: Remedy | None = None  # for `problem`


class AccountStatus(Record, frozen=True, kw_only=True):
    tool: Tool = Tool()
    readings: tuple[Reading, ...] = ()
    probed_at: float | None = None  # the last probe that got through
    hold: Hold | None = None
    faults_in_a_row: int = 0  # since a Run last got through; it makes the hold's wait grow
    spent_usd: float = 0
    spent_until: float = 0  # the local midnight at which `spent_usd` lapses
