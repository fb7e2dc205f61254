import socket
import threading
import time

import psutil
import pytest

from owl_desktop.core.machine import Presence
from owl_desktop.system.clock import SystemClock
from owl_desktop.system.linux import power
from owl_desktop.system.linux.bus import GNOME_SESSION, LOGIND
from owl_desktop.system.machine import idle_source_name, read_machine
from tests.support.desktop import Desktop
from tests.support.desktop_services import FakeService
from tests.support.waiting import wait_until
from tests.support.watching import Watching

HERE, AWAY, UNKNOWN = Presence.HERE, Presence.AWAY, Presence.UNKNOWN
BATTERY = {"type": "Battery", "status": "Discharging"}


class SleepyClock(SystemClock):
    slept = 0

    def elapsed(self):
        return super().elapsed() + self.slept


@pytest.fixture(autouse=True)
def supplies(monkeypatch, tmp_path):
    def describe(**supplies):
        for supply, facts in supplies.items():
            (power.SUPPLIES / supply).mkdir(parents=True, exist_ok=True)
            for name, value in facts.items():
                (power.SUPPLIES / supply / name).write_text(f"{value}\n")

    monkeypatch.setattr(power, "SUPPLIES", tmp_path / "power_supply")
    return describe


def owl_threads():
    return [each for each in threading.enumerate() if each.name in ("owl-input", "owl-power")]


def test_leaving_and_returning_are_noticed_again_and_again(bare_desktop):
    assert idle_source_name() == "X11 (XSync)"
    with Watching(0.4) as watching:
        watching.next(presence=AWAY)
        for give_input in (bare_desktop.press, lambda: bare_desktop.move(5, 5), bare_desktop.press):
            before = time.time()
            give_input()
            watching.next(presence=HERE)
            assert before - 0.1 < watching.next(presence=AWAY).last_input_at < time.time() - 0.3
    assert owl_threads() == []


def test_nothing_wakes_at_rest(bare_desktop):
    def switches():
        return [psutil.Process(each.native_id).num_ctx_switches() for each in owl_threads()]

    def undisturbed():
        before = switches()
        bare_desktop.run("sleep", 1.2)
        return switches() == before

    with Watching(0.1) as watching:
        watching.next(presence=AWAY)
        assert len(switches()) == 2
        wait_until(undisturbed, timeout=10)


def test_a_new_idle_after_takes_effect_at_once(bare_desktop):
    with Watching(10**9) as watching:
        watching.next(presence=HERE)
        watching.watcher.set_idle_after(0.1)
        watching.next(presence=AWAY)
        watching.watcher.set_idle_after(3600)
        watching.next(presence=HERE)
    assert len(watching.reports) == 3


def test_one_look_needs_no_watcher(bare_desktop):
    assert read_machine(3600).presence is HERE
    wait_until(lambda: read_machine(0.1).presence is AWAY)


def test_with_no_desktop_presence_is_unknown():
    with Watching(0.1) as watching:
        machine = watching.next()
    assert machine.presence is UNKNOWN
    assert "no desktop" in machine.idle_problem
    assert read_machine(0.1) == machine
    assert idle_source_name() is None


def test_xwayland_is_never_trusted(bare_desktop, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "gone")
    assert "Wayland compositor" in read_machine(0.001).idle_problem


def test_gnomes_monitor_serves_where_wayland_does_not_until_it_goes(bus, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "gone")
    name = "org.gnome.Mutter.IdleMonitor"
    answers = {"GetIdletime": ("t", (700_000,)), "AddUserActiveWatch": ("u", (1,))}
    with Watching(600) as watching:
        with FakeService(bus, name, **answers) as monitor:
            watching.next(presence=AWAY)
            wait_until(lambda: ("AddUserActiveWatch",) in monitor.calls)
            monitor.answers["GetIdletime"] = ("t", (0,))
            monitor.emit("/org/gnome/Mutter/IdleMonitor/Core", name, "WatchFired", "u", 1)
            watching.next(presence=HERE)
        watching.next(presence=UNKNOWN)


def test_a_dead_x_server_means_unknown_until_there_is_another(bare_desktop, monkeypatch):
    with Watching(0.1) as watching:
        watching.next(presence=AWAY)
        with Desktop(tray=False, notifications=False, keyring=False) as another:
            bare_desktop.kill("display")
            assert "does not answer" in watching.next(presence=UNKNOWN).idle_problem
            another.adopt(monkeypatch)
            assert watching.next(presence=AWAY).idle_problem == ""


def test_a_listener_that_fails_still_hears_of_the_return(bare_desktop):
    with Watching(0.3, on_change=lambda machine: 1 / 0) as watching:
        watching.next(presence=AWAY)
        bare_desktop.press()
        watching.next(presence=HERE)


def test_idleness_counts_from_zero_after_a_wake(bus):
    clock = SleepyClock()
    with FakeService(bus, LOGIND.name) as logind, Watching(0.3, clock=clock) as watching:
        watching.next(presence=AWAY)
        clock.slept, woke_at = 8 * 3600, time.time()

        def announced():
            logind.emit(LOGIND.path, LOGIND.interface, "PrepareForSleep", "b", False)
            return watching.reports[-1].presence is HERE or len(watching.reports) > 2

        wait_until(announced)
        watching.next(presence=HERE)
        assert watching.next(presence=AWAY).last_input_at >= woke_at - 0.1


@pytest.mark.parametrize(
    ("name", "method", "flag"),
    [(GNOME_SESSION.name, "IsInhibited", 8), ("org.kde.Solid.PowerManagement", "HasInhibition", 4)],
)
def test_a_refresh_finds_a_call_that_holds_the_screen(bus, name, method, flag):
    with FakeService(bus, name, **{method: ("b", (False,))}) as session, Watching(0.5) as watching:
        watching.next(presence=AWAY, screen_held=False)
        session.answers[method] = ("b", (True,))
        watching.watcher.refresh()
        watching.next(screen_held=True)
        assert set(session.calls) == {(method, flag)}


def test_a_call_that_began_since_the_last_refresh_is_read_on_leaving(bus, bare_desktop):
    with (
        FakeService(bus, GNOME_SESSION.name, IsInhibited=("b", (False,))) as session,
        Watching(0.5) as watching,
    ):
        watching.next(presence=AWAY)
        session.answers["IsInhibited"] = ("b", (True,))
        bare_desktop.press()
        watching.next(presence=HERE)
        assert watching.next(presence=AWAY).screen_held


def test_pulling_the_plug_is_noticed_without_a_refresh(monkeypatch, supplies):
    supplies(BAT0=BATTERY, AC={"type": "Mains", "online": 1})
    kernel, listener = socket.socketpair(type=socket.SOCK_DGRAM)
    monkeypatch.setattr(power, "open_uevents", lambda: listener)
    with kernel, Watching(60) as watching:
        watching.next(on_power=True)
        supplies(AC={"online": 0})
        kernel.send(b"change@/devices/AC\0ACTION=change\0SUBSYSTEM=power_supply\0")
        watching.next(on_power=False)


def test_the_kernel_lets_owl_hear_its_events():
    with power.open_uevents() as uevents:
        assert uevents.getsockname()[1] == 1


@pytest.mark.parametrize(
    ("machine", "on_power"),
    [
        ({}, True),
        ({"hidpp_battery_0": {**BATTERY, "scope": "Device"}}, True),
        ({"BAT0": {**BATTERY, "present": 0}, "AC": {"type": "Mains", "online": 0}}, True),
        (
            {"BAT0": {**BATTERY, "status": "Not charging"}, "ADP1": {"type": "Mains", "online": 1}},
            True,
        ),
        (
            {
                "BAT0": BATTERY,
                "AC": {"type": "Mains", "online": 0},
                "C": {"type": "USB", "online": 2},
            },
            True,
        ),
        ({"BAT0": {**BATTERY, "status": "Full"}}, True),
        ({"BAT0": {**BATTERY, "status": "Full"}, "AC": {"type": "Mains", "online": 0}}, False),
        ({"BAT0": BATTERY, "C": {"type": "USB", "online": 0}}, False),
        ({"ups": {**BATTERY, "type": "UPS"}}, False),
    ],
)
def test_mains_power_is_read_from_the_supplies(supplies, machine, on_power):
    supplies(**machine)
    assert power.on_power() is on_power
