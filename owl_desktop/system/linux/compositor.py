"""As much of Wayland's wire protocol as Owl needs. Any failure is an OSError for the user."""

import itertools
import socket
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

assert sys.platform == "linux"

_DISPLAY, REGISTRY = 1, 2
# Requests and events, by their numbers within each interface.
_SYNC, _GET_REGISTRY, _BIND = 0, 1, 0
_ERROR, _DELETE_ID, _GLOBAL, GLOBAL_REMOVE = 0, 1, 0, 1
_HEADER = struct.Struct("II")
_ANSWER_SECONDS = 5.0


class Offer(NamedTuple):
    number: int
    interface: str
    version: int


class Compositor:
    """A connection for one thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._unread = b""
        self._unused_ids = itertools.count(REGISTRY + 1)
        self._freed_ids: list[int] = []
        self._socket = socket.socket(socket.AF_UNIX)

    def connect(self) -> dict[str, Offer]:
        """Returns the first object that the compositor offers of each interface."""
        self._socket.settimeout(_ANSWER_SECONDS)
        try:
            self._socket.connect(str(self._path))
        except OSError as error:
            raise self._no_answer() from error
        self.send(_DISPLAY, _GET_REGISTRY, words(REGISTRY))
        round_trip = self.sync()
        offered: dict[str, Offer] = {}
        while True:
            for sender, event, body in self.receive():
                if sender == round_trip:
                    return offered
                if (sender, event) == (REGISTRY, _GLOBAL):
                    number, length = struct.unpack_from("II", body)
                    interface = body[8 : 7 + length].decode(errors="replace")
                    (version,) = struct.unpack("I", body[-4:])
                    offered.setdefault(interface, Offer(number, interface, version))

    def new_id(self) -> int:
        """Uses ids again, since the compositor's table of them never shrinks."""
        return self._freed_ids.pop() if self._freed_ids else next(self._unused_ids)

    def sync(self) -> int:
        """Returns an object that answers once the compositor has handled all earlier requests."""
        new = self.new_id()
        self.send(_DISPLAY, _SYNC, words(new))
        return new

    def bind(self, offer: Offer, version: int) -> int:
        new, text = self.new_id(), offer.interface.encode() + b"\0"
        padded = text + bytes(-len(text) % 4)
        self.send(REGISTRY, _BIND, words(offer.number, len(text)) + padded + words(version, new))
        return new

    def send(self, target: int, request: int, body: bytes = b"") -> None:
        try:
            size = _HEADER.size + len(body)
            self._socket.sendall(_HEADER.pack(target, size << 16 | request) + body)
        except OSError as error:
            raise self._no_answer() from error

    def receive(self) -> Iterator[tuple[int, int, bytes]]:
        """Waits for events, and gives the sender, number and body of each."""
        try:
            more = self._socket.recv(65536)
        except OSError as error:
            raise self._no_answer() from error
        if not more:
            raise self._no_answer()
        self._unread += more
        while len(self._unread) >= _HEADER.size:
            sender, word = _HEADER.unpack_from(self._unread)
            size, event = divmod(word, 1 << 16)
            if size < _HEADER.size or (sender, event) == (_DISPLAY, _ERROR):
                raise OSError("The Wayland compositor refused to report idleness.")
            if len(self._unread) < size:
                return
            body, self._unread = self._unread[_HEADER.size : size], self._unread[size:]
            if (sender, event) == (_DISPLAY, _DELETE_ID):
                self._freed_ids += struct.unpack("I", body)
            else:
                yield sender, event, body

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def _no_answer(self) -> OSError:
        return OSError(f"The Wayland compositor at {self._path} does not answer.")


def words(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}I", *numbers)
