"""Desktop notifications that can be clicked."""

import sys
from collections.abc import Callable
from typing import Protocol

from owl_desktop.core.record import Record


class Button(Record, frozen=True):
    label: str
    action: str


class Notification(Record, frozen=True, kw_only=True):
    """Title and body are plain text. An action is any text of the caller's, handed back."""

    title: str
    body: str = ""
    action: str | None = None  # for a click on the notification itself
    buttons: tuple[Button, ...] = ()


class Notifier(Protocol):
    def show(self, notification: Notification) -> None:
        """Never blocks."""

    def close(self) -> None:
        """Sends what is still waiting, and joins the notifier's thread."""


def open_notifier(on_action: Callable[[str], None]) -> Notifier | None:
    """`on_action` is called on the notifier's thread.

    None means that the tray icon should show the message. On Windows and macOS it always does:
    there Qt's message is the system's own notification, and reports a click.
    """
    if sys.platform == "linux":
        from owl_desktop.system.linux.notifier import BusNotifier, has_server

        if has_server():
            return BusNotifier(on_action)
    return None
