"""What holds for each tab and dialog of the review and the set-up, and for the first launch."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QLabel,
    QPushButton,
    QWidget,
)

from owl_desktop.control.automation import AddRoutine, AddRule
from owl_desktop.core.jobs import JobState
from owl_desktop.gui.context import PageName
from tests.support.forms import answer, fill, see
from tests.support.gui import MARKUP
from tests.support.reading import diff_of
from tests.support.repositories import make_repository

TABS = {"Review": 1, "Projects": 3, "Settings": 5}
DIALOGS = [
    ("Accounts", "Edit", 2),
    ("Accounts", "Start Shift", 1),
    ("Accounts", "Remove", 1),
    ("Projects", "Edit", 3),
    ("Projects", "Try it", 1),
    ("Projects Alt+2", "Add routine", 1),
    ("Projects Alt+2", "Remove routine", 1),
    ("Projects Alt+3", "Add rule", 1),
]


class WindowWatcher(QObject):
    def __init__(self):
        super().__init__()
        self.strays = []

    def eventFilter(self, watched, event):
        is_shown = event.type() is QEvent.Type.Show and isinstance(watched, QWidget)
        if is_shown and watched.isWindow() and not isinstance(watched, QDialog):
            self.strays.append(type(watched).__name__)
        return False


def first_launch(gui):
    gui.open()
    gui.click("Another way…")
    answer(gui, {"Name": MARKUP, "Coding tool": "Any command", "Command": "echo > new"})
    for title in ("Welcome", "Choose a git", "Know the risks", "When are you back?"):
        see(gui, title)
        yield title
        if title == "Choose a git":
            gui.press("Return")
            see(gui, "Say which folder")
            yield "a mistake"
            fill(gui, {"Folder": make_repository(gui.home / "api"), "Checks": f"echo '{MARKUP}'"})
        gui.press("Ctrl+Return")
    see(gui, "Write your first Job")
    yield "the first Job"
    gui.type(MARKUP)
    gui.press("Ctrl+Return")
    see(gui, "#1")


def tabs(gui, name, count):
    for number in range(1, count + 1):
        gui.press(f"Alt+{number}")
        gui.settle()
        yield f"{name}, tab {number}"


def tour(gui):
    """Yields a name while each view is in front."""
    yield from first_launch(gui)
    gui.run(1)
    gui.send(AddRoutine(name=MARKUP, project="api", cron="@yearly", prompt=MARKUP))
    gui.send(AddRule(project="api", when=JobState.DONE, prompt=MARKUP))
    for page, count in TABS.items():
        gui.open(page)
        yield from tabs(gui, page, count)
    for place, button, count in DIALOGS:
        page, *keys = place.split()
        gui.open(page)
        gui.press(*keys)
        gui.click(button)
        dialog = gui.dialog()
        yield from tabs(gui, dialog.windowTitle(), count)
        dialog.reject()
    gui.open("Review")
    gui.press("Return")
    diff_of(gui, gui.window.shown)
    yield from tabs(gui, "a Job", 6)
    gui.click("Ask for changes")
    yield gui.dialog().windowTitle()
    gui.dialog().reject()
    gui.run(gui.add_job(MARKUP))
    gui.open("Review")
    yield "a Job to look closer at"


def faults_of(widget):
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        caption = widget.text() if isinstance(widget, QAbstractButton) else ""
        is_part = widget.objectName().startswith("qt_")
        if not (widget.accessibleName() or caption or is_part):
            yield "has no name"
    if isinstance(widget, QLabel) and widget.textFormat() is not Qt.TextFormat.PlainText:
        yield "would obey markup"
    parent = widget.parentWidget()
    if parent.layout() and not widget.isWindow() and not parent.rect().contains(widget.geometry()):
        yield "sticks out"
    if (
        parent.layout()
        and widget.height() < widget.minimumSizeHint().height() < widget.maximumHeight()
    ):
        yield "is squeezed"
    if "<b>" in widget.toolTip():
        yield "has markup in its tooltip"
    if isinstance(widget, QPushButton) and widget.text():
        if widget.width() < widget.sizeHint().width():
            yield f"clips {widget.text()}"
    elif isinstance(widget, QLabel) and widget.heightForWidth(widget.width()) > widget.height():
        yield f"clips {widget.text()}"


def test_each_is_named_plain_and_whole_on_a_small_screen(gui):
    gui.window.resize(1024, 640)
    for place in tour(gui):
        gui.settle()
        assert gui.front.width() <= 1024, place
        assert gui.front.height() <= 640, place
        shown = [each for each in gui.front.findChildren(QWidget) if each.isVisible()]
        assert [(each, fault) for each in shown for fault in faults_of(each)] == [], place


def test_building_a_page_flashes_no_window_of_its_own(gui):
    gui.run(gui.add_job())
    gui.open()
    QApplication.instance().installEventFilter(watcher := WindowWatcher())
    for page in PageName:
        gui.open(page)
    gui.context.open_job(1)
    gui.settle()
    QApplication.instance().removeEventFilter(watcher)
    assert watcher.strays == []
