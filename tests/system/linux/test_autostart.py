import subprocess
import sys

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.system.autostart import is_enabled, set_enabled
from owl_desktop.system.paths import Paths
from tests.support.waiting import wait_until

PYTHON = sys.executable


@pytest.fixture
def folder(fresh_home):
    return fresh_home / ".config" / "autostart"


def launch_as_gnome_does(entry):
    """In a process of its own, because GLib starts a thread and watches for children."""
    code = """if True:
        import ctypes, sys
        gio = ctypes.CDLL("libgio-2.0.so.0")
        gio.g_desktop_app_info_new_from_filename.restype = ctypes.c_void_p
        entry = gio.g_desktop_app_info_new_from_filename(sys.argv[1].encode())
        assert gio.g_app_info_launch(ctypes.c_void_p(entry), None, None, None)
    """
    subprocess.run([PYTHON, "-c", code, entry], check=True)


def test_each_home_has_an_entry_of_its_own(folder, tmp_path):
    usual, separate = Paths.standard(), Paths.under(tmp_path)
    set_enabled(usual, True)
    set_enabled(separate, False)
    assert (is_enabled(usual), is_enabled(separate)) == (True, False)
    assert (
        f"Exec={sys.executable} -P -m owl_desktop app --hidden\n"
        in (folder / "owl.desktop").read_text()
    )
    set_enabled(usual, False)
    assert list(folder.iterdir()) == []


def test_the_entry_starts_the_windowed_program_whatever_its_path(monkeypatch, folder, tmp_path):
    home = tmp_path / 'my "owl" $HOME 100% \\ é'
    home.mkdir()
    (home / "owl-app").write_text(f'#!/bin/sh\nprintf "%s|" "$OWL_HOME" "$@" >{tmp_path}/started\n')
    (home / "owl-app").chmod(0o755)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(home / "owl"))
    set_enabled(Paths.under(home), True)
    launch_as_gnome_does(*folder.iterdir())
    started = tmp_path / "started"
    assert wait_until(lambda: started.exists() and started.read_text()) == f"{home}|app|--hidden|"


def test_an_entry_turned_off_in_the_desktops_settings_is_off(folder):
    set_enabled(Paths.standard(), True)
    with (folder / "owl.desktop").open("a") as entry:
        entry.write("Hidden=true\n")
    assert not is_enabled(Paths.standard())


def test_a_folder_that_cannot_be_written_is_explained(folder):
    folder.parent.mkdir()
    folder.touch()
    with pytest.raises(OwlError, match=r"starts at login.*autostart"):
        set_enabled(Paths.standard(), True)
