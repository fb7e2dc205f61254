"""Wayland: ext-idle-notify-v1, or KDE's older protocol. A few messages need no library.

Neither can be asked: idleness counts from the moment of subscribing. Both hold idleness back while
a window asks to keep the screen on, so a call or a video counts as use.

If such a window appears once the user has left, KWin and sway 1.7 report nothing more, not even
input. Version 2 of ext-idle-notify-v1 has a subscription to input alone, which still reports the
return. Without that, Owl looks every second for such a window while the user is away.
"""

import math
import os
import sys
import time
from pathlib import Path

from owl_desktop.system.bell import Bell
from owl_desktop.system.idle.source import NotThisDesktop, sooner

assert sys.platform == "linux"

# After the assertion, since mypy finds nothing in that module on other systems.
from owl_desktop.system.linux.compositor import (  # noqa: E402
    GLOBAL_REMOVE,
    REGISTRY,
    Compositor,
    words,
)

_STANDARD, _KDE, _SEAT = "ext_idle_notifier_v1", "org_kde_kwin_idle", "wl_seat"
# Requests, by their numbers within each interface.
_GET_IDLE_NOTIFICATION, _GET_INPUT_IDLE_NOTIFICATION, _GET_IDLE_TIMEOUT, _DESTROY = 1, 2, 0, 0
_IDLED = 0  # the other event is the return
_INPUT_VERSION = 2
_LONGEST_MS = 2**31 - 1
_PROBE_MS = 100  # KDE's older protocol raises this to 500
_LOOK_SECONDS = 1.0


class WaylandIdle:
    def __init__(self, idle_after: float) -> None:
        if not (display := os.environ.get("WAYLAND_DISPLAY")):
            raise NotThisDesktop
        self._idle_after = idle_after
        self._after_ms = min(math.ceil(idle_after * 1000), _LONGEST_MS)
        self._idled_at: float | None = None
        self._input: int | None = None  # the subscription to input alone
        self._probe: int | None = None  # a short subscription that has not yet become idle
        self._round_trip: int | None = None
        self._look_at: float | None = None
        self._compositor = Compositor(Path(os.environ.get("XDG_RUNTIME_DIR", "/"), display))
        try:
            self._begin()
        except OSError:
            self.close()
            raise

    def idle_for(self) -> float:
        if self._idled_at is None:
            return 0
        return self._idle_after + (time.monotonic() - self._idled_at)

    def wait(self, bell: Bell, timeout: float | None) -> None:
        if self._look_at is not None:
            timeout = sooner(timeout, max(self._look_at - time.monotonic(), 0))
        socket = self._compositor.fileno()
        if socket in bell.wait(timeout, socket):
            for sender, event, body in self._compositor.receive():
                self._handle(sender, event, body)
        if self._look_at is not None and time.monotonic() >= self._look_at:
            # The probe is judged after an answer, so that a stalled compositor is no return.
            self._look_at, self._round_trip = None, self._compositor.sync()

    def close(self) -> None:
        self._compositor.close()

    def _begin(self) -> None:
        offered = self._compositor.connect()
        self._interface = _STANDARD if _STANDARD in offered else _KDE
        if self._interface not in offered or _SEAT not in offered:
            raise OSError(
                "The Wayland compositor offers neither ext-idle-notify nor GNOME's monitor."
            )
        self.name = f"Wayland ({self._interface})"
        notifier = offered[self._interface]
        tells_input = self._interface == _STANDARD and notifier.version >= _INPUT_VERSION
        self._seat_number = offered[_SEAT].number
        self._seat = self._compositor.bind(offered[_SEAT], 1)
        self._notifier = self._compositor.bind(notifier, _INPUT_VERSION if tells_input else 1)
        if tells_input:  # made first, so that it is idle whenever the other is
            self._input = self._subscribe(self._after_ms, _GET_INPUT_IDLE_NOTIFICATION)
        self._subscription = self._subscribe(self._after_ms)

    def _subscribe(self, after_ms: int, request: int = _GET_IDLE_NOTIFICATION) -> int:
        new = self._compositor.new_id()
        if self._interface == _STANDARD:
            self._compositor.send(self._notifier, request, words(new, after_ms, self._seat))
        else:
            self._compositor.send(
                self._notifier, _GET_IDLE_TIMEOUT, words(new, self._seat, after_ms)
            )
        return new

    def _handle(self, sender: int, event: int, body: bytes) -> None:
        if sender == self._subscription:
            self._set_idle(event == _IDLED)
        elif sender == self._input and event != _IDLED and self._idled_at is not None:
            self._count_again()
        elif sender == self._probe:
            self._drop_probe()
        elif sender == self._round_trip:
            self._round_trip = None
            self._look()
        elif (sender, event, body) == (REGISTRY, GLOBAL_REMOVE, words(self._seat_number)):
            raise OSError("The Wayland compositor has removed its keyboard and mouse.")

    def _set_idle(self, is_idle: bool) -> None:
        self._idled_at = time.monotonic() if is_idle else None
        self._look_at = self._idled_at if self._input is None else None
        self._round_trip = None
        self._drop_probe()

    def _look(self) -> None:
        if self._probe is not None:  # only a window that keeps the screen on holds it back
            self._count_again()
        else:
            self._probe = self._subscribe(_PROBE_MS)
            self._look_at = time.monotonic() + _LOOK_SECONDS

    def _drop_probe(self) -> None:
        if self._probe is not None:
            self._compositor.send(self._probe, _DESTROY)
            self._probe = None

    def _count_again(self) -> None:
        """Reports a return and subscribes again, since the old subscription is stuck at idle."""
        self._set_idle(False)
        self._compositor.send(self._subscription, _DESTROY)
        self._subscription = self._subscribe(self._after_ms)
