"""Quantities as people type and read them."""

import re
from collections.abc import Collection
from datetime import datetime, time, tzinfo

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_DURATION_SECONDS
from owl_desktop.core.text import first_line

_NUMBER = r"([0-9]{1,15}(?:\.[0-9]{1,15})?|\.[0-9]{1,15})"
_SECONDS_IN = {
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 86_400),
    **dict.fromkeys(["w", "week", "weeks"], 7 * 86_400),
}
_DURATION_UNITS = (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1))
_SIZE_PREFIXES = ("", "k", "m", "g", "t")
_LARGEST_SIZE = 10**15
_LONGEST_QUOTE = 60
_TRUTHS = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}


def _not_a(text: str, wanted: str, field: str | None) -> OwlError:
    return OwlError(f"“{first_line(text, _LONGEST_QUOTE)}” is not {wanted}.", field=field)


def parse_duration(text: str, field: str | None = None) -> float:
    """Seconds, from `10m`, `10 min` or `1h30m`. A number without a unit could mean anything."""
    spelled = text.strip().lower()
    if spelled == "0":
        return 0
    part = rf"{_NUMBER}\s*([a-z]+)\s*"
    parts = re.findall(part, spelled)
    if not re.fullmatch(f"(?:{part})+", spelled) or any(u not in _SECONDS_IN for _, u in parts):
        raise _not_a(text, "a duration such as 30s, 10m or 1h30m", field)
    seconds = sum(float(number) * _SECONDS_IN[unit] for number, unit in parts)
    if seconds > MAX_DURATION_SECONDS:
        raise _not_a(text, f"within the limit of {format_duration(MAX_DURATION_SECONDS)}", field)
    return seconds


def format_duration(seconds: float) -> str:
    """Exact to the second, and as `parse_duration` reads it."""
    left, parts = round(seconds), []
    for unit, size in _DURATION_UNITS:
        amount, left = divmod(left, size)
        if amount:
            parts.append(f"{amount}{unit}")
    return "".join(parts) or "0s"


def describe_duration(seconds: float) -> str:
    """Rounded, for a sentence."""
    if seconds < 59.5:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    if hours >= 48:
        return f"{round(hours / 24)} days"
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes} min" if minutes else f"{hours} h"


def parse_percent(text: str, field: str | None = None) -> float:
    match = re.fullmatch(rf"{_NUMBER}\s*%?", text.strip())
    if not match or float(match[1]) > 100:
        raise _not_a(text, "a percentage from 0 to 100, such as 80%", field)
    return round(float(match[1]), 2)


def parse_money(text: str, field: str | None = None) -> float:
    match = re.fullmatch(rf"\$?\s*{_NUMBER}\s*(?:\$|usd)?", text.strip().lower())
    if not match:
        raise _not_a(text, "an amount in US dollars, such as 5 or 12.50", field)
    return float(match[1])


def parse_count(text: str, low: int, high: int, field: str | None = None) -> int:
    match = re.fullmatch(r"[0-9]{1,15}|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}", text.strip())
    if not match or not low <= (count := int(match[0].replace(",", ""))) <= high:
        raise _not_a(text, f"a whole number from {low} to {high:,}", field)
    return count


def parse_job_id(text: str, field: str | None = None) -> int:
    match = re.fullmatch(r"#?([0-9]{1,15})", text.strip())
    if not match:
        raise _not_a(text, "a Job's id, such as 7 or #7", field)
    return int(match[1])


def parse_truth(text: str, field: str | None = None) -> bool:
    try:
        return _TRUTHS[text.strip().lower()]
    except KeyError:
        raise _not_a(text, "true or false", field) from None


def parse_choice(text: str, choices: Collection[str]) -> str:
    if (word := text.strip().lower()) not in choices:
        raise OwlError(f"“{text}” is not one of: {', '.join(choices)}.")
    return word


def parse_size(text: str, field: str | None = None) -> int:
    """Bytes, from `2GB` or `512 MiB`."""
    if text.strip() == "0":
        return 0
    match = re.fullmatch(rf"{_NUMBER}\s*(?:([kmgt])(i?)b?|b)", text.strip().lower())
    if not match:
        raise _not_a(text, "a size such as 500MB or 2GB", field)
    step = 1024 if match[3] else 1000
    size = round(float(match[1]) * int(step ** _SIZE_PREFIXES.index(match[2] or "")))
    if size > _LARGEST_SIZE:
        raise _not_a(text, f"within the limit of {format_size(_LARGEST_SIZE)}", field)
    return size


def format_size(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, len(_SIZE_PREFIXES) - 1)
    return f"{round(size / 1000**power, 2):g}{_SIZE_PREFIXES[power].upper()}B"


def parse_time_of_day(text: str, field: str | None = None) -> time:
    """From `08:00`, `8` or `8:30 pm`."""
    pattern = r"([0-9]{1,2})(?:[:.h]([0-5][0-9])(?::00)?)?\s*(?:([ap])m)?"
    if match := re.fullmatch(pattern, text.strip().lower()):
        hour, minute, half = int(match[1]), int(match[2] or 0), match[3]
        if half and 1 <= hour <= 12:
            return time(hour % 12 + (12 if half == "p" else 0), minute)
        if not half and (hour, minute) <= (24, 0):
            return time(hour % 24, minute)
    raise _not_a(text, "a time of day such as 08:00", field)


def describe_time(moment: float, now: float, zone: tzinfo) -> str:
    """As short as it can be while only one moment fits: `04:00`, `Tue 04:00`, `5 Jan 04:00`.

    A past time with no day would be read as today's, so only today's go without.
    """
    local, distance = datetime.fromtimestamp(moment, zone), abs(moment - now)
    is_earlier_day = local.date() < datetime.fromtimestamp(now, zone).date()
    if distance < 18 * 3600 and not is_earlier_day:
        return local.time().isoformat("minutes")
    return f"{local:%a %H:%M}" if distance < 6 * 86_400 else f"{local.day} {local:%b %H:%M}"


def describe_span(began: float, ended: float, now: float, zone: tzinfo) -> str:
    """Within one day, it names that day once: `Mon 23:00–23:30`."""
    first, last = (datetime.fromtimestamp(each, zone) for each in (began, ended))
    end = f"{last:%H:%M}" if first.date() == last.date() else describe_time(ended, now, zone)
    return f"{describe_time(began, now, zone)}–{end}"
