"""A command to paste, after the words that say what it is for."""

from typing import NamedTuple

from owl_desktop.core.quoting import command_line
from owl_desktop.core.remedy import Remedy


class Hint(NamedTuple):
    """`print_wrapped`, `remark` and a table's `Note` print it, and never break a command."""

    lead: str
    commands: tuple[str, ...]  # quoted, and in the order in which to run them


def hint(lead: str, *words: object) -> Hint:
    """`words` are the arguments of `owl`."""
    return Hint(lead, (owl_command(*words),))


def owl_command(*words: object) -> str:
    return command_line(["owl", *map(str, words)])


def remedy_hint(remedy: Remedy) -> Hint:
    return Hint(remedy.label, (command_line(remedy.command),))
