"""The Settings page, with the doctor's findings and the tidying."""

from owl_desktop.control.jobs import AcceptJob
from owl_desktop.core.settings import SETTINGS
from owl_desktop.system import autostart
from tests.support.forms import fill, input_named, see, see_no, seen


def type_into(gui, name, text):
    input_named(gui, name).setFocus()
    gui.press("Ctrl+A", "Del")
    gui.type(text)


def value(gui, key):
    gui.settle()
    return gui.link.snapshot.setting(key).value


def test_every_setting_has_an_input(gui):
    page = gui.open("Settings")
    gui.press("Alt+2", "Alt+3", "Alt+4")
    assert set(page.rows) == set(SETTINGS)


def test_tab_leads_from_the_tabs_through_the_inputs(gui):
    page = gui.open("Settings")
    page.tabs.setFocus()
    gui.press("Right", "Tab", "Tab")
    assert page.rows["retries"].input.hasFocus()


def test_what_is_typed_is_saved_on_leaving_it_and_can_be_put_back(gui):
    gui.open("Settings")
    type_into(gui, "Idle after", "1 hour 30 min")
    gui.press("Tab")
    assert value(gui, "idle_after") == input_named(gui, "Idle after").text() == "1h30m"
    gui.click("Put Idle after back to 10m")
    assert value(gui, "idle_after") == "10m"


def test_leaving_the_page_loses_nothing_typed(gui):
    gui.open("Settings")
    type_into(gui, "Hours", "22:00-08:00")
    gui.press("Ctrl+1")
    assert value(gui, "hours") == "22:00-08:00"


def test_an_empty_input_means_the_default(gui):
    gui.set(back_at="08:00")
    gui.open("Settings")
    type_into(gui, "Back at", "")
    gui.press("Return")
    assert value(gui, "back_at") == "none"


def test_a_mistake_stays_in_its_input_with_the_reason(gui):
    row = gui.open("Settings").rows["grace"]
    type_into(gui, "Keep frozen for", "soon")
    gui.press("Return")
    gui.set(idle_after="5m")
    assert (row.input.text(), value(gui, "grace")) == ("soon", "15m")
    assert row.error.text().startswith("“soon” is not a duration")


def test_switches_and_choices_act_at_once(gui):
    gui.open("Settings")
    gui.press("Alt+4")
    fill(gui, {"Start at login": True, "Reduce motion": "Yes"})
    gui.wait_until(lambda: autostart.is_enabled(gui.paths))
    assert value(gui, "reduce_motion") == "true"


def test_a_broken_file_is_explained(gui):
    gui.set(safety_pass="1s")
    gui.open("Settings")
    gui.paths.config_file.write_text("grace = = 1")
    see(gui, "The last good settings are in force.")


def test_the_doctors_findings_come_worst_first(gui):
    gui.add_account(command="no-such-agent")
    gui.open("Settings")
    gui.press("Alt+5")
    see(gui, "git version")
    assert seen(gui).index("“no-such-agent” was not found") < seen(gui).index("git version")


def test_freeing_disk_space_removes_old_logs(gui):
    gui.set(keep_logs="1s")
    job = gui.send(AcceptJob(gui.run(gui.add_job()).id))
    gui.open("Settings")
    gui.press("Alt+5")
    see(gui, "git version")

    def removed():
        gui.click("Free disk space")
        see_no(gui, "Freeing disk space…")
        return "Removed the logs of 1 Job." in seen(gui)

    gui.wait_until(removed, "the logs to be old enough")
    assert not gui.paths.job_logs(job.id).exists()
