"""Mains power, from sysfs. psutil misreads a charge limit, and a wireless mouse's battery."""

import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from owl_desktop.system.bell import Bell
from owl_desktop.system.linux.bus import LOGIND, Bus, BusError

assert sys.platform == "linux"

SUPPLIES = Path("/sys/class/power_supply")
_NETLINK_KOBJECT_UEVENT = 15
_FROM_KERNEL = 1


def on_power() -> bool:
    supplies = [each for each in SUPPLIES.glob("*") if _read(each / "scope") != "Device"]
    kinds = {each: _read(each / "type") for each in supplies}
    stores = [each for each in supplies if kinds[each] in ("Battery", "UPS")]
    batteries = [each for each in stores if _read(each / "present") != "0"]
    adapters = [each for each in supplies if each not in stores]
    if not batteries or any(_read(each / "online") not in ("", "0") for each in adapters):
        return True
    # An adapter reports the plug at once, and a battery only some seconds later.
    if "Mains" in kinds.values():
        return False
    return not any(_read(each / "status") == "Discharging" for each in batteries)


def _read(file: Path) -> str:
    try:
        return file.read_text(errors="replace").strip()
    except OSError:
        return ""


def open_uevents() -> socket.socket:
    uevents = socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_KOBJECT_UEVENT)
    try:
        uevents.bind((0, _FROM_KERNEL))
    except OSError:
        uevents.close()
        raise
    return uevents


class PowerEvents:
    """The kernel's word on supplies, and logind's on sleep. It does without whichever is absent."""

    def __init__(self, refresh: Callable[[], None]) -> None:
        self._refresh = refresh
        self._uevents: socket.socket | None = None
        self._bus: Bus | None = None
        with suppress(OSError):
            self._uevents = open_uevents()
        try:
            self._bus = Bus.system()
            self._bus.subscribe(LOGIND, "PrepareForSleep")
        except BusError:
            self._leave_bus()

    def wait(self, bell: Bell) -> None:
        """Until the bell rings, or the power may have changed."""
        while not self._woke():
            uevents = [self._uevents.fileno()] if self._uevents else []
            bus = [self._bus.fileno()] if self._bus else []
            ready = set(bell.wait(None, *uevents, *bus))
            if ready - {*uevents, *bus} or (ready & {*uevents} and self._supply_changed()):
                return
        self._refresh()

    def close(self) -> None:
        self._leave_bus()
        if self._uevents:
            self._uevents.close()

    def _supply_changed(self) -> bool:
        assert self._uevents
        try:
            return b"SUBSYSTEM=power_supply" in self._uevents.recv(8192)
        except OSError:  # events were dropped
            return True

    def _woke(self) -> bool:
        try:
            return bool(self._bus and ("PrepareForSleep", (False,)) in self._bus.signals())
        except BusError:
            self._leave_bus()
            return False

    def _leave_bus(self) -> None:
        if self._bus:
            self._bus.close()
            self._bus = None
