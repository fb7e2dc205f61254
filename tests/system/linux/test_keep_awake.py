import socket
from contextlib import closing

import pytest

from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.linux.bus import DAEMON, GNOME_SESSION, LOGIND, Bus
from tests.support.desktop_services import FakeService
from tests.support.waiting import wait_until

REASON = "Owl has Jobs to work on"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (GNOME_SESSION.name, ("Owl", 0, REASON, 4)),
        ("org.freedesktop.PowerManagement", ("Owl", REASON)),
    ],
)
def test_the_desktop_is_asked_once_for_as_long_as_it_is_wanted(bus, name, arguments):
    with (
        FakeService(bus, name, Inhibit=("u", (1,))) as desktop,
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


def test_with_nobody_to_ask_it_says_so(caplog):
    with closing(KeepAwake()) as keep_awake:
        keep_awake.set(True)
        wait_until(lambda: "Cannot keep the machine awake" in caplog.text)
        assert "Turn off automatic sleep" in keep_awake.problem()
