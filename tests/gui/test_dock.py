"""Owl's side of the Dock and the application menu. What Qt would get from macOS is played here."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from tests.support.gui import KEEPS_WORKING

ACTIVE, INACTIVE = Qt.ApplicationState.ApplicationActive, Qt.ApplicationState.ApplicationInactive


@pytest.fixture
def dock(gui, qapp):
    gui.desktop.join_dock()
    yield gui.desktop.dock
    qapp.applicationStateChanged.disconnect(gui.desktop.dock._on_state)


def test_a_click_opens_the_window_and_merely_becoming_active_does_not(gui, dock, qapp):
    for state in (INACTIVE, ACTIVE):
        qapp.applicationStateChanged.emit(state)
    assert not gui.window.isVisible()
    qapp.applicationStateChanged.emit(ACTIVE)
    assert gui.window.isVisible()


def test_the_application_menus_quit_asks_while_a_run_is_in_flight(gui, dock):
    quits = []
    gui.desktop.quit_requested.connect(lambda: quits.append(True))
    gui.add_job(does=KEEPS_WORKING)
    gui.leave()
    gui.wait_for_state(1, "active")
    actions = dock.menu_bar.findChildren(QAction)
    next(each for each in actions if each.menuRole() is QAction.MenuRole.QuitRole).trigger()
    gui.wait_for_text("Quitting interrupts 1 Run", gui.dialog())
    assert not quits
    gui.click("Quit", gui.dialog())
    assert quits
