"""Requests not to sleep or blank the screen: making Owl's, and reading those of others."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from owl_desktop.system.linux.bus import GNOME_SESSION, LOGIND, Bus, BusError, Service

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
def staying_awake(reason: str) -> Iterator[None]:
    """Each request lasts as long as a descriptor of Owl's, so a crash releases it."""
    with ExitStack() as held:
        # A desktop may suspend by its own timer whatever its user has asked of logind.
        if not (_ask_desktop(reason, held) or _ask_logind(reason, held)):
            raise OSError("Neither the desktop nor logind takes requests to stay awake.")
        yield


def _ask_desktop(reason: str, held: ExitStack) -> bool:
    with suppress(BusError):
        bus = held.enter_context(Bus.session())
        try:
            bus.call(GNOME_SESSION, "Inhibit", "susu", "Owl", 0, reason, _GNOME_SUSPEND)
        except BusError:
            bus.call(_POWER_MANAGER, "Inhibit", "ss", "Owl", reason)
        return True
    return False


def _ask_logind(reason: str, held: ExitStack) -> bool:
    with suppress(BusError), Bus.system() as bus:
        (lock,) = bus.call(LOGIND, "Inhibit", "ssss", "sleep", "Owl", reason, "block")
        os.set_inheritable(held.enter_context(lock).fileno(), False)
        return True
    return False
