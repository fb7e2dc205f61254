"""The local socket: one request and one reply for each connection."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QBasicTimer, QObject, QTimerEvent, Slot
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from owl_desktop.control import wire
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.handlers import COMMANDS
from owl_desktop.engine.scheduler import Scheduler
from owl_desktop.system import channel
from owl_desktop.system.paths import Paths

_CLIENT_TIMEOUT_MS = 30_000  # for a client to send its request, and again to take its reply
_MOST_STALLED_CLIENTS = 64  # macOS gives a process 256 files
_MOST_BYTES_HELD = 2 * wire.MAX_REQUEST_BYTES  # of requests that have not yet ended
_FLUSH_MS = 200


class Server(QObject):
    """Passes clients' commands to the Scheduler.

    The caller must hold the app's lock, since this replaces whatever socket is there.
    """

    def __init__(self, paths: Paths, scheduler: Scheduler, parent: QObject) -> None:
        super().__init__(parent)
        self._scheduler = scheduler
        self._paths = paths
        self._connections: list[_Connection] = []
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)
        self.listen()

    def listen(self) -> None:
        """Starts listening, or starts again if the socket was closed or its file was deleted."""
        address = channel.address(self._paths)
        if self._server.isListening() and (sys.platform == "win32" or Path(address).exists()):
            return
        self._server.close()
        with suppress(OSError):  # it only lets a client tell that the app is suspended
            self._paths.pid_file.write_text(f"{os.getpid()}\n")
        QLocalServer.removeServer(address)
        if not self._server.listen(address):
            raise OwlError(f"Owl cannot listen on {address}: {self._server.errorString()}")

    @Slot()
    def _accept(self) -> None:
        while socket := self._server.nextPendingConnection():
            self._connections = [each for each in self._connections if each.is_open]
            stalled = [each for each in self._connections if each.awaits_client]
            held = sum(each.bytes_held for each in stalled)
            if len(stalled) >= _MOST_STALLED_CLIENTS or held > _MOST_BYTES_HELD:
                stalled[0].hang_up()  # if it is an `owl` command, it tries again
            self._connections.append(_Connection(socket, self._scheduler, self))

    def stop_listening(self) -> None:
        """Takes no new connections. Commands already sent are still answered."""
        self._server.close()

    def close(self) -> None:
        self.stop_listening()
        for connection in self._connections:
            connection.finish()


class _Connection(QObject):
    def __init__(self, socket: QLocalSocket, scheduler: Scheduler, parent: QObject) -> None:
        super().__init__(parent)
        self.is_open = self._is_receiving = True
        self._socket = socket
        self._scheduler = scheduler
        self._request = bytearray()
        # A QTimer deadlocks here in PySide 6.12.1. To disconnect it, Qt takes a signal lock and
        # then the GIL, while the GUI thread takes the two in the other order. No upstream report
        # is known. A QTimer will do once tests/service/test_deadlock.py passes with one.
        self._deadline = QBasicTimer()
        self._deadline.start(_CLIENT_TIMEOUT_MS, self)
        socket.setParent(self)
        socket.readyRead.connect(self._read)
        socket.disconnected.connect(self.hang_up)

    @property
    def awaits_client(self) -> bool:
        return self._deadline.isActive()

    @property
    def bytes_held(self) -> int:
        return len(self._request)

    @Slot()
    def _read(self) -> None:
        chunk = bytes(self._socket.readAll().data())
        if not self._is_receiving:
            return
        line, newline, _ = chunk.partition(b"\n")
        self._request += line
        if len(self._request) > wire.MAX_REQUEST_BYTES:
            self._take_request()
            self._respond(OwlError("The request is too large."))
        elif newline:
            self._submit(self._take_request())

    def _take_request(self) -> bytes:
        request, self._request, self._is_receiving = bytes(self._request), bytearray(), False
        self._deadline.stop()
        return request

    def _submit(self, request: bytes) -> None:
        try:
            command, request_id = wire.decode_request(request, COMMANDS)
        except OwlError as error:
            self._respond(error)
        else:
            self._scheduler.submit(command, self._respond, request_id)

    def _respond(self, answer: object) -> None:
        if self.is_open:
            self._deadline.start(_CLIENT_TIMEOUT_MS, self)
            self._socket.write(wire.encode_response(answer))
            self._socket.flush()

    def timerEvent(self, event: QTimerEvent) -> None:
        self.hang_up()

    def finish(self) -> None:
        if self.is_open and self._socket.bytesToWrite():
            self._socket.waitForBytesWritten(_FLUSH_MS)
        self.hang_up()

    @Slot()
    def hang_up(self) -> None:
        if self.is_open:
            self.is_open = self._is_receiving = False
            self._request.clear()
            self._deadline.stop()
            self._socket.abort()
            self.deleteLater()
