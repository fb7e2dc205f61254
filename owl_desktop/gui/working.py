"""Pause and Shifts, as the window and the tray both offer them."""

from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from owl_desktop.control.app import Pause, Resume, StartShift, StopShift
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.gui.widgets.buttons import action
from owl_desktop.gui.widgets.labels import literal
from owl_desktop.gui.wording import when
from owl_desktop.service.link import Link

_HOUR = 3600
_LENGTHS = (
    ("30 minutes", _HOUR / 2, False),
    ("1 hour", _HOUR, False),
    ("2 hours", 2 * _HOUR, False),
    ("4 hours", 4 * _HOUR, False),
    ("Until the queue is empty, 8 hours at most", 8 * _HOUR, True),
)


def pause_verb(link: Link) -> str:
    return "Resume" if link.snapshot.world.mode.paused else "Pause"


def toggle_pause(link: Link) -> None:
    link.send(Resume() if link.snapshot.world.mode.paused else Pause())


def end_of_shifts(snapshot: Snapshot) -> str:
    """When the last one ends, if any is on."""
    ends = [shift.until for shift in snapshot.shifts()]
    return when(max(ends, key=datetime.timestamp), snapshot) if ends else ""


class ShiftMenu(QMenu):
    """Lets Owl work while the machine is in use. It is built each time it opens."""

    def __init__(self, link: Link, parent: QWidget) -> None:
        super().__init__("Work for…", parent)
        self._link = link
        self.aboutToShow.connect(self._build)
        self._build()

    def _build(self) -> None:
        self.clear()
        for submenu in self.findChildren(QMenu):
            submenu.deleteLater()
        snapshot = self._link.snapshot
        self._add_lengths(self, None)
        if len(accounts := snapshot.accounts()) > 1:
            self.addSeparator()
            for account in accounts:
                self._add_lengths(self.addMenu(literal(f"Only {account.name}")), account.name)
        if until := end_of_shifts(snapshot):
            self.addSeparator()
            action(self, f"End the Shift (until {until})", partial(self._link.send, StopShift()))

    def _add_lengths(self, menu: QMenu, account: str | None) -> None:
        for name, seconds, until_empty in _LENGTHS:
            shift = StartShift(seconds=seconds, account=account, until_empty=until_empty)
            action(menu, name, partial(self._link.send, shift))
