"""Completions, dropped files, pickers, drafts and the size of a Job's form."""

import json

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from owl_desktop.control.accounts import AddAccount
from tests.support.forms import see, see_no
from tests.support.gui import Gui, asks
from tests.support.repositories import git
from tests.support.teaching import skill
from tests.support.user import path_with_pinned_agents

FILES = {"src/login.py": "", "src/log in.md": "", "docs/catalog.md": "", "web/app.js": ""}


def open_form(gui):
    gui.open("Queue")
    gui.press("Ctrl+N")
    return gui.dialog()


def offered(form):
    offers = form.prompt.offers
    return [offers.item(row).text() for row in range(offers.count()) if offers.isVisible()]


def choices(picker):
    return [picker.itemText(row) for row in range(1, picker.count())]


def drop(form, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    rest = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton
    place, keys = QPointF(400, 60), Qt.KeyboardModifier.ShiftModifier
    QApplication.sendEvent(form.prompt.viewport(), QDragEnterEvent(place, *rest, keys))
    QApplication.sendEvent(form.prompt.viewport(), dropped := QDropEvent(place, *rest, keys))
    assert dropped.dropAction() is Qt.DropAction.CopyAction


def test_an_at_sign_completes_the_repositorys_files(gui):
    gui.add_project(files=FILES)
    form = open_form(gui)
    gui.type("Mail a@log or see @log")
    gui.wait_until(lambda: offered(form), "completions")
    assert offered(form) == ["src/login.py", "src/log in.md", "docs/catalog.md"]
    gui.press("Down", "Tab")
    gui.type("and @app")
    gui.press("Return")
    gui.type("@cat")
    gui.press("Esc")
    assert form.texts()["prompt"] == 'Mail a@log or see @"src/log in.md" and @web/app.js @cat'
    assert (offered(form), form.isVisible()) == ([], True)
    gui.type("a")
    gui.press("Ctrl+Return")
    gui.wait_for_text("Added #1", gui.window)


def test_a_slash_at_the_start_completes_the_projects_skills(gui, monkeypatch):
    monkeypatch.setenv("PATH", path_with_pinned_agents())
    gui.send(AddAccount("personal", "claude"))
    gui.add_project(files=skill("claude", "fix-issue"))
    form = open_form(gui)
    gui.type("/iss")
    assert gui.wait_until(lambda: offered(form), "it") == ["/fix-issue · About fix-issue"]
    gui.press("Return")
    gui.type("12 /iss")
    assert (form.texts()["prompt"], offered(form)) == ("/fix-issue 12 /iss", [])
    assert "opus" in gui.wait_until(lambda: choices(form.pickers["model"]), "the models")
    assert "high" in choices(form.pickers["effort"])


def test_a_dropped_file_becomes_its_path_from_where_the_agent_starts(gui):
    top = gui.add_project(files=FILES, folder="src")
    form = open_form(gui)
    gui.type("Read")
    drop(form, top / "src/login.py", top / "web/app.js")
    assert form.texts()["prompt"] == "Read login.py ../web/app.js "
    drop(form, top / "shot.png", top / "src/login.py", gui.home / "log.txt")
    assert form.texts()["prompt"].endswith("app.js login.py ")
    assert form.attached.files() == (str(top / "shot.png"), str(gui.home / "log.txt"))


def test_a_file_that_the_agent_will_not_see_is_named_until_it_is_copied(gui):
    (gui.add_project(files=FILES) / "plan.md").write_text("Not committed")
    form = open_form(gui)
    gui.type("Follow plan.md in src/login.py.")
    see(gui, "The Agent will not see plan.md, which is not committed on main.")
    gui.click("Choose files to copy")
    gui.wait_until(lambda: gui.dialog() is not form, "the Project's form")
    gui.type("plan.md")
    gui.press("Ctrl+Return")
    gui.wait_until(lambda: gui.front is form, gui.texts)
    see_no(gui, "will not see")


def test_pickers_offer_what_there_is_and_take_any_text(gui):
    git(gui.add_project(), "branch", "release")
    gui.add_job("The first", model="big")
    form = open_form(gui)
    gui.type("The second")
    gui.press("Ctrl+M")
    assert set(gui.wait_until(lambda: choices(form.pickers["base"]), "")) == {"main", "release"}
    assert choices(form.pickers["model"]) == ["big"]
    form.pickers["model"].setFocus()
    gui.type("bi")
    form.pickers["after"].setFocus()
    gui.press("Down")
    assert form.texts()["after"] == "#1 The first"
    gui.press("Ctrl+Return")
    gui.wait_for_text("Added #2", gui.window)
    assert (gui.job(2).model, gui.job(2).after) == ("bi", 1)


def test_another_job_keeps_the_options_and_what_was_typed_ahead(gui):
    gui.add_project()
    form = open_form(gui)
    form.fill({"prompt": "First", "title": "Its own", "ttl": "3"})
    form.submitted.emit(True)
    form.prompt.insertPlainText("Sec")  # before the answer has come
    see(gui, "Added #1 at position 1.")
    gui.type("ond")
    gui.press("Ctrl+Shift+Return")
    see(gui, "Added #2 at position 2.")
    assert (gui.job(2).title, gui.job(2).ttl, form.texts()["prompt"]) == ("Second", 3, "")


def test_a_draft_stays_with_its_project_and_new_words_follow_the_choice(gui):
    gui.add_project("api")
    gui.add_project("web")
    form = open_form(gui)
    gui.type("For web")
    form.project.setCurrentIndex(1)
    gui.press("Esc")
    gui.context.new_job(project="api")
    form = gui.dialog()
    assert form.texts()["prompt"] == ""
    form.project.setCurrentIndex(1)
    assert form.texts()["prompt"] == "For web"
    form.project.setCurrentIndex(0)
    gui.type("Also for web")
    form.project.setCurrentIndex(1)
    gui.press("Ctrl+Return")
    gui.wait_for_text("Added #1", gui.window)
    assert (gui.job(1).prompt, gui.job(1).project) == ("Also for web", "web")
    form = open_form(gui)
    assert form.texts()["prompt"] == "For web"
    gui.click("Discard")
    assert form.texts()["prompt"] == ""


def test_the_first_releases_draft_opens_with_its_project(gui):
    gui.add_project("api")
    gui.add_project("web")
    old = {"prompt": "Half a thought", "project": "web", "ttl": "3"}
    (gui.paths.data / "draft.json").write_text(json.dumps(old))
    assert old.items() <= open_form(gui).texts().items()


def test_an_edit_a_note_and_a_reply_outlast_esc_and_quit_but_not_cancel(qapp, tmp_path):
    def open_note(gui):
        gui.context.open_job(1)
        see(gui, "Ask for changes")
        gui.press("Ctrl+R")
        return gui.dialog()

    with Gui(tmp_path) as gui:
        gui.run(gui.add_job())
        gui.run(gui.add_job(does=asks("Which?")))
        gui.add_job("Old")
        gui.open("Queue")
        gui.context.edit_job(3)
        gui.dialog()
        gui.type(" and new")
        gui.press("Esc")
        gui.context.keep_reply(2, "This one")
        open_note(gui)
        gui.type("Shorter")
        gui.settle()
    with Gui(tmp_path) as gui:
        gui.open("Queue")
        for expected in ("Old and new", "Old"):
            gui.context.edit_job(3)
            assert gui.dialog().texts()["prompt"] == expected
            gui.click("Cancel")
        assert gui.context.unsent_replies[2] == "This one"
        for expected in ("Shorter", ""):
            assert open_note(gui).note.toPlainText() == expected
            gui.click("Cancel")


def test_the_prompt_box_grows_with_its_text_and_keeps_its_size(gui):
    gui.add_project()
    form = open_form(gui)
    form.prompt.insertPlainText("line\n" * 18)
    gui.wait_until(lambda: form.prompt.height() > 18 * form.fontMetrics().height(), "it to grow")
    assert not form.prompt.verticalScrollBar().maximum()
    form.resize(740, form.height())
    gui.settle()
    size = form.prompt.size()
    form.prompt.setPlainText("Short")
    gui.press("Ctrl+M")
    gui.wait_until(lambda: form.prompt.height() < size.height(), "it to lend its room")
    gui.press("Ctrl+Return")
    gui.wait_for_text("Added #1", gui.window)
    assert open_form(gui).prompt.size() == size
