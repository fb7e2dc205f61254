"""What commands' parameters have in common. A bad value is a refusal, not wrong usage."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import click

from owl_desktop.core import units
from owl_desktop.core.errors import OwlError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    _ParamType = click.ParamType[Any]
else:
    _ParamType = click.ParamType  # generic only in the newest releases of click

_Function = TypeVar("_Function", bound=Callable[..., Any])

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def examples(*lines: str) -> str:
    """For a command's `epilog`."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)


class Group(click.Group):
    """Its help folds each command's summary, where click would cut it short."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary(each)) for name, each in self.commands.items()])


def summary(command: click.Command) -> str:
    return command.get_short_help_str(limit=sys.maxsize)


def together(*decorators: Callable[[Any], Any]) -> Callable[[_Function], _Function]:
    """Several options as one decorator."""

    def decorate(function: _Function) -> _Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were typed."""
    return {name: value for name, value in values.items() if value not in (None, ())}


def at_most_one(**flags: object) -> None:
    chosen = [f"--{name.replace('_', '-')}" for name, value in flags.items() if value]
    if len(chosen) > 1:
        raise click.UsageError(f"Give only one of {' and '.join(chosen)}.")


def clear_option(*names: str) -> Callable[[_Function], _Function]:
    """`--clear`, for a command that passes its options to `edits`."""
    about = f"Take away what an option set: {', '.join(names)}."
    return click.option("--clear", type=choice(names), metavar="OPTION", multiple=True, help=about)


def edits(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were typed, and an empty value for each that `--clear` named."""
    changes = given(options)
    if not changes:
        raise click.UsageError("Give at least one thing to change.")
    cleared = [f"--{name}" for name in changes.pop("clear", ())]
    for param in click.get_current_context().command.params:
        if param.name and param.opts[-1] in cleared:
            changes.setdefault(param.name, () if param.multiple else None)
    return changes


class Parsed(_ParamType):
    """A value that `parse` reads. Its OwlError is shown after the parameter's name."""

    def __init__(
        self,
        metavar: str,
        parse: Callable[[str], Any] = str,
        suggest: Callable[[], Iterable[str]] = tuple,
    ) -> None:
        self.name = metavar
        self._parse = parse
        self._suggest = suggest

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str | None:
        return self.name if isinstance(param, click.Option) else None

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if not isinstance(value, str):
            return value
        try:
            return self._parse(value)
        except OwlError as error:
            if param is None:
                raise
            name = param.opts[-1] if isinstance(param, click.Option) else param.human_readable_name
            raise OwlError(f"{name}: {error.message}", remedy=error.remedy) from None

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        try:
            words = list(self._suggest())
        except OwlError:
            return []
        start = incomplete.casefold()
        return [CompletionItem(word) for word in words if word.casefold().startswith(start)]


def count(low: int, high: int) -> Parsed:
    return Parsed("N", lambda text: units.parse_count(text, low, high))


def choice(values: Iterable[str]) -> Parsed:
    """One of some strings or of a StrEnum's members, in any letter case."""
    by_name = {str(value): value for value in values}

    def parse(text: str) -> str:
        return by_name[units.parse_choice(text, by_name)]

    return Parsed("|".join(by_name), parse, by_name.keys)


def _parse_variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        # It is not quoted back, since it may be a secret.
        raise OwlError("Write a variable as NAME=VALUE.")
    return name, value


DURATION = Parsed("DURATION", units.parse_duration)
TIME_OF_DAY = Parsed("TIME", units.parse_time_of_day)
JOB_ID = Parsed("ID", units.parse_job_id)
VARIABLE = Parsed("NAME=VALUE", _parse_variable)
