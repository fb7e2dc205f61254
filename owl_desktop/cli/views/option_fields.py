"""The options of a Project or an Account, as the labelled lines of `show`."""

from collections.abc import Iterable, Iterator, Sequence

from owl_desktop.core.options import Option
from owl_desktop.core.record import Record


def option_fields(options: Iterable[Option], view: Record) -> Iterator[tuple[str, str]]:
    for option in options:
        yield from listed(option.title, option.describe(view) or [option.if_empty])


def listed(label: str, values: Sequence[str]) -> list[tuple[str, str]]:
    """A line for each value, with the label on the first."""
    return [("" if index else label, value) for index, value in enumerate(values)]
