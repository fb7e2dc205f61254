"""What holds for every page and dialog."""

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPalette, QTextDocument
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QLabel,
    QPushButton,
    QSystemTrayIcon,
    QWidget,
)
from shiboken6 import isValid

from owl_desktop.control.jobs import DropJob
from owl_desktop.gui import theme
from owl_desktop.gui.context import PageName
from owl_desktop.gui.setup.settings import SettingsPage
from owl_desktop.gui.widgets.page import LiveWidget
from tests.support.forms import see
from tests.support.gui import FAILS, MARKUP, Gui, asks, rows, writes
from tests.support.reading import diff_of, read


@pytest.fixture
def busy(gui):
    """Something on every page, with markup wherever text can go."""
    gui.add_project(checks=(f"echo '{MARKUP}'",))
    gui.run(gui.add_job(MARKUP, f"echo '{MARKUP}'"))
    gui.run(gui.add_job(MARKUP, asks(MARKUP)))
    gui.run(gui.add_job(MARKUP, FAILS, ttl=1))
    gui.send(DropJob(gui.add_job(MARKUP)))
    gui.add_job(MARKUP)
    gui.add_job(MARKUP, manual=True)
    return gui


def tour(gui):
    """Yields a name while each page and dialog is in front."""
    gui.window.resize(1024, 640)
    gui.open("Queue").backlog_heading.set_open(True)
    for number, page in enumerate(PageName, 1):
        gui.press(f"Ctrl+{number}")
        assert gui.window.page_name is page
        gui.settle()
        yield page
    for keys in ("Ctrl+N", "Ctrl+I"):
        gui.press(keys)
        dialog = gui.dialog()
        gui.press("Ctrl+M")
        gui.settle()
        yield dialog.windowTitle()
        dialog.reject()


def visible(gui, kind):
    return [each for each in gui.front.findChildren(kind) if each.isVisible()]


def as_shown(tooltip):
    document = QTextDocument()
    document.setHtml(tooltip)
    return document.toPlainText()


def test_everything_that_takes_the_keyboard_has_a_name(busy):
    for place in tour(busy):
        for widget in visible(busy, QWidget):
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                caption = widget.text() if isinstance(widget, QAbstractButton) else ""
                assert widget.accessibleName() or caption, f"{widget} on {place}"


def test_everything_fits_a_small_screen(busy):
    for place in tour(busy):
        least = busy.front.layout().totalMinimumSize()
        assert max(least.width(), busy.front.width()) <= 1024, place
        assert max(least.height(), busy.front.height()) <= 640, place
        for button in visible(busy, QPushButton):
            assert button.width() >= button.sizeHint().width(), f"{button.text()} on {place}"


def test_every_model_is_sound(busy, qtmodeltester):
    tested = set()
    for _ in tour(busy):
        for view in set(busy.front.findChildren(QAbstractItemView)) - tested:
            if type(view.model()).__module__.startswith("owl_desktop"):
                qtmodeltester.check(view.model())
                tested.add(view)
    assert len(tested) >= 6


def test_markup_stays_text_in_labels_cells_and_tooltips(busy):
    for place in tour(busy):
        for label in visible(busy, QLabel):
            assert label.textFormat() is Qt.TextFormat.PlainText, f"{label.text()} on {place}"
        for widget in visible(busy, QWidget):
            assert "<b>" not in widget.toolTip(), f"{widget} on {place}"
    for page, name in (("Queue", "Queue"), ("Needs you", "Blocked"), ("History", "History")):
        busy.open(page)
        table = busy.find(name, QAbstractItemView)
        column = next(n for n, words in enumerate(rows(table)[0]) if MARKUP in words)
        assert MARKUP in as_shown(table.rows.index(0, column).data(Qt.ItemDataRole.ToolTipRole))
    question = busy.open("Needs you").card.question
    assert busy.wait_until(question.toPlainText) == MARKUP.replace("&amp;", "&")


def test_a_hidden_window_refreshes_nothing_and_runs_no_timer(busy, monkeypatch):
    list(tour(busy))
    busy.window.hide()
    refreshed = []
    for widget in busy.window.findChildren(LiveWidget):
        monkeypatch.setattr(widget, "refresh", refreshed.append)
    busy.add_job()
    timers = busy.window.findChildren(QTimer)
    assert (
        refreshed == [each for each in timers if each.isActive() and not each.isSingleShot()] == []
    )


def test_a_page_is_built_on_its_first_visit(gui):
    gui.add_project()
    gui.open()
    names = {type(each).__name__ for each in gui.window.findChildren(LiveWidget)}
    assert {name for name in names if name.endswith("Page")} == {"QueuePage"}


def test_the_window_keeps_its_size_through_a_restart_that_never_opens_it(qapp, tmp_path):
    with Gui(tmp_path) as gui:
        gui.open()
        gui.window.resize(gui.window.minimumWidth(), 654)
        gui.window.hide()
    with Gui(tmp_path) as gui:
        gui.settle()
    with Gui(tmp_path) as gui:
        gui.open()
        gui.wait_until(lambda: gui.window.height() == 654, "the height that it had")


def test_the_arrows_go_through_the_sidebar(gui):
    gui.add_project()
    gui.open()
    gui.window.sidebar.entries[PageName.QUEUE].setFocus()
    gui.press("Down", "Down")
    assert gui.window.page_name is PageName.NEEDS_YOU


def test_the_sidebar_counts_what_waits_for_the_user(busy):
    busy.open()
    counts = [entry.badge.text for entry in busy.window.sidebar.entries.values()]
    assert counts[:4] == ["1", "1", "2", ""]


def test_the_theme_follows_its_setting_at_once(gui):
    for setting, colours in (("dark", theme.DARK), ("light", theme.LIGHT)):
        gui.set(theme=setting)
        assert QApplication.palette().color(QPalette.ColorRole.Window) == colours.window


def luminance(colour):
    parts = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF())
    return sum(
        weight * part for weight, part in zip((0.2126, 0.7152, 0.0722, 0), parts, strict=True)
    )


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK], ids=["light", "dark"])
def test_every_tone_has_the_contrast_that_wcag_asks_of_text(colours):
    grounds = colours.window, colours.sidebar, colours.card, colours.selection
    pairs = [(colours.of(tone), ground) for tone in theme.Tone for ground in grounds]
    for pair in (*pairs, (colours.on_accent, colours.accent)):
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, [each.name() for each in pair]


def test_a_closed_window_gives_its_pages_back_and_builds_them_again(gui, monkeypatch):
    monkeypatch.setattr("owl_desktop.gui.shell.window._CLOSED_MS", 0)
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda *_: True)
    gui.run(gui.add_job(does=asks("Which table?")))
    job = gui.run(gui.add_job(does=writes({"new": "x"})))
    pages = [gui.open(page) for page in PageName]
    gui.open("Needs you")
    gui.find("Answer").setPlainText("Half an ans")
    read(gui, job.id)
    gui.click("Side by side")

    gui.press("Ctrl+W")
    gui.wait_until(lambda: not any(map(isValid, pages)))
    gui.run(gui.add_job("Meanwhile", writes({"more": "x"})))
    gui.context.keep_reply(job.id, "")

    gui.open()
    see(gui, "Meanwhile")
    assert gui.find("Answer").toPlainText() == "Half an ans"
    diff_of(gui, screen := read(gui, job.id), having="+x")
    assert screen.changes.view.diff.is_side_by_side
    assert all(gui.open(page).isVisible() for page in PageName)


def test_a_job_that_was_unticked_stays_so_in_the_tray(gui, monkeypatch):
    monkeypatch.setattr("owl_desktop.gui.shell.window._CLOSED_MS", 0)
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda *_: True)
    gui.add_project(checks=("true",), proof=False)
    for _ in range(2):
        gui.run(gui.add_job())
    page = gui.open("Review")
    gui.press("Space", "Ctrl+W")
    gui.wait_until(lambda: not isValid(page))

    assert [card.ticked for card in gui.open("Review").ready.values()] == [[2]]


def test_pages_are_built_before_their_visit_and_leave_no_widget_behind(gui, monkeypatch):
    monkeypatch.setattr("owl_desktop.gui.shell.window._CLOSED_MS", 0)
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda *_: True)
    gui.add_project()

    def open_and_close():
        gui.open()
        last_page = gui.wait_until(lambda: gui.window.findChild(SettingsPage))
        assert not last_page.isVisible()
        gui.press("Ctrl+W")
        gui.wait_until(lambda: not isValid(last_page))
        return set(QApplication.allWidgets())

    left = open_and_close()

    assert open_and_close() <= left
