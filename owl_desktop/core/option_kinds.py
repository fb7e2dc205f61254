"""The kinds of value that an option can hold, and how each is read, checked and written."""

import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import Any

from owl_desktop.core import units
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line

MAX_OPTION_CHARS = 1_000_000
_LEAST_USD, _MOST_USD = 0.01, 1_000_000


class Kind:
    metavar = "TEXT"  # stands for the value in the command's help

    def parse(self, text: str) -> Any:
        """Reads a value as people type it."""
        return text

    def format(self, value: Any) -> str:
        """Writes a value as `parse` reads it."""
        return str(value)

    def checked(self, value: Any) -> Any:
        """Returns the value as it is stored, or refuses it."""
        return value

    def describe(self, value: Any) -> list[str]:
        """Writes a value for people to read, a line for each item."""
        return [self.format(value)]


class Text(Kind):
    def __init__(self, metavar: str = "TEXT") -> None:
        self.metavar = metavar

    def checked(self, value: str) -> str:
        if "\0" in value:
            raise OwlError(f"“{first_line(value, 80)}” holds a NUL character.")
        _check_length(len(value))
        return value


class Word(Text):
    """It becomes an argument of git or of a tool."""

    def checked(self, value: str) -> str:
        word, what = value.strip(), self.metavar.lower()
        if not re.fullmatch(r"[^\s\x00-\x1f\x7f-][^\s\x00-\x1f\x7f]{0,250}", word):
            shown = first_line(word, 80)
            message = f"“{shown}” is not a {what}: it must be one word, with no dash first."
            raise OwlError(message, field=what)
        return word


class Prose(Text):
    """Sentences for an Agent, on any number of lines."""

    def __init__(self, most_chars: int) -> None:
        super().__init__()
        self._most_chars = most_chars

    def checked(self, value: str) -> str:
        _check_length(len(value), self._most_chars)
        return super().checked(value.strip())

    def describe(self, value: str) -> list[str]:
        return value.splitlines()


class LocalPath(Text):
    """A path on this machine. The CLI makes it absolute, since the app runs in another folder."""


class Program(Text):
    """A program's path, or a bare name for Owl to find."""


class RepositoryPath(Text):
    """A path or a glob within the repository, from its top."""

    def checked(self, value: str) -> str:
        if PurePath(value).anchor or ".." in PurePath(value).parts:
            raise OwlError(f"“{value}” is outside the repository. Give a path from its top.")
        return super().checked(value)


class RepositoryFolder(RepositoryPath):
    """A folder within the repository, stored as git writes it. The top is the empty text."""

    def checked(self, value: str) -> str:
        parts = PurePath(super().checked(value.strip())).parts
        if value.startswith("~"):
            raise OwlError(f"“{value}” is outside the repository. Give a path from its top.")
        return "/".join(parts)


class AccountName(Kind):
    """An Account. People give its name, and the record holds its id, which outlasts a rename."""

    metavar = "ACCOUNT"


class Many(Kind):
    """A list: a flag that may be repeated, and a box of `rows` lines in the form."""

    def __init__(self, item: Text, rows: int = 2) -> None:
        self.item, self.rows = item, rows

    def checked(self, value: tuple[str, ...]) -> tuple[str, ...]:
        _check_length(sum(map(len, value)))
        return tuple(self.item.checked(each.strip()) for each in value if each.strip())

    def describe(self, value: tuple[str, ...]) -> list[str]:
        return list(value)


class Servers(Many):
    """The names of MCP servers. The form has a box to tick for each that the user has."""

    def __init__(self) -> None:
        super().__init__(Text("NAME"))


class Variables(Kind):
    """Environment variables."""

    def checked(self, value: dict[str, str]) -> dict[str, str]:
        for name, text in value.items():
            if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) or "\0" in text:
                raise OwlError(f"“{first_line(name, 80)}” is not a variable such as NAME=value.")
        return value

    def describe(self, value: dict[str, str]) -> list[str]:
        return [f"{name}={text}" for name, text in value.items()]


class Switch(Kind):
    """On or off: `--flag` and `--no-flag`, and a box to tick."""

    def __init__(self, on: str = "On") -> None:
        self._on = on

    def describe(self, value: bool) -> list[str]:
        return [self._on if value else "Off"]


class Choice(Kind):
    """One member of a StrEnum. `words` has the words for each, in the form's order."""

    def __init__(self, words: Mapping[Any, str]) -> None:
        self.words = words
        self._members = {str(member): member for member in words}

    def parse(self, text: str) -> Any:
        return self._members[units.parse_choice(text, self._members)]

    def checked(self, value: str) -> Any:
        return self.parse(value)

    def describe(self, value: str) -> list[str]:
        return [self.words[value]]


class Count(Kind):
    metavar = "N"

    def __init__(self, least: int, most: int) -> None:
        self.least, self.most = least, most

    def parse(self, text: str) -> int:
        return units.parse_count(text, self.least, self.most)

    def checked(self, value: int) -> int:
        check_range(value, self.least, self.most, "The number")
        return value


class Percent(Kind):
    metavar = "PERCENT"

    def parse(self, text: str) -> float:
        return units.parse_percent(text)

    def format(self, value: float) -> str:
        return f"{value:g}%"

    def checked(self, value: float) -> float:
        check_range(value, 0, 100, "A percentage")
        return value


class Money(Kind):
    """US dollars. `per` says what for, as in "a day"."""

    metavar = "USD"

    def __init__(self, per: str) -> None:
        self._per = per

    def parse(self, text: str) -> float:
        return units.parse_money(text)

    def format(self, value: float) -> str:
        return f"{value:.12g}"

    def checked(self, value: float) -> float:
        check_range(value, _LEAST_USD, _MOST_USD, "An amount in US dollars")
        return value

    def describe(self, value: float) -> list[str]:
        return [f"${self.format(value)} {self._per}"]


def check_range(value: float, low: float, high: float, what: str, field: str | None = None) -> None:
    if not low <= value <= high:
        raise OwlError(f"{what} must be from {low:,g} to {high:,.0f}, not {value}.", field=field)


def _check_length(chars: int, most: int = MAX_OPTION_CHARS) -> None:
    if chars > most:
        raise OwlError(f"That is {chars:,} characters, and the limit is {most:,}.")
