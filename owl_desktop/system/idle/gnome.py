"""GNOME, whose compositor offers no idle protocol but has a monitor on the session bus."""

from owl_desktop.system.bell import Bell
from owl_desktop.system.idle.source import NotThisDesktop, sooner
from owl_desktop.system.linux.bus import Bus, BusError, Service

_MONITOR = Service(
    "org.gnome.Mutter.IdleMonitor",
    "/org/gnome/Mutter/IdleMonitor/Core",
    "org.gnome.Mutter.IdleMonitor",
)


class GnomeIdle:
    name = "GNOME (IdleMonitor)"

    def __init__(self, idle_after: float) -> None:
        self._idle_after = idle_after
        self._last = 0.0
        self._watching_for_input = False
        try:
            self._bus = Bus.session()
        except BusError as error:
            raise NotThisDesktop from error
        try:
            self._bus.subscribe(_MONITOR, "WatchFired")
            self._bus.subscribe_to_owner(_MONITOR)
            self.idle_for()
        except OSError as error:
            self.close()
            raise NotThisDesktop from error

    def idle_for(self) -> float:
        (idle_ms,) = self._bus.call(_MONITOR, "GetIdletime")
        self._last = int(idle_ms) / 1000
        return self._last

    def wait(self, bell: Bell, timeout: float | None) -> None:
        if self._last < self._idle_after:
            # Not an idle watch, which GNOME holds back during a video.
            timeout = sooner(timeout, self._idle_after - self._last)
        elif not self._watching_for_input:
            self._bus.call(_MONITOR, "AddUserActiveWatch")
            self._watching_for_input = True
            return  # input may have come just before the watch
        if not self._take_signals():
            bell.wait(timeout, self._bus.fileno())
            self._take_signals()

    def close(self) -> None:
        self._bus.close()

    def _take_signals(self) -> bool:
        """A watch is spent once it has fired, and lost when GNOME restarts."""
        if taken := bool(self._bus.signals()):
            self._watching_for_input = False
        return taken
