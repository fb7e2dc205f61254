"""Reading a diff by keyboard and mouse."""

from contextlib import closing

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from owl_desktop.core.work import FileChange, FileDiff
from owl_desktop.gui.background import Background
from owl_desktop.gui.diff.lines import parse_file
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.diff.view import DiffView

LINES = 100


@pytest.fixture
def view(qtbot):
    patch = f"@@ -0,0 +1,{LINES} @@\n" + "+import os\n" * LINES
    files = [FileDiff(FileChange(path=path, status="added"), patch) for path in ("a.py", "b.py")]
    with closing(Background()) as background:
        qtbot.addWidget(view := DiffView(background))
        view.show_files([parse_file(each) for each in files])
        with qtbot.waitActive(view):
            view.show()
        yield view


def open_files(view):
    return [view.diff.row(view.diff.heading_of(number)).is_open for number in (0, 1)]


def test_keys_move_between_files_and_fold_them(view, qtbot):
    qtbot.keyClick(view, "n")
    qtbot.keyClick(view, Qt.Key.Key_Space)
    assert open_files(view) == [True, False]
    qtbot.keyClick(view, Qt.Key.Key_Space, Qt.KeyboardModifier.ShiftModifier)
    assert open_files(view) == [False, False]


def test_a_files_heading_stays_in_reach_while_its_lines_scroll(view, qtbot):
    view.clearFocus()
    view.verticalScrollBar().setValue(400)
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(50, 10))
    assert open_files(view) == [False, True]


def test_a_card_scrolls_beneath_the_heading(view):
    card = QLabel("A comment\nof three\nlines")
    view.set_cards([(Anchor("a.py", 20, 20), card)])
    view.clearFocus()
    view.verticalScrollBar().setValue(view.rowViewportPosition(view.diff.card_rows[card]))
    view.viewport().repaint()
    assert card.y() + card.mask().boundingRect().top() == view.pinned_heading()[1].bottom() + 1


def test_copied_lines_are_code_without_signs(view, qtbot):
    view.setCurrentIndex(view.diff.index(2))
    qtbot.keyClick(view, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(view, "c", Qt.KeyboardModifier.ControlModifier)
    assert QGuiApplication.clipboard().text() == "import os\nimport os"


def test_lines_in_view_are_highlighted(view, qtbot):
    qtbot.waitUntil(lambda: bool(view.spans_of(view.diff.row(2), 1)), timeout=60_000)
    assert view.spans_of(view.diff.row(2), 1)[0] == (0, len("import"), "keyword")


def test_a_long_line_wraps_and_the_end_stays_in_reach(view, qtbot):
    patch = "@@ -0,0 +1,300 @@\n" + f"+{'word ' * 100}\n" * 300
    view.show_files([parse_file(FileDiff(FileChange(path="a.md", status="added"), patch))])
    view.resize(800, 600)
    qtbot.keyClick(view, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    last = view.visualRect(view.diff.index(300))
    assert last.height() > 3 * view.painter.line_height
    assert view.viewport().rect().contains(last)


def test_lines_wrap_anew_when_the_scroll_bar_narrows_the_view(view, qtbot):
    for path in ("a.py", "b.py"):
        view.set_read(path, True)
    qtbot.waitUntil(lambda: not view.verticalScrollBar().isVisible())
    patch = f"@@ -0,0 +1,{LINES} @@\n" + f"+{'x' * view.columns}\n" * LINES

    view.show_files([parse_file(FileDiff(FileChange(path="c.py", status="added"), patch))])

    qtbot.waitUntil(view.verticalScrollBar().isVisible)
    width, rows = view.viewport().width(), view.rows_in_view()
    wanted = [view.painter.height_of(view.diff.row(row), width) for row in rows]
    assert [view.rowHeight(row) for row in rows] == wanted
    assert wanted[-1] > view.painter.line_height
