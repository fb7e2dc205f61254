"""The form of a Project lists the user's MCP servers."""

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.projects import ShowProject
from tests.support.forms import answer, fill, see, see_no
from tests.support.teaching import add_servers


def test_the_form_offers_the_servers_of_the_chosen_account(gui, fresh_home):
    add_servers("codex", fresh_home, "docs", "db")
    gui.add_project()
    gui.send(AddAccount("work", "codex", AccountOptions(program="/nowhere/codex")))

    def open_form():
        gui.open("Projects")
        gui.press("Ctrl+E")
        gui.dialog().focus_field("mcp")

    open_form()
    see(gui, "has none of yours")
    see(gui, "They run outside the sandbox")
    fill(gui, {"Account": "work"})
    see(gui, "docs · python")
    see_no(gui, "has none of yours")
    answer(gui, {"docs": True})
    assert gui.send(ShowProject("api")).mcp == ("docs",)

    (fresh_home / ".codex/config.toml").unlink()
    open_form()
    see(gui, "docs · not found")
    answer(gui, {"docs": False})
    assert gui.send(ShowProject("api")).mcp == ()
