import socket
from contextlib import closing

import pytest

from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.linux.bus import DAEMON, GNOME_SESSION, LOGIND, Bus
from tests.support.desktop_services import FakeService
from tests.support.waiting import wait_until

REASON = "Owl has Jobs to work on"
POWER_MANAGER = "org.freedesktop.PowerManagement"


@pytest.mark.parametrize(
    ("names", "arguments"),
    [
        ([GNOME_SESSION.name], ("Owl", 0, REASON, 4)),
        ([POWER_MANAGER, "org.kde.Solid.PowerManagement"], ("Owl", REASON)),
    ],
)
def test_the_desktop_is_asked_once_for_as_long_as_it_is_wanted(bus, names, arguments):
    with (
        FakeService(bus, *names, Inhibit=("u", (1,))) as desktop,
        Bus.session() as observer,
        closing(KeepAwake()) as keep_awake,
    ):

        def held():
            return observer.call(DAEMON, "NameHasOwner", "s", desktop.last_caller)[0]

        keep_awake.set(True)
        keep_awake.set(True)
        wait_until(lambda: desktop.calls)
        assert held()
        keep_awake.set(False)
        wait_until(lambda: not held())
        assert desktop.calls == [("Inhibit", *arguments)]
        assert keep_awake.problem() is None


def test_without_a_desktop_loginds_lock_is_held_until_closing(bus):
    watched, lock = socket.socketpair()
    with watched, FakeService(bus, LOGIND.name, Inhibit=("h", (lock,))) as logind:
        with lock, closing(KeepAwake()) as keep_awake:
            keep_awake.set(True)
            wait_until(lambda: logind.calls)
            lock.close()
            watched.settimeout(0.3)
            with pytest.raises(TimeoutError):
                watched.recv(1)
        watched.settimeout(60)
        assert watched.recv(1) == b""
    assert logind.calls == [("Inhibit", "sleep", "Owl", REASON, "block")]


@pytest.mark.parametrize(
    ("version", "minutes", "may_sleep"),
    [("4.18.1", 14, False), ("4.18.1", 30, True), ("4.20.0", 0, False), ("4.20.0", 14, True)],
)
def test_xfce_is_not_asked_and_its_own_timer_is_named(bus, version, minutes, may_sleep):
    answers = {"Inhibit": ("u", (1,)), "GetInfo": ("sss", ("xfce4-power-manager", version, ""))}
    with (
        socket.socket() as lock,
        FakeService(bus, LOGIND.name, Inhibit=("h", (lock,))) as logind,
        FakeService(bus, POWER_MANAGER, "org.xfce.PowerManager", **answers) as xfce,
        FakeService(bus, "org.xfce.Xfconf", GetProperty=("v", (("u", minutes),))),
        closing(KeepAwake()) as keep_awake,
    ):
        problem = keep_awake.problem()
    assert f"after {minutes} idle minutes" in problem if may_sleep else problem is None
    assert (xfce.calls, len(logind.calls)) == ([("GetInfo",)], 1)


def test_with_nobody_to_ask_it_says_so(caplog):
    with closing(KeepAwake()) as keep_awake:
        keep_awake.set(True)
        wait_until(lambda: "Cannot keep the machine awake" in caplog.text)
        assert "Turn off automatic sleep" in keep_awake.problem()
