import json

from owl_desktop.control.app import Pause
from tests.gui.test_tray import choose
from tests.support.forms import answer, see, see_no


def test_the_list_follows_each_fix_that_is_made_by_keyboard(gui):
    gui.add_project(checks=("echo '<b>no</b>'; false",))
    gui.add_job()
    gui.send(Pause())
    gui.open("Queue")
    gui.press("Ctrl+Shift+G")
    dialog = gui.dialog()
    see(gui, "Owl is paused until you resume it.")
    gui.press("Tab", "Return")
    see(gui, "That blocks each Job")
    see(gui, "<b>no</b>")
    gui.click("Edit the Project")
    gui.wait_until(lambda: gui.front is not dialog)
    answer(gui, {"Checks": "true"})
    see(gui, "1 check passed on")
    see(gui, "Good night.")
    assert not gui.job(1).runs


def test_the_tray_opens_it_and_closing_it_stops_its_checks(gui):
    gui.add_project(checks=("sleep 600",))
    gui.add_job(manual=True)
    choose(gui, "Good night")
    gui.dialog()
    gui.click("Queue #1")
    see(gui, "Running setup and the checks")
    gui.press("Escape")
    gui.wait_until(lambda: not gui.link.snapshot.world.inspections, "the check to end")


def test_a_fix_in_the_settings_is_not_left_behind_the_dialog(gui):
    gui.add_job()
    gui.set(keep_awake="false")
    gui.open("Queue")
    gui.click("Good night")
    gui.dialog()
    gui.click("Change the setting")
    gui.wait_until(lambda: gui.front is gui.window)
    assert gui.window.page_name == "Settings"


def test_quit_with_jobs_queued_says_that_they_will_not_run_and_offers_to_stay(gui):
    quits = []
    gui.desktop.quit_requested.connect(lambda: quits.append(True))
    gui.add_many(2)
    gui.open("Queue")
    gui.press("Ctrl+Q")
    gui.dialog()
    see(gui, "2 queued Jobs will not run until you open Owl again.")
    gui.click("Minimise instead")  # there is no tray offscreen
    gui.wait_until(gui.window.isMinimized)
    assert not quits


def test_the_queue_says_when_the_machine_cannot_be_kept_awake(gui):
    """The tests have no bus on which to ask for that."""
    gui.add_job()
    gui.open("Queue")
    see(gui, "Owl cannot keep this machine awake")
    gui.set(keep_awake="false")
    see_no(gui, "Owl cannot keep this machine awake")


def test_the_global_cap_names_the_caps_that_still_bind(gui):
    gui.add_project()
    gui.open("Settings")
    gui.context.open_setting("max_parallel")
    gui.set(max_parallel=2)
    see(gui, "Lower caps still apply to Project api (1), Account personal (1).")


def test_questions_are_answered_or_skipped_by_keyboard_and_esc_loses_no_text(gui):
    lines = (
        json.dumps({"owl": "question", "text": text}) for text in ("Which <b>one</b>?", "Why?")
    )
    gui.add_job(does="\n".join(f"echo '{line}'" for line in lines))
    gui.open("Queue")
    gui.press("Ctrl+Shift+G")
    gui.dialog()
    gui.press("Ctrl+Shift+A")
    see(gui, "Which <b>one</b>?")
    see(gui, "The Agents have questions for you.")
    gui.type("The first")
    gui.press("Escape", "Ctrl+Shift+G")
    dialog = gui.dialog()
    see(gui, "The first")
    gui.press("Return")
    see_no(gui, "Which <b>one</b>?")
    gui.press("Tab", "Tab", "Return")
    see_no(gui, "Why?")
    assert gui.front is dialog
    assert gui.job(1).notes == ("Question: Which <b>one</b>?\nAnswer: The first",)
