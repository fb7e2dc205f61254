"""The owl in the tray."""

import sys
import textwrap

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.headline import Activity
from owl_desktop.core.inspections.records import is_rehearsal
from owl_desktop.core.jobs import JobState
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.text import counted
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.icons import icon
from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import literal
from owl_desktop.gui.wording import jobs_need_you
from owl_desktop.gui.working import ShiftMenu, pause_verb, toggle_pause

_SIZES = (16, 22, 32, 64)
_MENU_COLUMNS = 44
_MOST_STATE_LINES = 4


class Tray(QSystemTrayIcon):
    open_requested = Signal()
    quit_requested = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.state = ""
        self._menu = QMenu()
        self._shifts = ShiftMenu(context.link, self._menu)
        self._menu.aboutToShow.connect(self._build_menu)
        self._build_menu()  # some panels never open a menu that is empty
        self.setContextMenu(self._menu)
        self.activated.connect(self._on_activated)
        context.link.changed.connect(self._refresh)
        self._refresh(context.link.snapshot)

    @Slot(object)
    def _refresh(self, snapshot: Snapshot) -> None:
        activity, needs = snapshot.headline.activity, _needs(snapshot)
        state = "needs-you" if needs and activity is Activity.WAITING else activity.value
        if state != self.state:
            self.state = state
            self.setIcon(icon(f"tray-{state}", sizes=_SIZES))
        # No title or name goes in here: panels differ on whether a tooltip is markup.
        if (tip := ". ".join([f"Owl is {_doing(snapshot)}", *needs])) != self.toolTip():
            self.setToolTip(tip)

    def _build_menu(self) -> None:
        menu, context = self._menu, self._context
        snapshot = context.link.snapshot
        menu.clear()
        state = snapshot.headline.text
        for line in textwrap.wrap(
            state, _MENU_COLUMNS, max_lines=_MOST_STATE_LINES, placeholder="…"
        ):
            menu.addAction(literal(line)).setEnabled(False)
        menu.addSeparator()
        if ready := len(snapshot.in_state(JobState.REVIEW)):
            action(menu, f"Review {counted(ready, 'Job')}", lambda: context.go_to(PageName.REVIEW))
        if stuck := len(snapshot.stuck):
            action(menu, jobs_need_you(stuck), lambda: context.go_to(PageName.NEEDS_YOU))
        menu.addSeparator()
        action(menu, "New Job…", context.new_job)
        action(menu, "Good night…", context.good_night)
        menu.addMenu(self._shifts)
        action(menu, pause_verb(context.link), lambda: toggle_pause(context.link))
        menu.addSeparator()
        action(menu, "Open Owl", self.open_requested.emit)
        action(menu, "Quit", self.quit_requested.emit)

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS that same click opens the menu.
        if reason is QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.open_requested.emit()


def _doing(snapshot: Snapshot) -> str:
    activity = snapshot.headline.activity
    working = (each for each in snapshot.world.executions if not each.freeze)
    only_rehearses = activity is Activity.WORKING and all(map(is_rehearsal, working))
    return "rehearsing" if only_rehearses else activity


def _needs(snapshot: Snapshot) -> list[str]:
    stuck = len(snapshot.stuck)
    needs = [jobs_need_you(stuck)] if stuck else []
    if any(each.reason and each.reason.code is ReasonCode.SIGN_IN for each in snapshot.accounts()):
        needs.append("An Account needs a sign-in")
    return needs
