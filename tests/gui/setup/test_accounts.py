"""The Accounts page, and each way of signing in."""

import os
import time

import psutil
import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import StartShift
from tests.support.agents import PROGRAMS, MockedAgent
from tests.support.desktop import Desktop
from tests.support.forms import answer, fill, see, seen
from tests.support.gui import MARKUP, rows, uses

WHOLE_PATH = os.environ["PATH"]  # Codex needs Node.js


@pytest.fixture
def keyring(monkeypatch):
    with Desktop(tray=False, notifications=False) as desktop:
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        yield


def add(gui):
    gui.open("Accounts")
    gui.press("Ctrl+Shift+N")
    return gui.dialog()


def test_a_row_tells_usage_ceiling_reset_and_age(gui, qtmodeltester):
    gui.add_project(account=MARKUP)
    gui.run(gui.add_job(does=uses(78, time.time() + 3600)))
    page = gui.open("Accounts")
    [[name, sign_in, five_hours, week, state, _]] = rows(page.table)
    assert (name, sign_in) == (f"{MARKUP}\nAny command", "No sign-in\nNo sandbox")
    assert five_hours.startswith("78%\nresets ")
    assert (week, state) == ("unknown\nceiling 70%", "Near its ceiling\nread just now")
    assert "78%" in page.notice.label.text()
    qtmodeltester.check(page.table.model())


def test_an_account_stopped_by_the_morning_ceiling_says_so(gui):
    gui.add_project()
    gui.set(back_at=time.strftime("%H:%M", time.localtime(time.time() + 1800)))
    gui.run(gui.add_job(does=uses(34, time.time() + 3600)))
    page = gui.open("Accounts")
    assert rows(page.table)[0][4].startswith("Morning ceiling")
    assert "morning ceiling 30% (not 80%, since" in page.notice.label.text()


def test_the_page_says_how_each_account_pays_and_which_model_its_jobs_get(
    gui, fresh_home, monkeypatch
):
    monkeypatch.setenv("PATH", WHOLE_PATH)
    with MockedAgent("claude", fresh_home) as claude, MockedAgent("codex", fresh_home) as codex:
        claude.choose("sonnet", "high")
        codex.pay_by_use()
        for agent in (claude, codex):
            options = AccountOptions(program=str(PROGRAMS[agent.tool]), env=agent.env)
            gui.send(AddAccount(agent.tool, agent.tool, options))
    page = gui.open("Accounts")
    first, second = rows(page.table)
    assert first[:2] == ["claude\nClaude Code · sonnet", "Existing login\nSubscription · Sandboxed"]
    assert "Jobs that name no model get sonnet, at high effort." in page.about.label.text()
    assert page.notice.isHidden()

    page.table.select("codex")
    assert second[1] == "Existing login\nPays by use · Sandboxed"
    assert "codex pays by use." in page.about.label.text()
    gui.click("Set a ceiling")
    answer(gui, {"Money a day": "5"})
    gui.wait_until(page.notice.isHidden)
    assert "Owl stops at $5.00 a day." in page.about.label.text()


def test_a_separate_login_is_made_in_the_window(claude, gui):
    add(gui)
    answer(gui, {"Name": "work", "Sign-in": "Separate login"})
    login = gui.dialog()
    for code, outcome in (("wrong", "The login did not finish."), ("right", "work is signed in.")):
        gui.find("Open the sign-in page")
        assert login.address == "https://example.invalid/login?id=1"
        gui.type(code)
        gui.press("Return")
        see(gui, outcome)
        if code == "wrong":
            gui.click("Try again")
    assert (gui.paths.account_folder(1) / "signed-in").exists()


def test_closing_a_login_ends_its_program(claude, gui):
    add(gui)
    answer(gui)
    gui.click("Sign in")
    login = gui.dialog()
    gui.find("Open the sign-in page")
    pid = login.process.processId()
    gui.press("Esc")
    gui.wait_until(lambda: not psutil.pid_exists(pid), "the login to end")
    assert "signed in" not in seen(gui)


def test_checking_an_account_finds_that_it_is_signed_out(claude, gui):
    add(gui)
    answer(gui)
    gui.click("Check now")
    see(gui, "Needs sign-in")


@pytest.mark.parametrize("way", ["Token", "API key"])
def test_a_secret_reaches_the_agent_and_survives_an_edit(keyring, gui, way):
    add(gui)
    values = {
        "Coding tool": "Any command",
        "Command": 'test "$OWL_SECRET" = s3cret',
        "Sign-in": way,
    }
    answer(gui, values | {"Secret": "s3cret", "Money a day": "5"})
    gui.press("Ctrl+E")
    assert gui.dialog().secret.text() == ""
    answer(gui, {"Name": "renamed"})
    gui.add_project(account="renamed")
    assert gui.run(gui.add_job()).state == "review"


def test_with_no_keyring_the_logins_are_offered(gui):
    dialog = add(gui)
    fill(gui, {"Sign-in": "Token"})
    see(gui, "no system keyring")
    gui.press("Ctrl+Return")
    assert "separate login" in dialog.form.error("sign_in")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"Five hours": "120%"}, "“120%” is not a percentage"),
        ({"Variables": "no equals sign"}, "Line 1 is not"),
        ({"Coding tool": "Any command"}, "Say which command"),
        ({"Name": "PERSONAL"}, "exists already"),
    ],
)
def test_a_mistake_is_shown_at_its_field_on_whichever_tab(gui, values, words):
    gui.add_account()
    dialog = add(gui)
    fill(gui, values)
    gui.press("Ctrl+Return")
    see(gui, words)
    assert dialog.focusWidget().property("invalid")
    assert len(gui.link.snapshot.accounts()) == 1


def test_an_account_in_use_is_not_removed(gui):
    gui.add_job()
    gui.open("Accounts")
    gui.click("Remove")
    answer(gui)
    see(gui, "still has 1 unfinished Job")


def test_stopping_a_shift_of_every_account_asks_first(gui):
    gui.add_account()
    gui.send(StartShift())
    gui.open("Accounts")
    gui.click("Stop Shift")
    gui.dialog()
    see(gui, "covers every Account")
    answer(gui)
    see(gui, "No Shift")
