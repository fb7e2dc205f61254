"""The local socket: one request and one reply for each connection."""

from PySide6.QtCore import QObject, QTimer, Slot
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from owl_desktop.control import wire
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.handlers import COMMANDS
from owl_desktop.engine.scheduler import Scheduler

_PATIENCE_MS = 30_000  # for a client to send its request, and again to take its reply
_MOST_UNFINISHED_REQUESTS = 128
_FLUSH_MS = 200


class Server(QObject):
    """The caller must hold the app's lock, since it replaces whatever socket is there."""

    def __init__(self, address: str, scheduler: Scheduler, parent: QObject) -> None:
        super().__init__(parent)
        self._scheduler = scheduler
        self._connections: list[_Connection] = []
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)
        QLocalServer.removeServer(address)
        if not self._server.listen(address):
            raise OwlError(f"Owl cannot listen on {address}: {self._server.errorString()}")

    @Slot()
    def _accept(self) -> None:
        while socket := self._server.nextPendingConnection():
            self._connections = [each for each in self._connections if each.is_open]
            stalled = [each for each in self._connections if each.is_receiving]
            if len(stalled) >= _MOST_UNFINISHED_REQUESTS:
                stalled[0].hang_up()
            self._connections.append(_Connection(socket, self._scheduler, self))

    def close(self) -> None:
        self._server.close()
        for connection in self._connections:
            connection.finish()


class _Connection(QObject):
    def __init__(self, socket: QLocalSocket, scheduler: Scheduler, parent: QObject) -> None:
        super().__init__(parent)
        self.is_open = self.is_receiving = True
        self._socket = socket
        self._scheduler = scheduler
        self._request = bytearray()
        self._deadline = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._deadline.timeout.connect(self.hang_up)
        self._deadline.start()
        socket.setParent(self)
        socket.readyRead.connect(self._read)
        socket.disconnected.connect(self.hang_up)

    @Slot()
    def _read(self) -> None:
        chunk = bytes(self._socket.readAll().data())
        if not self.is_receiving:
            return
        line, newline, _ = chunk.partition(b"\n")
        self._request += line
        if len(self._request) > wire.MAX_REQUEST_BYTES:
            self._take_request()
            self._respond(OwlError("The request is too large."))
        elif newline:
            self._submit(self._take_request())

    def _take_request(self) -> bytes:
        request, self._request, self.is_receiving = bytes(self._request), bytearray(), False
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
            self._deadline.start()
            self._socket.write(wire.encode_response(answer))
            self._socket.flush()

    def finish(self) -> None:
        if self.is_open and self._socket.bytesToWrite():
            self._socket.waitForBytesWritten(_FLUSH_MS)
        self.hang_up()

    @Slot()
    def hang_up(self) -> None:
        if self.is_open:
            self.is_open = self.is_receiving = False
            self._request.clear()
            self._deadline.stop()
            self._socket.abort()
            self.deleteLater()
