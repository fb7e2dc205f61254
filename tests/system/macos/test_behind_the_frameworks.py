"""Owl's macOS logic, with stand-ins for the system's libraries."""

import os
import plistlib
from contextlib import closing
from ctypes import c_bool

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.system.bell import Bell
from owl_desktop.system.idle.macos import MacIdle
from owl_desktop.system.macos import frameworks, login_item, motion, power


class Mac:
    """The C functions, over a heap that shows whatever is leaked or released twice."""

    def __init__(self):
        self.heap = {}
        self.assertions = {}
        self.messages = []
        self.levels = {}
        self.time_remaining = -2.0
        self.idle_seconds = 0.0
        self.status = 0

    def _allocate(self, value):
        address = max(self.heap, default=0) + 1
        self.heap[address] = value
        return address

    def CFStringCreateWithCString(self, allocator, text, encoding):
        return self._allocate(text.decode())

    def CFRelease(self, address):
        del self.heap[address]

    def CFDictionaryGetValue(self, dictionary, key):
        kind = self.heap[key.value]
        return kind if kind in self.heap[dictionary.value] else None

    def CFNumberGetValue(self, number, kind, out):
        out[0] = self.levels[number]

    def IOPSGetTimeRemainingEstimate(self):
        return self.time_remaining

    def IOPMCopyAssertionsStatus(self, out):
        if not self.status:
            out[0] = self._allocate(self.levels)
        return self.status

    def IOPMAssertionCreateWithName(self, kind, level, name, out):
        if not self.status:
            out[0] = 7
            self.assertions[7] = (self.heap[kind.value], level, self.heap[name.value])
        return self.status

    def IOPMAssertionRelease(self, assertion):
        del self.assertions[assertion]

    def CGEventSourceSecondsSinceLastEventType(self, state, event):
        assert (state, event) == (1, 0xFFFFFFFF)
        return self.idle_seconds

    def notify_register_file_descriptor(self, name, fd, flags, token):
        assert name == b"com.apple.system.powersources.source"
        self.pipe = os.pipe()
        fd[0], token[0] = self.pipe[0], 3
        return 0

    def notify_cancel(self, token):
        assert token == 3
        for fd in self.pipe:
            os.close(fd)
        self.pipe = None

    def send(self, receiver, selector, *arguments, result=None):
        self.messages.append(selector)
        return True if result is c_bool else 1


class SilentBell:
    def wait(self, timeout):
        self.timeout = timeout


@pytest.fixture
def mac(monkeypatch):
    mac = Mac()
    for library in ("core_foundation", "core_graphics", "iokit", "libsystem"):
        monkeypatch.setattr(frameworks, library, lambda: mac)
    monkeypatch.setattr(frameworks, "objc_class", lambda framework, name: 1)
    monkeypatch.setattr(frameworks, "send", mac.send)
    yield mac
    assert mac.heap == {}


@pytest.mark.parametrize(("remaining", "on_power"), [(-2.0, True), (-1.0, False), (3600.0, False)])
def test_only_unlimited_time_is_mains_power(mac, remaining, on_power):
    mac.time_remaining = remaining
    assert power.on_power() is on_power


@pytest.mark.parametrize(
    ("levels", "held"),
    [
        ({"PreventUserIdleDisplaySleep": 1}, True),
        ({"PreventUserIdleDisplaySleep": 0, "NoDisplaySleepAssertion": 255}, True),
        ({"PreventUserIdleDisplaySleep": 0, "PreventUserIdleSystemSleep": 1}, False),
    ],
)
def test_only_an_assertion_on_the_display_holds_the_screen(mac, levels, held):
    mac.levels = levels
    assert power.screen_held() is held


def test_staying_awake_holds_the_system_and_not_the_display(mac):
    with power.staying_awake("Jobs"):
        assert list(mac.assertions.values()) == [("PreventUserIdleSystemSleep", 255, "Jobs")]
    assert mac.assertions == {}


def test_power_management_may_refuse(mac):
    mac.status = -536870212
    assert not power.screen_held()
    with pytest.raises(OSError, match="refused"), power.staying_awake("Jobs"):
        pass


def test_a_change_of_supply_ends_the_wait_once(mac):
    with closing(Bell()) as bell, closing(power.PowerEvents(refresh=print)) as events:
        os.write(mac.pipe[1], bytes(4))
        events.wait(bell)
        assert bell.wait(0, mac.pipe[0]) == []
    assert mac.pipe is None


@pytest.mark.parametrize(
    ("idle_seconds", "timeout", "waited"), [(20, None, 580), (20, 5, 5), (600, None, 0.05)]
)
def test_input_is_polled_often_only_while_the_user_is_away(mac, idle_seconds, timeout, waited):
    mac.idle_seconds, bell = idle_seconds, SilentBell()
    with closing(MacIdle(600)) as source:
        assert source.idle_for() == idle_seconds
        source.wait(bell, timeout)
    assert bell.timeout == waited


def test_app_nap_is_off_while_input_is_watched(mac):
    source = MacIdle(600)
    assert mac.messages[1:] == ["beginActivityWithOptions:reason:", "retain"]
    source.close()
    assert mac.messages[3:] == ["endActivity:", "release"]


def test_the_workspace_says_whether_motion_is_reduced(mac):
    assert motion.prefers_reduced_motion()
    assert mac.messages == ["sharedWorkspace", "accessibilityDisplayShouldReduceMotion"]


def test_a_launch_agent_starts_owl_at_login(fresh_home, tmp_path):
    argv = ["/Applications/Owl & co.app/Contents/MacOS/owl-app", "app", "--hidden"]
    login_item.add("owl", argv, tmp_path)
    assert login_item.exists("owl")
    (file,) = (fresh_home / "Library" / "LaunchAgents").iterdir()
    agent = plistlib.loads(file.read_bytes())
    assert (agent["Label"], agent["ProgramArguments"], agent["RunAtLoad"]) == (
        file.stem,
        argv,
        True,
    )
    assert agent["EnvironmentVariables"] == {"OWL_HOME": str(tmp_path)}
    login_item.remove("owl")
    assert not login_item.exists("owl")


def test_an_app_that_is_not_yet_installed_cannot_start_at_login():
    program = "/private/var/folders/x/T/AppTranslocation/1/d/Owl.app/Contents/MacOS/owl-app"
    with pytest.raises(OwlError, match="Move Owl to Applications"):
        login_item.add("owl", [program], None)
    assert not login_item.exists("owl")
