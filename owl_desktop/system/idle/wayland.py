"""Wayland: ext-idle-notify-v1, or KDE's older protocol. A few messages need no library.

Neither can be asked: idleness counts from the moment of subscribing. Both hold idleness back while
a window asks to keep the screen on, so a call or a video counts as use.
"""

import math
import os
import socket
import struct
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from owl_desktop.system.bell import Bell
from owl_desktop.system.idle.source import NotThisDesktop

assert sys.platform == "linux"

_STANDARD, _KDE, _SEAT = "ext_idle_notifier_v1", "org_kde_kwin_idle", "wl_seat"
# Object ids, which must be used in this order.
_DISPLAY, _REGISTRY, _ROUND_TRIP, _OUR_SEAT, _NOTIFIER, _SUBSCRIPTION = range(1, 7)
# Requests, by their numbers within each interface.
_SYNC, _GET_REGISTRY, _BIND, _GET_IDLE_NOTIFICATION, _GET_IDLE_TIMEOUT = 0, 1, 0, 1, 0
# Events.
_ERROR, _GLOBAL, _GLOBAL_REMOVE, _IDLED = 0, 0, 1, 0
_HEADER = struct.Struct("II")
_ANSWER_SECONDS = 5.0
_LONGEST_MS = 2**31 - 1


class WaylandIdle:
    def __init__(self, idle_after: float) -> None:
        if not (display := os.environ.get("WAYLAND_DISPLAY")):
            raise NotThisDesktop
        self._path = Path(os.environ.get("XDG_RUNTIME_DIR", "/"), display)
        self._idle_after = idle_after
        self._idled_at: float | None = None
        self._unread = b""
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            offered = self._connect()
            self._subscribe(offered)
        except OSError:
            self.close()
            raise

    def idle_for(self) -> float:
        if self._idled_at is None:
            return 0
        return self._idle_after + (time.monotonic() - self._idled_at)

    def wait(self, bell: Bell, timeout: float | None) -> None:
        if self._socket.fileno() not in bell.wait(timeout, self._socket.fileno()):
            return
        for sender, event, body in self._receive():
            if sender == _SUBSCRIPTION:
                self._idled_at = time.monotonic() if event == _IDLED else None
            elif (sender, event, body) == (_REGISTRY, _GLOBAL_REMOVE, _words(self._seat)):
                raise OSError("The Wayland compositor has removed its keyboard and mouse.")

    def close(self) -> None:
        self._socket.close()

    def _connect(self) -> dict[str, int]:
        """What the compositor offers: the number of the first object of each interface."""
        self._socket.settimeout(_ANSWER_SECONDS)
        try:
            self._socket.connect(str(self._path))
        except OSError as error:
            raise self._no_answer() from error
        self._send(_DISPLAY, _GET_REGISTRY, _words(_REGISTRY))
        self._send(_DISPLAY, _SYNC, _words(_ROUND_TRIP))
        offered: dict[str, int] = {}
        while True:
            for sender, event, body in self._receive():
                if sender == _ROUND_TRIP:
                    return offered
                if (sender, event) == (_REGISTRY, _GLOBAL):
                    number, length = struct.unpack_from("II", body)
                    offered.setdefault(body[8 : 7 + length].decode(errors="replace"), number)

    def _subscribe(self, offered: dict[str, int]) -> None:
        interface = _STANDARD if _STANDARD in offered else _KDE
        if interface not in offered or _SEAT not in offered:
            raise OSError(
                "The Wayland compositor offers neither ext-idle-notify nor GNOME's monitor."
            )
        self.name = f"Wayland ({interface})"
        self._seat = offered[_SEAT]
        self._bind(self._seat, _SEAT, _OUR_SEAT)
        self._bind(offered[interface], interface, _NOTIFIER)
        after_ms = min(math.ceil(self._idle_after * 1000), _LONGEST_MS)
        if interface == _STANDARD:
            self._send(
                _NOTIFIER, _GET_IDLE_NOTIFICATION, _words(_SUBSCRIPTION, after_ms, _OUR_SEAT)
            )
        else:
            self._send(_NOTIFIER, _GET_IDLE_TIMEOUT, _words(_SUBSCRIPTION, _OUR_SEAT, after_ms))

    def _bind(self, number: int, interface: str, new_id: int) -> None:
        text, version = interface.encode() + b"\0", 1
        padded = text + bytes(-len(text) % 4)
        self._send(_REGISTRY, _BIND, _words(number, len(text)) + padded + _words(version, new_id))

    def _send(self, target: int, request: int, body: bytes) -> None:
        try:
            size = _HEADER.size + len(body)
            self._socket.sendall(_HEADER.pack(target, size << 16 | request) + body)
        except OSError as error:
            raise self._no_answer() from error

    def _receive(self) -> Iterator[tuple[int, int, bytes]]:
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
            yield sender, event, body

    def _no_answer(self) -> OSError:
        return OSError(f"The Wayland compositor at {self._path} does not answer.")


def _words(*numbers: int) -> bytes:
    return struct.pack(f"{len(numbers)}I", *numbers)
