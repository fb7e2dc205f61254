"""Requests not to sleep or blank the screen: making Owl's, and reading those of others."""

import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from owl_desktop.system.linux.bus import DAEMON, GNOME_SESSION, LOGIND, Bus, BusError, Service

_KDE_POLICY = Service(
    "org.kde.Solid.PowerManagement",
    "/org/kde/Solid/PowerManagement/PolicyAgent",
    "org.kde.Solid.PowerManagement.PolicyAgent",
)
_POWER_MANAGER = Service(
    "org.freedesktop.PowerManagement",
    "/org/freedesktop/PowerManagement/Inhibit",
    "org.freedesktop.PowerManagement.Inhibit",
)
_XFCE_POWER = Service("org.xfce.PowerManager", "/org/xfce/PowerManager", "org.xfce.Power.Manager")
_XFCE_SETTINGS = Service("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf")
_XFCE_SLEEP_TIMER = ("xfce4-power-manager", "/xfce4-power-manager/inactivity-on-ac")
_GNOME_SUSPEND, _GNOME_IDLE = 4, 8
_KDE_CHANGE_SCREEN_SETTINGS = 4


def screen_held() -> bool:
    questions = [
        (GNOME_SESSION, "IsInhibited", _GNOME_IDLE),
        (_KDE_POLICY, "HasInhibition", _KDE_CHANGE_SCREEN_SETTINGS),
    ]
    with suppress(BusError), Bus.session() as bus:
        for service, method, flag in questions:
            with suppress(BusError):
                return bool(bus.call(service, method, "u", flag)[0])
    return False


@contextmanager
def staying_awake(reason: str) -> Iterator[str | None]:
    """Asks the system not to sleep, and gives what may put it to sleep even so.

    Each request lasts as long as a descriptor of Owl's, so a crash releases it.
    """
    with ExitStack() as held:
        # A desktop may suspend by its own timer whatever its user has asked of logind.
        if _ask_desktop(reason, held):
            yield None
        elif _ask_logind(reason, held):
            yield _xfce_sleep_timer()
        else:
            raise OSError("Neither the desktop nor logind takes requests to stay awake.")


def _ask_desktop(reason: str, held: ExitStack) -> bool:
    """Asks only a desktop that goes on locking the screen. XFCE does not, for the same request."""
    with suppress(BusError):
        bus = held.enter_context(Bus.session())
        with suppress(BusError):
            bus.call(GNOME_SESSION, "Inhibit", "susu", "Owl", 0, reason, _GNOME_SUSPEND)
            return True
        if _owner(bus, _POWER_MANAGER.name) == _owner(bus, _KDE_POLICY.name):
            bus.call(_POWER_MANAGER, "Inhibit", "ss", "Owl", reason)
            return True
    return False


def _owner(bus: Bus, name: str) -> str:
    """The connection that has this name. Raises BusError if none has."""
    return str(bus.call(DAEMON, "GetNameOwner", "s", name)[0])


def _xfce_sleep_timer() -> str | None:
    """Before systemd 257, logind lets a user's own programs sleep the machine despite the lock."""
    with suppress(BusError), Bus.session() as bus:
        _, version, _ = bus.call(_XFCE_POWER, "GetInfo")
        ((_, minutes),) = bus.call(_XFCE_SETTINGS, "GetProperty", "ss", *_XFCE_SLEEP_TIMER)
        is_older = [int(part) for part in re.findall(r"\d+", version)] < [4, 19, 3]
        if minutes != (14 if is_older else 0):  # which stands for never
            return (
                f"XFCE's power manager may put the machine to sleep after {minutes} idle minutes."
            )
    return None


def _ask_logind(reason: str, held: ExitStack) -> bool:
    with suppress(BusError), Bus.system() as bus:
        (lock,) = bus.call(LOGIND, "Inhibit", "ssss", "sleep", "Owl", reason, "block")
        os.set_inheritable(held.enter_context(lock).fileno(), False)
        return True
    return False
