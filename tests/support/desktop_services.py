"""Stands in, on a test's own bus, for desktop services that cannot run in a container."""

import threading
from contextlib import suppress
from socket import SHUT_RDWR

from jeepney import DBusAddress, HeaderFields, MessageType, new_error, new_method_return, new_signal
from jeepney.io.blocking import open_dbus_connection


class FakeService:
    """Answers each method with `(types, values)`, and keeps the calls."""

    def __init__(self, bus_address, *names, **answers):
        self.answers = answers
        self.calls = []
        self.last_caller = None
        self._connection = open_dbus_connection(bus_address, enable_fds=True)
        for name in names:
            self._connection.bus_proxy.RequestName(name)
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._connection.sock.shutdown(SHUT_RDWR)
        self._thread.join()
        self._connection.close()

    def emit(self, path, interface, signal, types, *values):
        self._connection.send(
            new_signal(DBusAddress(path, interface=interface), signal, types, values)
        )

    def _serve(self):
        with suppress(OSError):
            while True:
                message = self._connection.receive()
                if message.header.message_type is MessageType.method_call:
                    self._answer(message)

    def _answer(self, call):
        method = call.header.fields[HeaderFields.member]
        if method in self.answers:
            self._connection.send(new_method_return(call, *self.answers[method]))
        else:
            self._connection.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))
        self.last_caller = call.header.fields[HeaderFields.sender]
        self.calls.append((method, *call.body))
