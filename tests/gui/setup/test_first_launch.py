"""From nothing to a queued Job."""

import pytest
from PySide6.QtCore import QProcess

from owl_desktop.system import autostart
from tests.support.forms import answer, fill, see, see_no, seen
from tests.support.repositories import make_repository

COMMAND = {"Name": "mine", "Coding tool": "Any command", "Command": "true"}


def begin(gui):
    flow = gui.open()
    see(gui, "Codex was not found")
    return flow


def go_on(gui, title):
    gui.press("Ctrl+Return")
    see(gui, title)


@pytest.fixture
def at_repository(gui):
    flow = begin(gui)
    gui.click("Another way…")
    answer(gui, COMMAND)
    go_on(gui, "Choose a git repository")
    return flow


def test_the_keyboard_alone_leads_to_a_queued_job(claude, gui, fresh_home):
    (fresh_home / "signed-in").touch()
    folder = make_repository(fresh_home / "code/shop", {"Makefile": "test:\n\ttrue\n"})
    begin(gui)
    see(gui, f"Found at {claude}.")
    gui.press("Return")
    see(gui, "Choose a git repository")
    gui.type("~/code/shop")
    see(gui, "make test")
    gui.press("Return")
    see(gui, "Checks run the Agent’s code outside the sandbox")
    assert gui.link.snapshot.projects() == ()
    gui.press("Return")
    see(gui, "Plugged in, lid open")
    see(gui, "Owl cannot keep this machine awake")  # the tests have no bus to ask on
    gui.press("Ctrl+A")
    gui.type("7:30")
    gui.press("Tab", "Space", "Return")
    see(gui, "Write your first Job")
    gui.type("Fix the login")
    gui.press("Ctrl+Return")
    see(gui, "Fix the login\n#1")

    [account], [project] = gui.link.snapshot.accounts(), gui.link.snapshot.projects()
    assert (account.driver, account.sign_in) == ("claude", "existing")
    assert (project.path, project.checks) == (str(folder), ("make test",))
    assert gui.link.snapshot.setting("back_at").value == "07:30"
    assert autostart.is_enabled(gui.paths)


def test_with_no_agent_it_says_what_to_install_and_looks_again(gui, request):
    begin(gui)
    go_on(gui, "Owl has no Agent to work with yet.")
    assert "npm install -g @anthropic-ai/claude-code”." in seen(gui)
    request.getfixturevalue("claude")
    gui.click("Look again")
    see(gui, "Found at")
    assert "no Agent" not in seen(gui)


def test_a_signed_out_tool_is_signed_in_before_the_first_night(claude, gui, tmp_path):
    begin(gui)
    go_on(gui, "Choose a git repository")
    fill(gui, {"Folder": make_repository(tmp_path / "api")})
    for title in ("Know the risks", "When are you back?", "Write your first Job"):
        go_on(gui, title)
    gui.click("Sign in")
    gui.dialog()
    gui.find("Open the sign-in page")
    gui.type("right")
    gui.press("Return")
    see(gui, "claude is signed in.")
    assert gui.link.snapshot.accounts()[0].reason is None


@pytest.mark.parametrize(("folder", "words"), [("", "Say which"), ("~", "not a git repository")])
def test_a_wrong_folder_is_refused_beside_its_field(gui, at_repository, folder, words):
    fill(gui, {"Folder": folder})
    go_on(gui, words)
    assert words in at_repository.repository.form.error("path")


def test_checks_are_tried_before_anything_is_saved(gui, at_repository, tmp_path):
    fill(gui, {"Folder": make_repository(tmp_path / "api"), "Checks": "cat a.txt\ncat nothing"})
    gui.press("Ctrl+T")
    gui.dialog()
    see(gui, "it would block every Job")
    see(gui, "nothing: No such file")
    assert gui.link.snapshot.projects() == ()


def test_a_later_refusal_returns_to_the_step_at_fault(gui, at_repository, tmp_path):
    fill(gui, {"Folder": make_repository(tmp_path / "api"), "Copied files": "../secret"})
    go_on(gui, "Know the risks")
    go_on(gui, "outside the repository")
    assert at_repository.repository.form.error("copy")


def test_going_back_changes_the_project_instead_of_adding_another(gui, at_repository, tmp_path):
    fill(gui, {"Folder": make_repository(tmp_path / "api")})
    go_on(gui, "Know the risks")
    go_on(gui, "When are you back?")
    gui.press("Alt+Left", "Alt+Left")
    fill(gui, {"Folder": make_repository(tmp_path / "site"), "Checks": "true"})
    go_on(gui, "Know the risks")
    go_on(gui, "When are you back?")
    [project] = gui.link.snapshot.projects()
    assert (project.name, project.checks) == ("site", ("true",))
    fill(gui, {"I am usually back at": "soon"})
    go_on(gui, "“soon” is not a time of day")


def test_a_first_job_that_is_not_queued_is_the_draft_of_new_job(gui, at_repository, tmp_path):
    fill(gui, {"Folder": make_repository(tmp_path / "api")})
    for title in ("Know the risks", "When are you back?", "Write your first Job"):
        go_on(gui, title)
    gui.type("Half a thought")
    gui.press("Ctrl+N")
    assert gui.dialog().texts()["prompt"] == "Half a thought"


def test_it_can_be_skipped(gui):
    gui.open()
    gui.click("Skip the rest")
    see_no(gui, "Welcome to Owl")
    assert gui.window.sidebar.isVisible()


def test_the_demo_starts_as_an_owl_of_its_own(gui, monkeypatch):
    started = []
    monkeypatch.setattr(
        QProcess, "startDetached", lambda *argv: (started.append(argv), (True, 1))[1]
    )
    gui.open()
    gui.click("Watch the demo")
    see(gui, "The demo opens in a window of its own.")
    assert started[0][1][-2:] == ["owl_desktop", "demo"]
