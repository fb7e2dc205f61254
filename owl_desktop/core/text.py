"""Text from outside: decoded as people save it, and made safe to show."""

import codecs
import re
from collections.abc import Sequence

from owl_desktop.core.errors import OwlError

_PATHS_NAMED = 10
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
# Control characters, lone surrogates, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, with plain newlines."""
    try:
        text = data.decode(_encoding_of(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise OwlError(f"{name}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from None
    if "\0" in text:
        raise OwlError(f"{name} is not a text file.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows as a zero in every other byte.
    even, odd = data[0:200:2], data[1:200:2]
    if odd.count(0) > len(odd) / 2 and not even.count(0):
        return "utf-16-le"
    if even.count(0) > len(even) / 2 and not odd.count(0):
        return "utf-16-be"
    return "utf-8"


def printable(text: str) -> str:
    """Without anything that a terminal would act on."""
    return _UNSAFE.sub("", _ESCAPES.sub("", text))


def first_line(text: str, limit: int = 200) -> str:
    """The first line that says anything, printable and at most `limit` characters long."""
    for line in text.lstrip()[: 20 * limit].splitlines():
        if words := " ".join(printable(line).split()):
            return words if len(words) <= limit else words[: limit - 1].rstrip() + "…"
    return ""


def as_sentence(text: str) -> str:
    """Adds a full stop, unless the text has one."""
    return text if text.endswith((".", "?", "!", "…")) else f"{text}."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def ordinal(number: int) -> str:
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number:,}{endings.get(number % 10, 'th')}"


def name_jobs(ids: Sequence[int]) -> str:
    return name_paths([f"#{each}" for each in ids])


def name_ports(ports: Sequence[int]) -> str:
    return f"port{'s' * (len(ports) > 1)} {name_paths([str(port) for port in ports])}"


def name_paths(paths: Sequence[str]) -> str:
    """The first few paths, and how many more there are. Bytes that are not text are replaced."""
    more = f" and {len(paths) - _PATHS_NAMED:,} more" if len(paths) > _PATHS_NAMED else ""
    named = ", ".join(paths[:_PATHS_NAMED])
    return named.encode(errors="surrogateescape").decode(errors="replace") + more


def joined(*parts: object) -> str:
    """Facts on one line, without those that are empty."""
    return " · ".join(str(part) for part in parts if part)
