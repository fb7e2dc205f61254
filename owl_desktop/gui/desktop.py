"""All of Owl that is on the screen. The tray comes first; the rest is built when asked for."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QApplication

from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Code
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.icons import icon
from owl_desktop.gui.notices import Notices
from owl_desktop.gui.shell.placement import Placement
from owl_desktop.gui.theme import apply_theme
from owl_desktop.gui.tray import Tray
from owl_desktop.service.link import Link
from owl_desktop.system.notifications import Notification
from owl_desktop.system.paths import Paths

if TYPE_CHECKING:
    from owl_desktop.gui.adding.editor import JobEditor
    from owl_desktop.gui.needs_you.page import NeedsYouPage
    from owl_desktop.gui.shell.window import MainWindow

_TRAY_FIRST_MS = 60  # for the panel to take the icon and draw it, before the window is built


class Desktop(QObject):
    quit_requested = Signal()
    review_wanted = Signal()  # any thread may emit it

    def __init__(
        self, link: Link, paths: Paths, *, show_window: bool, banner: str | None = None
    ) -> None:
        super().__init__()
        self._banner = banner
        self.context = Context(link, paths)
        self._follow_theme()
        QApplication.setWindowIcon(icon("owl", sizes=(16, 32, 64, 128)))
        self.tray = Tray(self.context)
        self.tray.show()
        self.notices = Notices(self.context, self.tray)
        self._placement = Placement(paths.data / "window.json")
        self._connect()
        if sys.platform == "darwin":
            self.join_dock()
        if show_window:
            QTimer.singleShot(_TRAY_FIRST_MS, self, self.open_window)

    def _connect(self) -> None:
        context, link = self.context, self.context.link
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        link.changed.connect(self._follow_theme)
        link.show_requested.connect(self.open_window)
        self.review_wanted.connect(self._show_review, Qt.ConnectionType.QueuedConnection)
        link.refused.connect(self._show_refusal)
        context.background.failed.connect(self._show_refusal)
        context.drafts.failed.connect(self._show_refusal)
        context.job_requested.connect(self._open_job)
        context.page_requested.connect(self._go_to)
        context.help_requested.connect(self._help_job)
        context.new_job_requested.connect(self._new_job)
        context.edit_requested.connect(self._edit_job)
        context.good_night_requested.connect(self._say_good_night)
        context.toast_requested.connect(self._toast)
        self.tray.open_requested.connect(self.open_window)
        self.tray.quit_requested.connect(self.ask_to_quit)
        self.notices.undelivered.connect(self._show_in_window)

    def join_dock(self) -> None:
        from owl_desktop.gui.dock import Dock

        self.dock = Dock(cast(QApplication, QApplication.instance()))
        self.dock.clicked.connect(self.open_window)
        self.dock.quit_chosen.connect(self.ask_to_quit)

    @cached_property
    def window(self) -> "MainWindow":
        from owl_desktop.gui.shell.window import MainWindow

        window = MainWindow(self.context, self._banner)
        window.quit_requested.connect(self.ask_to_quit)
        self._placement.apply_to(window)
        return window

    @cached_property
    def _editor(self) -> "JobEditor":
        from owl_desktop.gui.adding.editor import JobEditor

        return JobEditor(self.context)

    @property
    def _shown_window(self) -> "MainWindow | None":
        is_shown = "window" in vars(self) and self.window.isVisible()
        return self.window if is_shown and not self.window.isMinimized() else None

    @Slot()
    def open_window(self) -> None:
        self.window.present()

    @Slot()
    def ask_to_quit(self) -> None:
        from owl_desktop.gui.evening.quitting import ask_before_quitting, quit_warning

        if warning := quit_warning(self.context.link.snapshot):
            quit_now = self.quit_requested.emit
            self._question = ask_before_quitting(self._shown_window, warning, quit_now)
        else:
            self.quit_requested.emit()

    def close(self) -> None:
        """Saves what is remembered, takes everything off the screen and joins every thread."""
        self.context.link.changed.disconnect(self._follow_theme)
        if "_editor" in vars(self):
            self._editor.close()
        self.context.drafts.close()
        self._placement.close()
        if "window" in vars(self):
            with self.context.link.finishing():  # hiding saves a comment that is being written
                self.window.hide()
        self.notices.close()
        self.tray.hide()
        self.context.background.close()

    @Slot()
    def _follow_theme(self) -> None:
        apply_theme(self.context.link.snapshot.world.settings.theme)

    def _open_job(self, job_id: int, order: Sequence[int] = (), focus: Code | None = None) -> None:
        self.window.show_job(job_id, order, focus)
        self.open_window()

    def _help_job(self, job_id: int) -> None:
        """A notification can be clicked long after its Job has moved on."""
        if any(job.id == job_id for job in self.context.link.snapshot.stuck):
            self._go_to(PageName.NEEDS_YOU)
            cast("NeedsYouPage", self.window.shown).help_with(job_id)
        else:
            self._open_job(job_id)

    @Slot()
    def _show_review(self) -> None:
        if window := self._shown_window:
            window.show_page(PageName.REVIEW)

    def _go_to(self, page: PageName) -> None:
        self.window.show_page(page)
        self.open_window()

    def _new_job(self, prompt: str, project: str) -> None:
        if self.context.link.snapshot.projects():
            self._editor.add(self._shown_window, prompt, project)
        else:
            self.open_window()
            self.window.ask_for_project()

    def _edit_job(self, job_id: int) -> None:
        self._editor.edit(self._shown_window, job_id)

    def _say_good_night(self) -> None:
        from owl_desktop.gui.evening.dialog import GoodNightDialog

        self.open_window()
        if not any(each.isVisible() for each in self.window.findChildren(GoodNightDialog)):
            GoodNightDialog(self.window, self.context).open()

    def _toast(self, text: str, undo: Callable[[], object] | None) -> None:
        if window := self._shown_window:
            window.toast.say(text, undo)

    def _show_refusal(self, error: OwlError) -> None:
        if window := self._shown_window:
            window.toast.refuse(error.message, error.remedy)
        else:
            self.notices.show_refusal(error)

    def _show_in_window(self, notification: Notification) -> None:
        self.window.show_notice(notification, self.notices.act)
