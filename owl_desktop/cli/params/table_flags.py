"""The flags of `add` and `set`, made from a table of options."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from owl_desktop.cli.params.inputs import absolute, absolute_unless_blank
from owl_desktop.cli.params.names import ACCOUNT
from owl_desktop.cli.params.options import VARIABLE, Parsed, choice, clear_option, together
from owl_desktop.cli.params.variables import unset_env_option
from owl_desktop.core import option_kinds as kinds
from owl_desktop.core.errors import OwlError
from owl_desktop.core.options import Option, OptionTable

_Decorator = Callable[[Any], Any]


def flags(table: OptionTable[Any]) -> _Decorator:
    return together(*map(_flag, table))


def removal_flags(table: OptionTable[Any]) -> _Decorator:
    """`--unset-env` and `--clear`, for a command that passes its options to `edits`."""
    names = [_name(each) for each in table if table.can_clear(each)]
    return together(unset_env_option, clear_option(*names))


def _name(option: Option) -> str:
    return option.flag.rpartition("--")[2]


def _flag(option: Option) -> _Decorator:
    if isinstance(option.kind, kinds.Switch):
        both = f"{option.flag}/--no-{option.flag.removeprefix('--')}"
        return click.option(both, option.key, default=None, help=option.about)
    return click.option(
        *option.flag.split(),
        option.key,
        type=_type(option.kind),
        multiple=isinstance(option.kind, kinds.Many | kinds.Variables),
        callback=partial(_without_blanks, option) if isinstance(option.kind, kinds.Many) else None,
        help=option.about,
    )


def _without_blanks(
    option: Option, ctx: click.Context, _: click.Parameter, items: tuple[str, ...]
) -> tuple[str, ...]:
    """Refuses a blank item, as an unset shell variable gives, where something would be lost."""
    if ctx.resilient_parsing or all(item.strip() for item in items):
        return items
    name = _name(option)
    if any(param.name == "clear" for param in ctx.command.params):
        raise OwlError(f"--{name} is empty. To empty the list, use “--clear {name}”.")
    if option.warn_if_off:
        raise OwlError(f"--{name} is empty. Give it a value, or leave it out.")
    return items


def _type(kind: kinds.Kind) -> Parsed:
    match kind:
        case kinds.Many():
            return _type(kind.item)
        case kinds.Variables():
            return VARIABLE
        case kinds.AccountName():
            return ACCOUNT
        case kinds.Choice():
            return choice(kind.words)
        case kinds.LocalPath():
            return Parsed(kind.metavar, absolute_unless_blank)
        case kinds.Program():
            return Parsed(kind.metavar, _program)
    return Parsed(kind.metavar, kind.parse)


def _program(text: str) -> str:
    """A bare name is left for Owl to find."""
    return absolute(text) if os.sep in text or "/" in text else text
