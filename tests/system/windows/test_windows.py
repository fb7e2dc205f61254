"""The Windows calls, for real. These also run under Wine."""

import ctypes
import sys
import uuid
import winreg
from contextlib import closing

import psutil
import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.machine import Presence
from owl_desktop.system import autostart
from owl_desktop.system.channel import address
from owl_desktop.system.environment import allowed, find_program
from owl_desktop.system.idle.windows import seconds_between
from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.machine import idle_source_name, read_machine
from owl_desktop.system.motion import prefers_reduced_motion
from owl_desktop.system.notifications import open_notifier
from owl_desktop.system.paths import Paths
from owl_desktop.system.processes import Warden
from owl_desktop.system.secrets import Secrets
from owl_desktop.system.windows import login_item, user_path
from tests.support.waiting import wait_until
from tests.support.watching import Watching


def move_mouse():
    for step in (5, -5):
        ctypes.windll.user32.mouse_event(1, step, step, 0, 0)


@pytest.fixture
def registry(monkeypatch):
    """Keys of the test's own, so that it changes neither the PATH nor what starts at login."""
    names = [(login_item, "RUN_KEY"), (login_item, "APPROVED_KEY"), (user_path, "ENVIRONMENT_KEY")]
    keys = {name: rf"Software\owl-test-{uuid.uuid4()}" for name in names}
    for name, path in keys.items():
        winreg.CreateKey(winreg.HKEY_CURRENT_USER, path).Close()
        monkeypatch.setattr(*name, path)
    yield
    for path in keys.values():
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, path)


def test_leaving_and_returning_are_noticed():
    assert idle_source_name().startswith("Windows")
    with Watching(1) as watching:
        for _ in range(2):
            watching.next(presence=Presence.AWAY)
            move_mouse()
            watching.next(presence=Presence.HERE)


@pytest.mark.parametrize(
    ("input_tick", "now_tick", "idle_seconds"),
    [(1000, 3000, 2), (2**32 - 1000, 2**32 + 1000, 2), (1000, 2**33 + 3000, 2), (3016, 3000, 0)],
)
def test_the_tick_of_the_last_input_may_wrap_or_run_ahead(input_tick, now_tick, idle_seconds):
    assert seconds_between(input_tick, now_tick) == idle_seconds


def test_power_agrees_with_psutil():
    battery = psutil.sensors_battery()
    assert read_machine(60).on_power is (battery is None or battery.power_plugged)


def test_staying_awake_is_granted_and_does_not_hold_the_screen():
    before = read_machine(60).screen_held
    with closing(KeepAwake()) as keep_awake:
        keep_awake.set(True)
        assert keep_awake.problem() is None
        assert read_machine(60).screen_held is before


def test_reduced_motion_follows_the_systems_switch():
    animates = ctypes.c_int(True)
    ctypes.windll.user32.SystemParametersInfoW(0x1042, 0, ctypes.byref(animates), 0)
    assert prefers_reduced_motion() is not bool(animates.value)


def test_the_tray_shows_notifications():
    assert open_notifier(print) is None


def test_the_pipe_is_named_for_the_user(tmp_path):
    assert address(Paths.under(tmp_path)).startswith(r"\\.\pipe\owl-S-1-")


def test_a_secret_is_kept_for_one_home_and_has_a_limit(tmp_path):
    mine, other = (Secrets(Paths.under(tmp_path / name)) for name in ("mine", "other"))
    mine.set("work", "sécret")
    mine.set("play", "another")
    assert (mine.get("work"), mine.get("play"), other.get("work")) == ("sécret", "another", None)
    with pytest.raises(OwlError, match="1,280 characters"):
        mine.set("work", "x" * 1281)
    for name in ("work", "play", "work"):
        mine.delete(name)
    assert (mine.get("work"), mine.get("play")) == (None, None)


def test_start_at_login_follows_owl_and_task_manager(registry):
    paths = Paths.standard()
    autostart.set_enabled(paths, True)
    assert autostart.is_enabled(paths)
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, login_item.RUN_KEY) as key:
        assert winreg.QueryValueEx(key, "owl")[0].endswith('.exe" -P -m owl_desktop app --hidden')
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, login_item.APPROVED_KEY) as key:
        winreg.SetValueEx(key, "owl", 0, winreg.REG_BINARY, b"\x03" + bytes(11))
    assert not autostart.is_enabled(paths)
    autostart.set_enabled(paths, True)
    assert autostart.is_enabled(paths)
    autostart.set_enabled(paths, False)
    assert not autostart.is_enabled(paths)


def test_an_agent_from_npm_is_found_and_a_batch_file_runs(monkeypatch, tmp_path):
    (tmp_path / "npm").mkdir()
    (tmp_path / "npm" / "hoot.cmd").write_text("@echo %1\n@exit /b 5\n")
    monkeypatch.setenv("APPDATA", str(tmp_path))
    assert find_program("hoot") == tmp_path / "npm" / "hoot.cmd"
    with Warden() as warden:
        warden.start(["hoot", "a & b"], cwd=tmp_path, env=allowed(), output=tmp_path / "out")
        assert warden.wait() == 5
    assert (tmp_path / "out").read_text().strip() == '"a & b"'


def test_a_command_runs_at_a_low_priority(tmp_path):
    output = tmp_path / "out"
    command = [sys.executable, "-uc", "import os, time; print(os.getpid()); time.sleep(600)"]
    with Warden() as warden:
        warden.start(command, cwd=tmp_path, env=allowed(), output=output)
        process = psutil.Process(int(wait_until(output.read_text)))
        assert process.nice() == psutil.BELOW_NORMAL_PRIORITY_CLASS


@pytest.mark.parametrize(
    "before", ["", r"%USERPROFILE%\bin;", ";".join([r"C:\a b"] * 2000)], ids=len
)
def test_owl_joins_the_path_once_and_leaves_it_as_it_was(registry, before):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, user_path.ENVIRONMENT_KEY) as key:
        winreg.SetValueEx(key, "Path", 0, winreg.REG_EXPAND_SZ, before)
        for folder in (r"C:\Öwl", "c:\\öwl\\"):
            user_path.set_on_path(folder, True)
        assert winreg.QueryValueEx(key, "Path")[0] == rf"{before};C:\Öwl".lstrip(";")
        user_path.set_on_path(r"C:\Öwl", False)
        assert winreg.QueryValueEx(key, "Path") == (before, winreg.REG_EXPAND_SZ)
