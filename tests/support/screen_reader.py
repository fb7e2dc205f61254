"""Sees the app on a test desktop as a screen reader does, over AT-SPI. It only ever looks."""

from contextlib import suppress
from typing import NamedTuple

from jeepney import DBusAddress, DBusErrorResponse, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.support.waiting import wait_until

_ROOT = "/org/a11y/atspi/accessible/root"
_ENABLED, _FOCUSED, _SHOWING = 1 << 8, 1 << 12, 1 << 25
_ON_SCREEN = 0


class Element(NamedTuple):
    name: str
    role: str
    is_focused: bool
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self):
        return self.x + self.width // 2, self.y + self.height // 2


class ScreenReader:
    """Start the app with `env`, and Qt describes its windows on the desktop's session bus."""

    def __init__(self, desktop):
        address = desktop.env["DBUS_SESSION_BUS_ADDRESS"]
        self.env = desktop.env | {
            "AT_SPI_BUS_ADDRESS": address,
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
        }
        self._bus = open_dbus_connection(address)
        self._app = None

    def close(self):
        self._bus.close()

    def follow(self, pid):
        """Waits until this process describes itself."""

        def owner():
            for name in self._ask(message_bus.ListNames()):
                with suppress(DBusErrorResponse):  # it has left the bus
                    is_it = self._ask(message_bus.GetConnectionUnixProcessID(name)) == pid
                    if is_it and self._call(name, _ROOT, "Accessible.GetRoleName"):
                        return name
            return None

        self._app = wait_until(owner, "the app's accessibility tree")

    def find(self, name, role=None, *, focused=False):
        """Waits for something enabled and in sight whose name starts like this."""

        def found():
            for path, each, states in self._walk(_ROOT):
                if (
                    each.startswith(name)
                    and states & _ENABLED
                    and (states & _FOCUSED or not focused)
                ):
                    with suppress(DBusErrorResponse):
                        element = self._describe(path, each, states)
                        if role in (None, element.role):
                            return element
            return None

        return wait_until(found, lambda: f"{role or 'anything'} named {name!r} in {self.names()}")

    def names(self):
        return [name for _, name, _ in self._walk(_ROOT) if name]

    def _walk(self, path):
        with suppress(DBusErrorResponse):  # it went while it was being read
            for _, child in self._call(self._app, path, "Accessible.GetChildren"):
                states = self._call(self._app, child, "Accessible.GetState")[0]
                if states & _SHOWING:
                    yield child, self._name(child), states
                    yield from self._walk(child)

    def _describe(self, path, name, states):
        role = self._call(self._app, path, "Accessible.GetRoleName")
        extents = self._call(self._app, path, "Component.GetExtents", "u", _ON_SCREEN)
        return Element(name, role, bool(states & _FOCUSED), *extents)

    def _name(self, path):
        properties = DBusAddress(path, self._app, "org.freedesktop.DBus.Properties")
        call = new_method_call(properties, "Get", "ss", ("org.a11y.atspi.Accessible", "Name"))
        return self._ask(call)[1]

    def _call(self, owner, path, member, signature=None, *arguments):
        interface, method = f"org.a11y.atspi.{member}".rsplit(".", 1)
        address = DBusAddress(path, owner, interface)
        return self._ask(new_method_call(address, method, signature, arguments))

    def _ask(self, message):
        return unwrap_msg(self._bus.send_and_get_reply(message, timeout=60))[0]
