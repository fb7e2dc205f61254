from owl_desktop.control.jobs import DropJob
from tests.support.forms import see
from tests.support.gui import MARKUP


def find(gui, text):
    gui.press("Ctrl+K")
    gui.dialog()
    gui.type(text)


def test_a_job_is_found_by_its_prompt_or_id_even_once_it_is_finished(gui):
    gui.send(DropJob(gui.add_job(f"{MARKUP}\nabout invoices")))
    gui.add_job("Other")
    gui.open("Queue")
    find(gui, "invoices")
    see(gui, f"{MARKUP}\n#1 · api · Dropped")
    gui.press("Esc")
    find(gui, "#2")
    gui.press("Return")  # before the Scheduler has answered
    gui.wait_until(lambda: getattr(gui.window.shown, "job_id", None) == 2)


def test_projects_settings_and_the_actions_of_the_screen_are_found(gui):
    gui.add_project()
    gui.add_project("site")
    gui.open("Queue")
    find(gui, "site")
    gui.press("Return")
    assert gui.window.shown.projects.current().name == "site"
    find(gui, "focus")
    gui.press("Return")
    see(gui, "site · Focus")
    find(gui, "max_parallel")
    gui.press("Return")
    assert gui.window.page_name == "Settings"
    find(gui, "zzz")
    see(gui, "Nothing matches.")
