"""Every row of the tables of options, through the command and through the form."""

from pathlib import Path

import msgspec
import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount, EditAccount
from owl_desktop.control.projects import EditProject, ProjectOptions, ShowProject
from owl_desktop.core.accounts import ACCOUNT_OPTIONS
from owl_desktop.core.projects import PROJECT_OPTIONS, Delivery
from tests.support.cli import Cli
from tests.support.forms import answer, input_named, see
from tests.support.options import FOLDER, OTHER_ACCOUNT, awkward, driver_for, sample
from tests.support.repositories import commit

ROWS = [
    pytest.param(noun, table, option, id=f"{noun} {option.key}")
    for noun, table in (("project", PROJECT_OPTIONS), ("account", ACCOUNT_OPTIONS))
    for option in table
]


@pytest.fixture
def owl(gui, monkeypatch):
    monkeypatch.setenv("OWL_HOME", str(gui.paths.data))
    return Cli(gui.home)


def add_subject(gui, noun, option):
    """Adds a Project or an Account named "it", which its page selects."""
    if noun == "project":
        gui.add_project("it")
        commit(Path(gui.send(ShowProject("it")).path), {f"{FOLDER}/index.js": ""})
    else:
        driver, options = driver_for(option)
        gui.send(AddAccount("it", driver, AccountOptions(**options)))
    gui.add_account(OTHER_ACCOUNT)


def set_option(gui, noun, option, value):
    if noun == "project":
        gui.send(EditProject("it", ProjectOptions(**{option.key: value})))
    else:
        gui.send(EditAccount("it", AccountOptions(**{option.key: value})))


def open_form(gui, noun):
    gui.open(f"{noun.capitalize()}s")
    gui.press("Ctrl+E")
    gui.dialog()


def stored(gui):
    gui.settle()
    world = gui.link.snapshot.world
    return dict(world.projects), dict(world.accounts)


# test_servers.py does the same for the one row whose input needs a tool with servers.
@pytest.mark.parametrize(("noun", "table", "option"), [r for r in ROWS if r.id != "project mcp"])
def test_the_flag_and_the_form_make_the_same_change(gui, owl, noun, table, option):
    add_subject(gui, noun, option)
    value, flags, typed = sample(table, option)
    before = owl.json(noun, "show", "it")
    text_before = owl(noun, "show", "it").out

    after = owl.json(noun, "set", "it", *flags)

    assert after[option.json_key] == msgspec.json.decode(msgspec.json.encode(value))
    assert [each for each in table if after[each.json_key] != before[each.json_key]] == [option]
    assert owl(noun, "show", "it").out != text_before
    by_flag = stored(gui)

    set_option(gui, noun, option, before[option.json_key])
    assert stored(gui) != by_flag
    open_form(gui, noun)
    answer(gui, {option.label: typed})
    assert stored(gui) == by_flag


def test_clear_takes_away_what_each_flag_set(gui, owl):
    add_subject(gui, "project", None)
    before = owl.json("project", "show", "it")

    for option in filter(PROJECT_OPTIONS.can_clear, PROJECT_OPTIONS):
        assert owl.json("project", "set", "it", *sample(PROJECT_OPTIONS, option).flags) != before
        name = option.flag.split()[-1].removeprefix("--")
        assert owl.json("project", "set", "it", "--clear", name) == before


@pytest.mark.parametrize(("noun", "table", "option"), ROWS)
def test_saving_the_form_untouched_changes_no_option(gui, noun, table, option):
    add_subject(gui, noun, option)
    set_option(gui, noun, option, awkward(table, option))
    before = stored(gui)

    open_form(gui, noun)
    answer(gui)

    assert stored(gui) == before


@pytest.mark.parametrize("delivery", Delivery)
def test_the_form_and_the_overview_show_each_delivery(gui, delivery):
    gui.add_project(delivery=delivery)
    gui.open("Projects")
    see(gui, f"Usual way to accept\n{PROJECT_OPTIONS['delivery'].kind.words[delivery]}")
    open_form(gui, "project")
    assert input_named(gui, "Usual way to accept").value() == delivery


def test_saving_the_form_keeps_a_change_made_while_it_was_open(gui, owl):
    gui.add_project()
    open_form(gui, "project")
    owl("project", "set", "api", "--check", "true")
    answer(gui, {"Runs at once": 2})
    project = owl.json("project", "show", "api")
    assert (project["checks"], project["max_parallel"]) == (["true"], 2)
