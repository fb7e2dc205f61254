"""With XFCE's real power manager and screensaver. `./dev test-wayland` installs and runs them."""

import socket
from contextlib import ExitStack, closing

import pytest

from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.linux.bus import DAEMON, LOGIND, Bus, Service
from tests.support import debian_13
from tests.support.desktop_services import FakeService
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow

SETTINGS = Service("org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf")
SCREENSAVER = Service("org.xfce.ScreenSaver", "/org/xfce/ScreenSaver", "org.xfce.ScreenSaver")
POWER_MANAGER = Service(
    "org.freedesktop.PowerManagement",
    "/org/freedesktop/PowerManagement/Inhibit",
    "org.freedesktop.PowerManagement.Inhibit",
)
PROGRAMS = {
    SETTINGS: ["sh", "-c", "exec /usr/lib/*/xfce4/xfconf/xfconfd"],
    SCREENSAVER: ["xfce4-screensaver"],
    POWER_MANAGER: ["xfce4-power-manager"],
}


@pytest.fixture
def xfce(bare_desktop, bus):
    """A connection to an XFCE whose screensaver starts after a minute, the least that it allows."""
    env = bare_desktop.env | {"DBUS_SYSTEM_BUS_ADDRESS": bus}
    with ExitStack() as started:
        xfce = started.enter_context(Bus.session())
        for service, argv in PROGRAMS.items():
            started.enter_context(debian_13.running(argv, env, bare_desktop.folder))
            wait_until(lambda name=service.name: xfce.call(DAEMON, "NameHasOwner", "s", name)[0])
            if service is SETTINGS:
                change(xfce, "xfce4-screensaver", "/saver/idle-activation/delay", ("i", 1))
        yield xfce


@pytest.fixture
def logind(xfce, bus):
    with socket.socket() as lock, FakeService(bus, LOGIND.name, Inhibit=("h", (lock,))) as logind:
        yield logind


def change(xfce, *setting):
    xfce.call(SETTINGS, "SetProperty", "ssv", *setting)


def screensaver_is_held_back(xfce):
    return bool(xfce.call(SCREENSAVER, "GetInhibitors")[0])


def test_a_request_to_the_power_manager_would_hold_the_screensaver_back(xfce):
    xfce.call(POWER_MANAGER, "Inhibit", "ss", "Another program", "Working")
    wait_until(lambda: screensaver_is_held_back(xfce))


def test_the_screensaver_starts_while_owl_keeps_the_machine_awake(xfce, logind):
    with closing(KeepAwake()) as keep_awake:
        keep_awake.set(True)
        wait_until(lambda: any(call[:3] == ("Inhibit", "sleep", "Owl") for call in logind.calls))
        assert xfce.call(POWER_MANAGER, "HasInhibit") == (False,)
        wait_until(lambda: xfce.call(SCREENSAVER, "GetActive")[0], timeout=150)


def test_the_power_managers_own_sleep_timer_is_named(xfce, logind):
    timer = ("xfce4-power-manager", "/xfce4-power-manager/inactivity-on-ac")
    with closing(KeepAwake()) as keep_awake:
        assert keep_awake.problem() is None
        change(xfce, *timer, ("u", 30))
        assert "after 30 idle minutes" in keep_awake.problem()
        change(xfce, *timer, ("u", 0))
        assert keep_awake.problem() is None
