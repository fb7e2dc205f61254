"""The app's settings: their defaults, and how each is read and written as text."""

from collections.abc import Callable, Mapping
from datetime import time
from typing import Any, NamedTuple

from msgspec.structs import replace

from owl_desktop.core import units
from owl_desktop.core.daily import Hours
from owl_desktop.core.errors import OwlError, unknown_name
from owl_desktop.core.jobs import Backoff, Policy
from owl_desktop.core.limits import MAX_PARALLEL, MAX_RETRIES, MAX_TTL, MAX_UNFINISHED_JOBS
from owl_desktop.core.record import Record


class Settings(Record, frozen=True, kw_only=True):
    idle_after: float = 600
    grace: float = 900
    hours: Hours | None = None
    require_power: bool = True
    keep_awake: bool = True
    back_at: time | None = None
    morning_ceiling: float = 30
    max_parallel: int = 1
    review_limit: int = 20
    min_free_disk: int = 2_000_000_000
    ttl: int = 10
    retries: int = 2
    backoff: Backoff = Backoff.EXPONENTIAL
    retry_delay: float = 120
    timeout: float = 4 * 3600
    stall: float = 900
    check_timeout: float = 1800
    safety_pass: float = 30
    keep_logs: float = 30 * 86_400
    notify_command: str | None = None
    editor: str | None = None
    start_at_login: bool = False
    theme: str = "system"
    reduce_motion: str = "system"

    @property
    def policy(self) -> Policy:
        """What a new Job gets unless told otherwise."""
        return Policy(
            retries=self.retries,
            backoff=self.backoff,
            retry_delay=self.retry_delay,
            timeout=self.timeout,
        )


class Kind(NamedTuple):
    parse: Callable[[str], Any]
    format: Callable[[Any], str | int | bool]  # as config.toml and JSON hold it
    choices: tuple[str, ...] = ()


def _duration(least: float) -> Kind:
    def parse(text: str) -> float:
        seconds = units.parse_duration(text)
        if seconds < least:
            raise OwlError(f"“{text}” is too short: the least is {units.format_duration(least)}.")
        return round(seconds)

    return Kind(parse, units.format_duration)


def _count(low: int, high: int) -> Kind:
    return Kind(lambda text: units.parse_count(text, low, high), int)


def _choice(*choices: str, convert: Callable[[str], Any] = str) -> Kind:
    return Kind(lambda text: convert(units.parse_choice(text, choices)), str, choices)


def _optional(parse: Callable[[str], Any], format: Callable[[Any], str], nothing: str) -> Kind:
    blanks = {"", "none", "off", "any", "any time"}
    return Kind(
        lambda text: None if text.strip().lower() in blanks else parse(text),
        lambda value: nothing if value is None else format(value),
    )


_TRUTH = Kind(units.parse_truth, bool, ("true", "false"))
_PERCENT = Kind(units.parse_percent, "{:g}%".format)
_TIME = _optional(units.parse_time_of_day, "{:%H:%M}".format, "none")


class Setting(NamedTuple):
    kind: Kind
    about: str


SETTINGS = {
    "idle_after": Setting(_duration(1), "Time without keyboard or mouse input before work starts."),
    "grace": Setting(
        _duration(0), "How long a frozen Run waits for you to leave again, before Owl ends it."
    ),
    "hours": Setting(
        _optional(Hours.parse, str, "any time"), "When work may start, such as 22:00-08:00."
    ),
    "require_power": Setting(_TRUTH, "Work only on mains power."),
    "keep_awake": Setting(_TRUTH, "Keep the machine awake, not the screen, while there is work."),
    "back_at": Setting(_TIME, "When you are usually back, such as 08:00."),
    "morning_ceiling": Setting(
        _PERCENT,
        "A lower ceiling for five hours that last until after you are back, to leave you some.",
    ),
    "max_parallel": Setting(_count(1, MAX_PARALLEL), "Runs at once, across all Projects."),
    "review_limit": Setting(
        _count(1, MAX_UNFINISHED_JOBS), "With this many Jobs in review, a Project starts no more."
    ),
    "min_free_disk": Setting(
        Kind(units.parse_size, units.format_size), "Free disk space below which nothing starts."
    ),
    "ttl": Setting(_count(1, MAX_TTL), "How many attempts a new Job gets in all."),
    "retries": Setting(_count(0, MAX_RETRIES), "Retries in a row before a new Job is blocked."),
    "backoff": Setting(
        _choice(*Backoff, convert=Backoff), "Whether the wait doubles with each retry."
    ),
    "retry_delay": Setting(_duration(0), "The wait before a new Job's first retry."),
    "timeout": Setting(_duration(1), "The working time that each Run of a new Job may take."),
    "stall": Setting(_duration(1), "How long an Agent may print nothing before Owl ends its Run."),
    "check_timeout": Setting(_duration(1), "How long each setup command and check may take."),
    "safety_pass": Setting(
        _duration(1), "How often Owl looks over its queue and repositories by itself."
    ),
    "keep_logs": Setting(_duration(1), "How long the logs of finished Jobs are kept."),
    "notify_command": Setting(
        _optional(str, str, "none"), "A command that gets each notice as JSON on standard input."
    ),
    "start_at_login": Setting(_TRUTH, "Start Owl in the tray when you log in."),
    "theme": Setting(_choice("system", "light", "dark"), "The window's colours."),
    "reduce_motion": Setting(_choice("system", "true", "false"), "Show results without animation."),
    "editor": Setting(
        _optional(str, str, "none"),
        "The command that opens a Job's files, if not your usual editor.",
    ),
}


def setting_key(name: str) -> str:
    key = name.strip().lower().replace("-", "_")
    if key not in SETTINGS:
        raise unknown_name("setting", name, SETTINGS)
    return key


def parse_setting(key: str, text: str) -> Any:
    """Reads one value. Its refusal does not name the setting, so it can stand beside an input."""
    try:
        return SETTINGS[key].kind.parse(text)
    except OwlError as error:
        raise OwlError(error.message, field=key) from None


def with_values(settings: Settings, texts: Mapping[str, str]) -> Settings:
    values = {}
    for name, text in texts.items():
        key = setting_key(name)
        try:
            values[key] = parse_setting(key, text)
        except OwlError as error:
            raise OwlError(f"{key}: {error.message}", field=key) from None
    return replace(settings, **values)


def shown_value(settings: Settings, key: str) -> str | int | bool:
    return SETTINGS[key].kind.format(getattr(settings, key))
