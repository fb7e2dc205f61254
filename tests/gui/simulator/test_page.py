import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from owl_desktop.gui.simulator import page as page_module
from tests.support.gui import MARKUP, rows

NAME, DURATION, BACKOFF, TIMEOUT = 0, 2, 5, 7


@pytest.fixture
def page(gui):
    gui.add_project()
    page = gui.open("Simulator")
    gui.wait_until(lambda: page.replay, "the first scenario")
    return page


def letters(page):
    model = page.timeline.model()
    ticks = range(model.columnCount())
    return {
        name: "".join(model.data(model.index(row, tick)) or "" for tick in ticks)
        for row, name in enumerate(model.names)
    }


def replayed(gui, page, change):
    before = page.replay
    change()
    gui.wait_until(lambda: page.replay is not before, "the scenario to be played again")


def choose(gui, page, title):
    replayed(gui, page, lambda: page.choose(page.scenarios.findText(title)))


def edit(gui, page, row, column):
    page.table.setFocus()
    page.table.setCurrentIndex(page.table.model().index(row, column))
    gui.press("Return")


def type_into(gui, page, row, column, text):
    edit(gui, page, row, column)
    gui.press("Ctrl+A", "Backspace")
    gui.type(text)
    gui.press("Return")
    gui.wait_until(lambda: QApplication.focusWidget() is page.table, "the editor to close")


def test_step_plays_one_tick_and_reset_goes_back(gui, page):
    gui.click("Step")
    gui.press("Ctrl+.")
    assert letters(page) == {"build": "RRR", "test": "qqq", "lint": "wqq", "docs": "wwq"}
    assert "Tick 2" in gui.texts()
    assert page.events.toPlainText().endswith("2\tdocs is ready, but no slot is free.")
    gui.click("Reset")
    assert letters(page)["build"] == "R"
    assert "docs" not in page.events.toPlainText()


def test_run_plays_tick_by_tick_to_the_end_and_can_be_paused(gui, page):
    gui.set(reduce_motion="false")
    choose(gui, page, "More slots")
    page.run.click()
    assert (page.tick, page.run.text()) == (0, "Pause")
    page.run.click()
    assert (page.tick, page.run.text()) == (0, "Run")
    gui.press("Ctrl+R")
    gui.wait_for_text("Finished at tick 6: 4 completed.")
    assert (page.run.text(), page.step.isEnabled()) == ("Run", False)


def test_with_reduced_motion_run_jumps_to_the_end_and_step_still_moves_one_tick(gui, page):
    gui.set(reduce_motion="true")
    choose(gui, page, "A hang with no timeout")
    gui.click("Step")
    assert page.tick == 1
    gui.click("Run")
    assert letters(page) == {"stuck": "R" * 120, "starved": "q" * 120}
    last = page.timeline.visualRect(page.timeline.model().index(0, 119))
    assert page.timeline.viewport().rect().contains(last)


def test_the_systems_wish_for_reduced_motion_is_followed(gui, monkeypatch):
    monkeypatch.setattr(page_module, "prefers_reduced_motion", lambda: True)
    gui.add_project()
    page = gui.open("Simulator")
    gui.wait_until(lambda: page.replay and page.reduces_motion, "the system's preference")
    gui.click("Run")
    assert page.tick == 15


def test_leaving_the_page_stops_the_run(gui, page):
    gui.click("Run")
    gui.open("Queue")
    assert page.run.text() == "Run"


def test_the_keyboard_chooses_a_scenario_with_its_note(gui, page):
    page.scenarios.setFocus()
    replayed(gui, page, lambda: gui.press("End"))
    assert "This is how Owl orders its own queue" in page.note.label.text()
    assert (page.order.currentText(), page.table.jobs[0].name) == ("Queue, as in Owl", "early")


def test_edits_show_in_the_timeline_at_once(gui, page):
    gui.set(reduce_motion="true")
    gui.click("Run")
    replayed(gui, page, lambda: type_into(gui, page, 0, TIMEOUT, "1"))
    assert letters(page)["build"] == "R" + "F" * 12
    replayed(gui, page, lambda: type_into(gui, page, 0, TIMEOUT, ""))
    replayed(gui, page, lambda: page.slots.setValue(4))
    assert letters(page)["build"] == "RRRRCCC"
    assert "You have changed this scenario" in page.note.label.text()


def test_the_backoff_is_chosen_from_a_list(gui, page):
    choose(gui, page, "Fixed against exponential backoff")
    edit(gui, page, 1, BACKOFF)
    replayed(gui, page, lambda: gui.press("Up"))
    assert page.replay.timeline["exponential"] == page.replay.timeline["fixed"]


@pytest.mark.parametrize(
    ("column", "text", "message"),
    [
        (DURATION, "1.5", "Job “build”, duration: “1.5” is not a whole number from 1"),
        (NAME, "test", "name: Another job is already named “test”"),
    ],
)
def test_a_bad_value_is_explained_and_changes_nothing(gui, page, column, text, message):
    before = rows(page.table)
    type_into(gui, page, 0, column, text)
    gui.wait_for_text(message)
    assert rows(page.table) == before


def test_jobs_can_be_added_and_all_but_one_removed(gui, page):
    gui.click("Add job")
    assert rows(page.table)[-1][NAME] == "job-5"
    for _ in range(4):
        gui.click("Remove job")
    gui.wait_until(lambda: list(letters(page)) == ["build"], "one job to be left")
    assert not page.remove.isEnabled()


def test_markup_in_a_name_stays_text(gui, page):
    replayed(gui, page, lambda: type_into(gui, page, 0, NAME, MARKUP))
    model = page.timeline.model()
    assert f"{MARKUP} starts." in page.events.toPlainText()
    assert "&lt;b&gt;bold" in model.data(model.index(0, 0), Qt.ItemDataRole.ToolTipRole)


def test_the_models_are_sound(page, qtmodeltester):
    qtmodeltester.check(page.timeline.model())
    qtmodeltester.check(page.table.model())


def test_the_page_fits_a_small_screen(gui, page):
    needed = gui.window.minimumSizeHint()
    assert (needed.width() <= 1024, needed.height() <= 640) == (True, True)
