"""The main window: the sidebar with a page beside it, or one Job."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QPixmapCache
from PySide6.QtWidgets import QApplication, QDialog, QSystemTrayIcon, QWidget

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.jobs import AWAITING_DECISION
from owl_desktop.core.text import first_line, joined
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.shell.pages import Pages
from owl_desktop.gui.shell.sidebar import Sidebar
from owl_desktop.gui.shell.toast import Toast
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.drops import PathDrops
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.layout import column, holder, row
from owl_desktop.gui.widgets.page import LiveWidget
from owl_desktop.gui.working import toggle_pause
from owl_desktop.service.workarounds import heap
from owl_desktop.system.notifications import Notification

if TYPE_CHECKING:
    from owl_desktop.gui.morning.page import ReviewPage
    from owl_desktop.gui.setup.projects import ProjectsPage
    from owl_desktop.gui.setup.settings import SettingsPage

_SMALLEST = QSize(980, 600)
_CLOSED_MS = 5000  # before the pages go, since the user may open it again at once
_USUAL = QSize(1200, 760)


class MainWindow(LiveWidget):
    quit_requested = Signal()

    def __init__(self, context: Context, banner: str | None) -> None:
        super().__init__(context)
        self.setWindowTitle("Owl")
        self.setMinimumSize(_SMALLEST)
        self.resize(_USUAL.boundedTo(self.screen().availableSize() - QSize(0, 32)))
        PathDrops(self, self._look_at_dropped)
        self.page_name = PageName.QUEUE
        self.shown: QWidget | None = None  # the page, the Reading screen or the first launch
        self._first_launch: QWidget | None = None
        self._open_notice: Callable[[], object] | None = None
        self._giving_back = QTimer(self, singleShot=True, interval=_CLOSED_MS)
        self._giving_back.timeout.connect(self._give_pages_back)
        self._lay_out(banner)
        self._pages = Pages(context, self._places, self)
        self._pages.reading_closed.connect(self._return_to_page)
        self._add_keys()
        context.import_requested.connect(self._import_file)
        context.setting_requested.connect(self._show_setting)
        context.new_project_requested.connect(self._add_project)
        if context.link.snapshot.projects():
            self._show_news()
        else:
            self._begin_first_launch()
        self._pages.prepare()

    def _lay_out(self, banner: str | None) -> None:
        self.sidebar = Sidebar()
        self.sidebar.page_chosen.connect(self.show_page)
        self.sidebar.quit_chosen.connect(self.quit_requested)
        self._open_button = Button("Open", self._act_on_notice)
        dismiss = Button(
            "Dismiss", self._dismiss_notice, kind="quiet", icon="close", icon_only=True
        )
        self.notice = Banner("", Tone.WARNING, "alert", self._open_button, dismiss)
        # Not a QStackedLayout, which would lay out every hidden page at each switch.
        self._places = column(gap=0)
        content = holder(column(self.notice, self._places, gap=0))
        self.notice.hide()
        self.toast = Toast(self.context, content)
        strips = [Banner(banner, Tone.WARNING)] if banner else []
        for strip in (self.notice, *strips):
            strip.setProperty("flush", True)
        self.setLayout(column(*strips, row(self.sidebar, content, gap=0), gap=0))

    def _add_keys(self) -> None:
        for number, page in enumerate(PageName, 1):
            action(self, page, partial(self.show_page, page), f"Ctrl+{number}")
        self._find = action(self, "Find a Job or an action", self._open_palette, "Ctrl+K")
        self.sidebar.finder.clicked.connect(self._find.trigger)
        action(self, "New Job", self.context.new_job, "Ctrl+N")
        action(self, "Import Jobs", self.context.import_jobs, "Ctrl+I")
        action(self, "Good night", self.context.good_night, "Ctrl+Shift+G")
        action(self, "Pause or resume", partial(toggle_pause, self.context.link), "Ctrl+P")
        action(self, "List the keys", self._list_keys, "?", "Shift+?")
        action(self, "Close the window", self.close, "Ctrl+W")
        action(self, "Quit", self.quit_requested.emit, "Ctrl+Q")
        for each in self.actions():
            each.setShortcutContext(Qt.ShortcutContext.WindowShortcut)

    def refresh(self, snapshot: Snapshot) -> None:
        self.sidebar.refresh(snapshot)

    def present(self) -> None:
        self._come_back()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()

    def show_page(self, name: PageName) -> None:
        page = self._pages.page(name)
        self.page_name = name
        self._switch_to(page)

    def show_job(self, job_id: int, order: Sequence[int] = (), focus: Code | None = None) -> None:
        if not order and self.page_name is PageName.REVIEW:
            overview = cast("ReviewPage", self._pages.page(PageName.REVIEW)).order
            order = overview if job_id in overview else ()
        screen = self._pages.reading()
        screen.show_job(job_id, order, focus)
        self._switch_to(screen, has_sidebar=False)

    def show_notice(self, notification: Notification, act: Callable[[str], object]) -> None:
        """For a desktop with neither notifications nor a tray. It never takes the keyboard."""
        self._open_notice = partial(act, notification.action) if notification.action else None
        self._open_button.setVisible(self._open_notice is not None)
        lines = joined(notification.title, *notification.body.splitlines())
        self.notice.label.setText(first_line(lines))
        self.notice.show()
        if not self.isVisible():
            self._come_back()
            self.showMinimized()
        QApplication.alert(self)

    def ask_for_project(self) -> None:
        if self._first_launch is None:
            self.show_page(PageName.PROJECTS)
        self.toast.say("A Job belongs to a Project, so add one first.")

    def _switch_to(self, widget: QWidget, *, has_sidebar: bool = True) -> None:
        entry = self.sidebar.entries[self.page_name]
        is_arrowing_through_pages = has_sidebar and entry.hasFocus()
        self.sidebar.setVisible(has_sidebar)
        self._put_on_show(widget)
        entry.setChecked(True)
        (entry if is_arrowing_through_pages else widget).setFocus()
        if first_launch := self._first_launch:
            self._first_launch = None
            first_launch.deleteLater()

    def _put_on_show(self, widget: QWidget) -> None:
        if widget is self.shown:
            return
        if self.shown:
            self.shown.hide()
        self.shown = widget
        widget.show()

    def _begin_first_launch(self) -> None:
        from owl_desktop.gui.setup.first_launch import FirstLaunch

        self._first_launch = first_launch = FirstLaunch(self.context)
        first_launch.finished.connect(self._return_to_page)
        self._places.addWidget(first_launch)
        self._put_on_show(first_launch)
        self.sidebar.hide()

    def _return_to_page(self) -> None:
        self.show_page(self.page_name)

    def _open_palette(self) -> None:
        from owl_desktop.gui.setup.settings import GROUPS
        from owl_desktop.gui.shell.palette import Choice, Palette, of_action, offered_by

        choices = [of_action(each, "Owl") for each in self.actions() if each is not self._find]
        choices.append(Choice("Add a Project", "Owl", "play", self._add_project))
        if self.shown:
            choices += offered_by(self.shown, "On this screen")
        choices += [
            Choice(each.name, "Project", "folder", partial(self._show_project, each.name))
            for each in self.context.link.snapshot.projects()
        ]
        choices += [
            Choice(name, f"Setting · {key}", "settings", partial(self._show_setting, key))
            for names in GROUPS.values()
            for key, name in names.items()
        ]
        Palette(self, self.context, choices).open()

    def _list_keys(self) -> None:
        from owl_desktop.gui.widgets.keys import KeysDialog

        if self.shown and self._pages.is_reading(self.shown):
            self._pages.reading().list_keys()
        elif page := self.shown:
            parts = [each for each in (page, *page.findChildren(QWidget)) if each.isVisible()]
            here = [each for part in parts for each in part.actions()]
            buttons = [each for each in parts if isinstance(each, Button)]
            hint = "Ctrl+Z takes the Undo that a message offers."
            KeysDialog(
                self, {"This page": [*buttons, *here], "Anywhere": self.actions()}, hint
            ).open()

    def _show_project(self, name: str) -> None:
        self.show_page(PageName.PROJECTS)
        cast("ProjectsPage", self.shown).projects.select(name)

    def _act_on_notice(self) -> None:
        self._dismiss_notice()
        if self._open_notice:
            self._open_notice()

    def _dismiss_notice(self) -> None:
        self.notice.hide()

    def _show_setting(self, key: str) -> None:
        from owl_desktop.gui.setup.settings import GROUPS

        self.show_page(PageName.SETTINGS)
        page = cast("SettingsPage", self.shown)
        for number, keys in enumerate(GROUPS.values()):
            if key in keys:
                page.tabs.setCurrentIndex(number)
                page.rows[key].input.setFocus()

    def _add_project(self, folder: str = "") -> None:
        self.show_page(PageName.PROJECTS)
        cast("ProjectsPage", self.shown).add_folder(folder)

    def _import_file(self, path: Path | None) -> None:
        from owl_desktop.gui.adding.importing import ImportDialog

        if not self.context.link.snapshot.projects():
            self.ask_for_project()
            return
        dialog = ImportDialog(self.context, self)
        dialog.open()
        if path:
            dialog.read(path)

    def _look_at_dropped(self, path: Path) -> None:
        self.context.background.run(path.is_dir, partial(self._take_dropped, path))

    def _take_dropped(self, path: Path, is_folder: bool) -> None:
        if is_folder:
            self._add_project(str(path))
        else:
            self._import_file(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        """With no tray to be found in, the window stays in the taskbar."""
        is_logout = cast(QApplication, QApplication.instance()).isSavingSession()
        if not (QSystemTrayIcon.isSystemTrayAvailable() or is_logout):
            event.ignore()
            self.showMinimized()
        else:
            self._giving_back.start()

    def _give_pages_back(self) -> None:
        """Not while one of them waits for an answer, or a form is open."""
        context = self.context
        has_form = any(each.isVisible() for each in self.findChildren(QDialog))
        if self._first_launch or self.isVisible():
            return
        if has_form or context.link.is_waiting or context.background.is_waiting:
            self._giving_back.start()
            return
        self._pages.free()
        self.shown = None
        self.destroy()
        QPixmapCache.clear()
        heap.return_unused()

    def _come_back(self) -> None:
        self._giving_back.stop()
        if self.shown is None:
            self._show_news()
            self._pages.prepare()

    def _show_news(self) -> None:
        has_news = self.context.link.snapshot.in_state(*AWAITING_DECISION)
        self.show_page(PageName.REVIEW if has_news else PageName.QUEUE)
