"""X11: alarms on the server's IDLETIME counter. Through xcb, as Xlib exits when its server does."""

import ctypes
import math
import os
import select
import struct
import sys
from ctypes import POINTER, byref, c_char_p, c_int, c_uint, c_uint8, c_uint32, c_void_p
from functools import cache

from owl_desktop.system.bell import Bell
from owl_desktop.system.idle.source import NotThisDesktop
from owl_desktop.system.native import declared

assert sys.platform == "linux"

_ANSWER_MS = 5000
_REPLY_HEADER_BYTES = 32
_EVERY_ALARM_FIELD = 0b111111
_ABSOLUTE = 0
_RISES_TO, _FALLS_TO = 0, 1
_WAITING_CALLS = {
    "xcb_connect": (c_void_p, c_char_p, c_void_p),
    "xcb_sync_initialize": (c_uint, c_void_p, c_uint8, c_uint8),
}
_QUICK_CALLS = {
    "xcb_disconnect": (None, c_void_p),
    "xcb_connection_has_error": (c_int, c_void_p),
    "xcb_get_file_descriptor": (c_int, c_void_p),
    "xcb_generate_id": (c_uint32, c_void_p),
    "xcb_flush": (c_int, c_void_p),
    "xcb_poll_for_event": (c_void_p, c_void_p),
    "xcb_poll_for_reply": (c_int, c_void_p, c_uint, POINTER(c_void_p), c_void_p),
    "xcb_sync_list_system_counters": (c_uint, c_void_p),
    "xcb_sync_query_counter": (c_uint, c_void_p, c_uint32),
    "xcb_sync_create_alarm": (c_uint, c_void_p, c_uint32, c_uint32, c_char_p),
    "free": (None, c_void_p),
}


@cache
def _libraries() -> tuple[ctypes.CDLL, ctypes.CDLL]:
    """Quick calls keep the GIL: behind a busy thread, each release adds 5 ms to a freeze."""
    name = "libxcb-sync.so.1"  # it brings libxcb and libc with it
    try:
        waiting, quick = ctypes.CDLL(name), ctypes.PyDLL(name)
    except OSError as error:
        raise OSError("The library libxcb-sync is missing. Install libxcb-sync1.") from error
    return declared(waiting, **_WAITING_CALLS), declared(quick, **_QUICK_CALLS)


class X11Idle:
    name = "X11 (XSync)"

    def __init__(self, idle_after: float) -> None:
        self._display = os.environ.get("DISPLAY")
        # Xwayland sees only the input that goes to X11 windows, so it would report false idleness.
        wayland = os.environ.get("WAYLAND_DISPLAY") or os.getenv("XDG_SESSION_TYPE") == "wayland"
        if wayland or not self._display:
            raise NotThisDesktop
        waiting, self._xcb = _libraries()
        self._connection = waiting.xcb_connect(os.fsencode(self._display), None)
        try:
            self._check()
            self._fd = self._xcb.xcb_get_file_descriptor(self._connection)
            self._reply(waiting.xcb_sync_initialize(self._connection, 3, 1))
            self._counter = self._find_idle_counter()
            threshold_ms = math.ceil(idle_after * 1000)
            self._set_alarm(_RISES_TO, threshold_ms)
            self._set_alarm(_FALLS_TO, threshold_ms - 1)
        except OSError:
            self.close()
            raise

    def idle_for(self) -> float:
        reply = self._reply(self._xcb.xcb_sync_query_counter(self._connection, self._counter))
        high, low = struct.unpack_from("iI", reply, 8)
        return int(high << 32 | low) / 1000

    def wait(self, bell: Bell, timeout: float | None) -> None:
        if not self._drop_events():  # one may have come in with the last reply
            bell.wait(timeout, self._fd)
            self._drop_events()

    def close(self) -> None:
        self._xcb.xcb_disconnect(self._connection)

    def _find_idle_counter(self) -> int:
        reply = self._reply(self._xcb.xcb_sync_list_system_counters(self._connection))
        entry = struct.Struct("=I8xH")
        offset = _REPLY_HEADER_BYTES
        while offset < len(reply):
            counter, length = entry.unpack_from(reply, offset)
            offset += entry.size + length
            if reply[offset - length : offset] == b"IDLETIME":
                return int(counter)
            offset += -offset % 4
        raise OSError(f"The X server at {self._display} does not count idle time.")

    def _set_alarm(self, test: int, value_ms: int) -> None:
        value, step, send_events = divmod(value_ms, 2**32), (0, 0), 1
        fields = struct.pack("8I", self._counter, _ABSOLUTE, *value, test, *step, send_events)
        alarm = self._xcb.xcb_generate_id(self._connection)
        self._xcb.xcb_sync_create_alarm(self._connection, alarm, _EVERY_ALARM_FIELD, fields)

    def _reply(self, request: int) -> bytes:
        self._xcb.xcb_flush(self._connection)
        reply = c_void_p()
        poll = select.poll()
        poll.register(self._fd, select.POLLIN)
        while not self._xcb.xcb_poll_for_reply(self._connection, request, byref(reply), None):
            if not poll.poll(_ANSWER_MS):
                break
        if not reply:
            raise self._no_answer()
        (words,) = struct.unpack_from("I", ctypes.string_at(reply, 8), 4)
        data = ctypes.string_at(reply, _REPLY_HEADER_BYTES + 4 * words)
        self._xcb.free(reply)
        return data

    def _drop_events(self) -> bool:
        dropped = False
        while event := self._xcb.xcb_poll_for_event(self._connection):
            self._xcb.free(event)
            dropped = True
        self._check()
        return dropped

    def _check(self) -> None:
        if self._xcb.xcb_connection_has_error(self._connection):
            raise self._no_answer()

    def _no_answer(self) -> OSError:
        return OSError(f"The X server at {self._display} does not answer.")
