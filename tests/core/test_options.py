"""A table with a row of each kind, and what follows from it without a front end."""

from enum import StrEnum

import msgspec
import pytest

from owl_desktop.core import option_kinds as kinds
from owl_desktop.core.accounts import ACCOUNT_OPTIONS
from owl_desktop.core.errors import OwlError
from owl_desktop.core.options import Option, OptionTable
from owl_desktop.core.projects import PROJECT_OPTIONS
from owl_desktop.core.record import Record


class Style(StrEnum):
    PLAIN = "plain"
    FANCY = "fancy"


class Thing(Record, frozen=True, kw_only=True):
    folder: str | None = None
    names: tuple[str, ...] = ()
    proof: bool = True
    style: Style = Style.PLAIN
    notes: str = ""
    helper_id: int | None = None
    share: float = 10


KINDS = {
    "folder": kinds.RepositoryPath(),
    "names": kinds.Many(kinds.Text()),
    "proof": kinds.Switch(),
    "style": kinds.Choice({Style.PLAIN: "Plain", Style.FANCY: "Fancy"}),
    "notes": kinds.Text(),
    "helper": kinds.AccountName(),
    "share": kinds.Percent(),
}
TABLE = OptionTable(Thing(), *(Option(key, kind, "", key, "") for key, kind in KINDS.items()))
GIVEN = {
    "folder": "web",
    "names": ("a", "b"),
    "proof": False,
    "style": Style.FANCY,
    "notes": "Be brief.",
    "helper": "work",
    "share": 12.5,
}


@TABLE.add_to_view
class View(Record, frozen=True, kw_only=True):
    pass


@TABLE.add_to_changes
class Changes(Record, frozen=True, kw_only=True):
    pass


def over_the_wire(record):
    return msgspec.json.decode(msgspec.json.encode(record), type=type(record))


def changed(thing, **values):
    return TABLE.changed(thing, over_the_wire(Changes(**values)), {"work": 7}.__getitem__)


def test_each_kind_goes_from_a_command_to_the_record_and_back_to_the_view():
    thing = changed(Thing(), **GIVEN)

    assert thing.helper_id == 7
    assert TABLE.uses_account(thing, 7)
    assert not TABLE.uses_account(thing, 8)
    assert over_the_wire(View(**TABLE.shown(thing, {7: "work"}.__getitem__))) == View(**GIVEN)
    assert changed(thing) == thing


def test_what_has_no_value_by_default_can_be_cleared():
    cleared = {option.key: None for option in TABLE if TABLE.can_clear(option)}

    thing = changed(changed(Thing(), **GIVEN), **cleared)

    assert thing == Thing(proof=False, style=Style.FANCY, share=12.5)


def test_a_reply_stored_before_an_option_was_added_is_read_with_its_default():
    assert msgspec.json.decode("{}", type=View) == View(**TABLE.shown(Thing(), str))


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("folder", "../web", "outside the repository"),
        ("names", ("a\0",), "NUL"),
        ("names", ("ab",) * kinds.MAX_OPTION_CHARS, "the limit is"),
        ("notes", "a" * (kinds.MAX_OPTION_CHARS + 1), "the limit is"),
        ("share", 101, "from 0 to 100"),
    ],
    ids=["outside", "nul", "long list", "long text", "range"],
)
def test_a_bad_value_is_refused_at_its_field(key, value, words):
    with pytest.raises(OwlError, match=words) as refusal:
        changed(Thing(), **{key: value})

    assert refusal.value.field == key


def test_every_choice_has_words_for_all_of_its_members():
    for option in (*PROJECT_OPTIONS, *ACCOUNT_OPTIONS):
        if isinstance(option.kind, kinds.Choice):
            assert set(option.kind.words) == set(type(next(iter(option.kind.words)))), option.key
