"""Tables of options. A row gives an option its flag, its checks, its JSON and its form input.

The tables themselves are beside their records: `PROJECT_OPTIONS` and `ACCOUNT_OPTIONS`.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import UNSET, UnsetType, defstruct
from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.option_kinds import AccountName, Kind
from owl_desktop.core.record import Record

_Owner = TypeVar("_Owner", bound=Record)
_Class = TypeVar("_Class", bound=type[Record])


class Option(NamedTuple):
    """One row of a table. Its type and default are those of the record's field."""

    key: str  # its name in commands, and in an OwlError's `field`
    kind: Kind
    section: str  # its tab in the form
    label: str  # beside its input
    about: str  # in the command's help and the reference
    hint: str | None = None  # below its input, if not `about`
    example: str = ""  # in its input while that is empty
    title: str = ""  # beside its value in `show` and the overview, if not `label`
    if_empty: str = ""  # shown when it has no value, where it would be left out
    warn_if_off: bool = False  # whether being off or empty is a risk
    # These three follow from the key unless given.
    flag: str = ""  # such as "--check", or "-a --account"
    field: str = ""  # in the record, such as "sandbox.hosts"
    json_key: str = ""  # in the view

    def value_in(self, record: Record) -> Any:
        return reduce(getattr, self.field.split("."), record)

    def shown_in(self, view: Record) -> Any:
        return getattr(view, self.json_key)

    def describe(self, view: Record) -> list[str]:
        """Its value for people to read. No lines means that it has none."""
        value = self.shown_in(view)
        return [] if value in (None, "") else self.kind.describe(value)


class OptionTable(Generic[_Owner]):
    def __init__(self, blank: _Owner, *options: Option) -> None:
        """`blank` is a record in which every option has its default."""
        self.blank = blank
        self._options = {option.key: _completed(option) for option in options}

    def __iter__(self) -> Iterator[Option]:
        return iter(self._options.values())

    def __getitem__(self, key: str) -> Option:
        return self._options[key]

    def default(self, option: Option) -> Any:
        return option.value_in(self.blank)

    def can_clear(self, option: Option) -> bool:
        """Whether it may have no value, which its default then stands for."""
        return self.default(option) in (None, (), "")

    def changed(self, record: _Owner, changes: Record, account_id: Callable[[str], int]) -> _Owner:
        """Returns the record with the options that `changes` sets, or refuses one of them."""
        for option in self:
            if (value := getattr(changes, option.key)) is not UNSET:
                try:
                    stored = self._stored(option, value, account_id)
                except OwlError as error:
                    error.field = option.key
                    raise
                record = _replaced(record, option.field, stored)
        return record

    def _stored(self, option: Option, value: Any, account_id: Callable[[str], int]) -> Any:
        if value in (None, "") and self.can_clear(option):
            return self.default(option)
        if isinstance(option.kind, AccountName):
            return account_id(value)
        return option.kind.checked(value)

    def shown(self, record: _Owner, account_name: Callable[[int], str]) -> dict[str, Any]:
        """The record's options, as the fields of its view."""
        values = {option.json_key: option.value_in(record) for option in self}
        names = {each.json_key: account_name(id) for each, id in self._accounts(record)}
        return values | names

    def uses_account(self, record: _Owner, account_id: int) -> bool:
        return any(id == account_id for _, id in self._accounts(record))

    def _accounts(self, record: _Owner) -> Iterator[tuple[Option, int]]:
        for option in self:
            if isinstance(option.kind, AccountName) and (id := option.value_in(record)) is not None:
                yield option, id

    def add_to_view(self, view: _Class) -> _Class:
        """Decorates a view with a field for each option. Defaults keep stored replies readable."""
        return _extended(view, [(o.json_key, self._type(o), self.default(o)) for o in self])

    def add_to_changes(self, changes: _Class) -> _Class:
        """Decorates a command's options with a field for each option, which may be left unset."""
        return _extended(changes, [(o.key, self._change_type(o), UNSET) for o in self])

    def _change_type(self, option: Option) -> Any:
        value_or_unset = self._type(option) | UnsetType
        return value_or_unset | None if self.can_clear(option) else value_or_unset

    def _type(self, option: Option) -> Any:
        if isinstance(option.kind, AccountName):
            return str | None if self.can_clear(option) else str
        *path, name = option.field.split(".")
        return type(reduce(getattr, path, self.blank)).__annotations__[name]


def _completed(option: Option) -> Option:
    suffix = "_id" if isinstance(option.kind, AccountName) else ""
    return option._replace(
        title=option.title or option.label,
        flag=option.flag or f"--{option.key.replace('_', '-')}",
        field=option.field or option.key + suffix,
        json_key=option.json_key or option.key,
    )


def _replaced(record: _Owner, field: str, value: Any) -> _Owner:
    name, _, rest = field.partition(".")
    inner = _replaced(getattr(record, name), rest, value) if rest else value
    return replace(record, **{name: inner})


def _extended(cls: _Class, fields: list[tuple[str, Any, Any]]) -> _Class:
    """Returns a subclass of the same name, with those of `fields` that the class lacks."""
    extended: Any = defstruct(
        cls.__name__,
        [field for field in fields if field[0] not in cls.__struct_fields__],
        bases=(cls,),
        module=cls.__module__,
        namespace={"__doc__": cls.__doc__},
        kw_only=True,
    )
    return extended  # type: ignore[no-any-return]
