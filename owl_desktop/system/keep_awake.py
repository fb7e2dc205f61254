"""Keeps the machine from sleeping by itself. The screen still locks, and a lid still works."""

import logging
import sys
import threading

if sys.platform == "win32":
    from owl_desktop.system.windows.power import staying_awake
elif sys.platform == "darwin":
    from owl_desktop.system.macos.power import staying_awake
else:
    from owl_desktop.system.linux.inhibitors import staying_awake

_log = logging.getLogger(__name__)

_REASON = "Owl has Jobs to work on"
_ADVICE = "Turn off automatic sleep on mains power in the system's settings."
_RETRY_SECONDS = 60.0
_JOIN_SECONDS = 3.0


class KeepAwake:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._wanted = False
        self._closed = False
        self._thread: threading.Thread | None = None

    def set(self, wanted: bool) -> None:
        """Never blocks, and costs nothing when nothing changes."""
        with self._changed:
            if wanted == self._wanted or self._closed:
                return
            self._wanted = wanted
            self._changed.notify()
            if not self._thread:
                self._thread = threading.Thread(None, self._serve, "owl-keep-awake", daemon=True)
                self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._wanted, self._closed = False, True
            self._changed.notify()
        if self._thread:
            self._thread.join(_JOIN_SECONDS)

    def problem(self) -> str | None:
        """Tries a request and withdraws it, which waits for the system's answer."""
        try:
            with staying_awake(_REASON) as risk:
                return f"{risk} {_ADVICE}" if risk else None
        except OSError as error:
            return f"{error} {_ADVICE}"

    def _serve(self) -> None:
        warned = False
        while self._wait_until(wanted=True):
            try:
                with staying_awake(_REASON) as risk:
                    if risk and not warned:
                        _log.warning("%s %s", risk, _ADVICE)
                        warned = True
                    self._wait_until(wanted=False)
            except OSError as error:
                if not warned:
                    _log.warning("Cannot keep the machine awake: %s", error)
                warned = True
                self._wait_until(wanted=False, timeout=_RETRY_SECONDS)

    def _wait_until(self, *, wanted: bool, timeout: float | None = None) -> bool:
        """False once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._wanted == wanted or self._closed, timeout)
            return not self._closed
