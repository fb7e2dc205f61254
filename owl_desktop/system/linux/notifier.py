"""The freedesktop.org notification service."""

import html
import logging
import threading
from collections import deque
from collections.abc import Callable
from contextlib import closing

from owl_desktop.core.text import printable
from owl_desktop.system.bell import Bell
from owl_desktop.system.linux.bus import DAEMON, Bus, BusError, Service, Signal
from owl_desktop.system.notifications import Notification
from owl_desktop.system.paths import resource

_log = logging.getLogger(__name__)

_SERVER = Service(
    "org.freedesktop.Notifications",
    "/org/freedesktop/Notifications",
    "org.freedesktop.Notifications",
)
_CLICK = "default"
_NEW, _SERVER_DECIDES_EXPIRY = 0, -1
_LONGEST_TITLE, _LONGEST_BODY = 200, 2000
_MOST_REMEMBERED = 200
_JOIN_SECONDS = 3.0


def has_server() -> bool:
    try:
        with Bus.session() as bus:
            (running,) = bus.call(DAEMON, "NameHasOwner", "s", _SERVER.name)
            return bool(running) or _SERVER.name in bus.call(DAEMON, "ListActivatableNames")[0]
    except BusError:
        return False


class BusNotifier:
    def __init__(self, on_action: Callable[[str], None]) -> None:
        self._on_action = on_action
        self._unsent: deque[Notification] = deque()
        self._actions: dict[int, dict[str, str]] = {}  # by the server's id, then by key
        self._closing = False
        self._bell = Bell()
        self._thread = threading.Thread(None, self._serve, "owl-notifier", daemon=True)
        self._thread.start()

    def show(self, notification: Notification) -> None:
        self._unsent.append(notification)
        self._bell.ring()

    def close(self) -> None:
        self._closing = True
        self._bell.ring()
        self._thread.join(_JOIN_SECONDS)

    def _serve(self) -> None:
        with closing(self._bell):
            while self._unsent or not self._closing:
                if not self._unsent:
                    self._bell.wait(None)
                    continue
                try:
                    with Bus.session() as bus:
                        self._converse(bus)
                except BusError as error:
                    _log.warning("Cannot show notifications: %s", error)
                    self._unsent.clear()
                    self._actions.clear()

    def _converse(self, bus: Bus) -> None:
        bus.subscribe(_SERVER, "ActionInvoked")
        bus.subscribe_to_owner(_SERVER)
        while self._unsent or not self._closing:
            if signals := bus.signals():
                for signal in signals:
                    self._hear(signal)
            elif self._unsent:
                self._send(bus, self._unsent.popleft())
            else:
                self._bell.wait(None, bus.fileno())

    def _send(self, bus: Bus, notification: Notification) -> None:
        (abilities,) = bus.call(_SERVER, "GetCapabilities", start=True)
        body = _sendable(notification.body, _LONGEST_BODY)
        choices = _choices(notification) if "actions" in abilities else {}
        (number,) = bus.call(
            _SERVER,
            "Notify",
            "susssasa{sv}i",
            "Owl",
            _NEW,
            _sendable(str(resource("icons", "owl.svg")), _LONGEST_BODY),
            _sendable(notification.title, _LONGEST_TITLE),
            html.escape(body, quote=False) if "body-markup" in abilities else body,
            [part for key, (label, _) in choices.items() for part in (key, label)],
            {},
            _SERVER_DECIDES_EXPIRY,
        )
        self._actions[number] = {key: action for key, (_, action) in choices.items()}
        if len(self._actions) > _MOST_REMEMBERED:
            del self._actions[next(iter(self._actions))]

    def _hear(self, signal: Signal) -> None:
        match signal:
            case ("ActionInvoked", (int(number), str(key))):
                if (action := self._actions.get(number, {}).get(key)) is not None:
                    self._on_action(action)
            case ("NameOwnerChanged", (_, str(old_owner), _)) if old_owner:
                self._actions.clear()  # the next server will reuse the ids


def _choices(notification: Notification) -> dict[str, tuple[str, str]]:
    """The label and action for each key."""
    choices = {} if notification.action is None else {_CLICK: ("Open", notification.action)}
    for index, button in enumerate(notification.buttons):
        choices[f"button-{index}"] = (_sendable(button.label, _LONGEST_TITLE), button.action)
    return choices


def _sendable(text: str, longest: int) -> str:
    """The bus drops a connection that sends a NUL or half a surrogate pair."""
    return printable(text if len(text) <= longest else f"{text[: longest - 1]}…")
