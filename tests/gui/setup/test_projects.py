"""The Projects page: suggestions, trials, routines and rules."""

import shutil

import psutil

from owl_desktop.control.automation import AddRoutine, AddRule, ListRoutines
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.core.jobs import JobState
from owl_desktop.gui.setup.automation_tabs import RoutinesTab, RulesTab
from tests.support.forms import answer, fill, see, seen
from tests.support.gui import MARKUP
from tests.support.repositories import make_repository
from tests.support.workbench import is_gone

NODE = {"package.json": '{"scripts": {"test": "jest"}}', "package-lock.json": "{}"}


def test_a_dropped_folder_comes_with_suggestions(gui, tmp_path):
    gui.add_account()
    gui.open("Projects").add_folder(str(make_repository(tmp_path / "shop", NODE)))
    gui.dialog()
    see(gui, "npm ci")
    answer(gui)
    [project] = gui.link.snapshot.projects()
    assert (project.name, project.setup, project.checks) == ("shop", ("npm ci",), ("npm run test",))


def test_a_suggestion_is_shown_before_it_is_used_and_replaces_nothing_typed(gui, tmp_path):
    gui.add_account()
    gui.open("Projects").add_folder()
    gui.dialog()
    fill(gui, {"Folder": make_repository(tmp_path / "shop", NODE), "Checks": "true"})
    gui.press("Ctrl+Return")
    see(gui, "npm ci")
    gui.settle()
    assert gui.link.snapshot.projects() == ()
    answer(gui)
    assert gui.link.snapshot.projects()[0].checks == ("true",)


def test_a_dropped_package_of_a_monorepo_is_offered_as_the_folder_to_start_in(gui, tmp_path):
    top = make_repository(tmp_path / "mono", {f"apps/web/{name}": NODE[name] for name in NODE})
    gui.add_account()
    gui.open("Projects").add_folder(str(top / "apps/web"))
    dialog = gui.dialog()
    see(gui, "npm ci")

    fill(gui, {"Start in": "apps/wbe"})
    gui.press("Ctrl+Return")
    assert "no folder" in gui.wait_until(lambda: dialog.repository.error("folder"))
    answer(gui, {"Start in": "apps/web"})

    [project] = gui.link.snapshot.projects()
    assert (project.name, project.path, project.folder) == ("web", str(top), "apps/web")


def test_with_no_account_one_is_asked_for_first(gui, tmp_path):
    gui.open("Projects").add_folder(str(make_repository(tmp_path / "shop")))
    answer(gui, {"Coding tool": "Any command", "Command": "true"})
    see(gui, "Found shop")
    answer(gui)
    see(gui, "shop\ncommand · main")


def test_saving_an_untouched_form_changes_nothing(gui):
    gui.add_project(
        checks=("if true\nthen true\nfi",), env={"A": "b=c", "D": "e\nf"}, sandbox=False
    )
    before = gui.link.snapshot.projects()
    gui.open("Projects")
    gui.press("Return")
    answer(gui)
    assert gui.link.snapshot.projects() == before


def test_a_base_that_does_not_exist_is_refused_on_its_tab(gui):
    gui.add_project()
    gui.open("Projects")
    gui.press("Ctrl+E")
    dialog = gui.dialog()
    fill(gui, {"Base branch": "nowhere"})
    gui.press("Ctrl+Return")
    assert gui.wait_until(lambda: dialog.extras.error("base")) in seen(gui)


def test_try_it_shows_progress_and_then_each_commands_output(gui):
    gui.add_project(setup=("echo ready > made",), checks=("cat made",))
    gui.open("Projects")
    gui.click("Try it")
    assert "Running…" in seen(gui)
    gui.dialog()
    see(gui, "2 commands passed")
    gui.press("Down")
    see(gui, "\nready")


def test_try_it_says_that_a_check_failed_in_the_sandbox(gui):
    gui.add_project(checks=("echo > ~/outside",), sandbox_checks=True)
    gui.open("Projects")
    gui.click("Try it")
    gui.dialog()
    see(gui, "The checks ran in the sandbox, which has no network")
    see(gui, "Read-only file system")


def test_try_it_has_room_for_its_results_and_stays_on_the_screen(gui):
    gui.add_project(checks=("true", "echo 2", "echo 3", "echo 4", "seq 100; false"))
    gui.open("Projects")
    gui.click("Try it")
    dialog = gui.dialog()
    see(gui, "This fails before any Agent")
    gui.settle()
    output, screen = dialog.results.output, dialog.screen().availableGeometry()
    assert screen.height() == 800
    assert screen.contains(dialog.frameGeometry())
    assert dialog.results.table.verticalScrollBar().maximum() == 0
    assert output.viewport().height() >= 15 * output.fontMetrics().lineSpacing()


def test_closing_a_trial_ends_its_commands(gui, tmp_path):
    pid = tmp_path / "pid"
    gui.add_project(checks=(f"echo $$ > {pid}; exec sleep 600",))
    gui.open("Projects")
    gui.click("Try it")
    gui.dialog()
    check = psutil.Process(int(gui.wait_until(lambda: pid.exists() and pid.read_text())))
    gui.press("Esc")
    gui.wait_until(lambda: is_gone(check))
    gui.wait_until(lambda: not gui.host.scheduler.has_tasks)
    gui.settle()
    assert not gui.window.toast.isVisible()
    gui.settle()
    assert gui.front is gui.window


def test_a_missing_repository_is_named(gui):
    folder = gui.add_project()
    gui.open("Projects")
    shutil.rmtree(folder)
    gui.send(EditProject("api", ProjectOptions()))
    see(gui, "Cannot work")
    assert str(folder) in gui.window.shown.pane.problem.label.text()


def test_a_schedule_is_explained_as_it_is_typed(gui):
    gui.add_project()
    gui.open("Projects")
    gui.press("Alt+2")
    gui.click("Add routine")
    dialog = gui.dialog()
    fill(gui, {"Name": "deps", "Schedule": "0 2 * *", "Prompt": "Update"})
    gui.press("Ctrl+Return")
    assert "has 4 fields" in gui.wait_until(lambda: dialog.form.error("cron"))
    fill(gui, {"Schedule": "0 2 * * mon"})
    see(gui, "At 02:00 on Monday.\nNext: ")
    answer(gui)
    assert gui.send(ListRoutines())[0].cron == "0 2 * * mon"


def test_a_rule_with_an_unknown_placeholder_is_refused(gui):
    gui.add_project()
    gui.open("Projects")
    gui.press("Alt+3")
    gui.click("Add rule")
    dialog = gui.dialog()
    gui.type("Look at {number}")
    gui.press("Ctrl+Return")
    assert "line 1, column 9" in gui.wait_until(lambda: dialog.form.error("prompt"))


def test_each_project_shows_its_own_routines_and_rules_as_text(gui, qtmodeltester):
    gui.add_project("api", checks=(MARKUP,))
    gui.add_project("site")
    gui.send(AddRoutine(name="deps", project="api", cron="@daily", prompt=MARKUP))
    gui.send(AddRule(project="api", when=JobState.DONE, prompt=MARKUP))
    page = gui.open("Projects")
    see(gui, MARKUP)
    for keys, kind in (("Alt+2", RoutinesTab), ("Alt+3", RulesTab)):
        page.projects.select("api")
        gui.press(keys)
        see(gui, MARKUP)
        qtmodeltester.check(page.pane.automation[kind].table.model())
        page.projects.select("site")
        see(gui, f"No {kind.noun}s")
