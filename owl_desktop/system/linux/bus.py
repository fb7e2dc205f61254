"""As much D-Bus as Owl needs, with a deadline on every call and one kind of error."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

_ANSWER_SECONDS = 2.0


class BusError(OSError):
    pass


class Service(NamedTuple):
    name: str
    path: str
    interface: str


class Signal(NamedTuple):
    name: str
    arguments: tuple[Any, ...]


DAEMON = Service("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
LOGIND = Service(
    "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"
)
GNOME_SESSION = Service(
    "org.gnome.SessionManager", "/org/gnome/SessionManager", "org.gnome.SessionManager"
)


class Bus:
    """A connection for one thread."""

    def __init__(self, which: str, *, with_fds: bool = False) -> None:
        from jeepney import MatchRule
        from jeepney.io.blocking import open_dbus_connection

        with _as_bus_error(f"The {which.lower()} bus"):
            self._connection = open_dbus_connection(which, enable_fds=with_fds)
        self._arrived: deque[Any] = deque()  # signals that came while a call awaited its reply
        self._connection.filter(MatchRule(type="signal"), queue=self._arrived)

    @classmethod
    def session(cls) -> Self:
        if not os.environ.get("DBUS_SESSION_BUS_ADDRESS"):
            raise BusError("There is no session bus.")
        return cls("SESSION")

    @classmethod
    def system(cls) -> Self:
        return cls("SYSTEM", with_fds=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(
        self, service: Service, method: str, types: str = "", *values: object, start: bool = False
    ) -> tuple[Any, ...]:
        """`start` lets the bus launch the service if it is not running."""
        from jeepney import DBusAddress, MessageFlag, new_method_call
        from jeepney.wrappers import unwrap_msg

        address = DBusAddress(service.path, service.name, service.interface)
        message = new_method_call(address, method, types or None, values)
        if not start:
            message.header.flags |= MessageFlag.no_auto_start
        with _as_bus_error(service.name):
            reply = self._connection.send_and_get_reply(message, timeout=_ANSWER_SECONDS)
            return tuple(unwrap_msg(reply))

    def subscribe(self, service: Service, signal: str) -> None:
        rule = f"sender='{service.name}',interface='{service.interface}',member='{signal}'"
        self.call(DAEMON, "AddMatch", "s", f"type='signal',{rule}")

    def subscribe_to_owner(self, service: Service) -> None:
        """NameOwnerChanged then tells when the service stops or starts."""
        rule = f"sender='{DAEMON.name}',member='NameOwnerChanged',arg0='{service.name}'"
        self.call(DAEMON, "AddMatch", "s", f"type='signal',{rule}")

    def signals(self) -> list[Signal]:
        """Those that have arrived. Take them before waiting on `fileno`."""
        from jeepney import HeaderFields

        with _as_bus_error("The bus"):
            try:
                while True:
                    self._connection.recv_messages(timeout=0)
            except TimeoutError:
                messages = list(self._arrived)
                self._arrived.clear()
        return [Signal(each.header.fields[HeaderFields.member], each.body) for each in messages]

    def fileno(self) -> int:
        return int(self._connection.sock.fileno())

    def close(self) -> None:
        self._connection.close()


@contextmanager
def _as_bus_error(who: str) -> Iterator[None]:
    from jeepney import DBusErrorResponse

    try:
        yield
    except (OSError, DBusErrorResponse, RuntimeError, ValueError) as error:
        raise BusError(f"{who} does not answer.") from error
