"""macOS: the time since the last event from the hardware, which needs no permission."""

from ctypes import c_uint64, c_void_p

from owl_desktop.system.idle.source import PolledSource
from owl_desktop.system.macos import frameworks

# The other state, the session's, also restarts when the Mac wakes by itself at night.
_HID_SYSTEM_STATE = 1
_ANY_INPUT_EVENT = 0xFFFFFFFF
_USER_INITIATED_ALLOWING_IDLE_SYSTEM_SLEEP = 0x00EFFFFF


class MacIdle(PolledSource):
    name = "macOS (Quartz event source)"

    def __init__(self, idle_after: float) -> None:
        super().__init__(idle_after)
        # App Nap would stretch a hidden app's polling, and so a freeze, to many seconds.
        process_info = frameworks.objc_class("Foundation", "NSProcessInfo")
        self._process = frameworks.send(process_info, "processInfo")
        options = c_uint64(_USER_INITIATED_ALLOWING_IDLE_SYSTEM_SLEEP)
        with frameworks.cf_string("Watching for the user's return") as reason:
            begun = frameworks.send(
                self._process, "beginActivityWithOptions:reason:", options, reason
            )
        self._activity = frameworks.send(begun, "retain")

    def close(self) -> None:
        frameworks.send(self._process, "endActivity:", c_void_p(self._activity), result=None)
        frameworks.send(self._activity, "release", result=None)

    def _ask(self) -> float:
        seconds_since = frameworks.core_graphics().CGEventSourceSecondsSinceLastEventType
        return float(seconds_since(_HID_SYSTEM_STATE, _ANY_INPUT_EVENT))
