"""The installer, for real. It refuses to run for a user who has Owl installed."""

import ctypes
import json
import os
import shutil
import subprocess
import winreg
from pathlib import Path

import pytest

from tests.support.repositories import git, make_repository
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

UNINSTALL_KEY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Owl"
FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "Owl")
SHORTCUT = Path(os.environ["APPDATA"], r"Microsoft\Windows\Start Menu\Programs\Owl.lnk")


def registry(path, name):
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
            return winreg.QueryValueEx(key, name)[0]
    except FileNotFoundError:
        return ""


def owl(*arguments):
    """Runs the installed command with neither this Python nor its libraries on the PATH."""
    path = os.pathsep.join([str(Path(shutil.which("git")).parent), r"C:\Windows\System32"])
    done = subprocess.run(
        [FOLDER / "owl.exe", *arguments], env=os.environ | {"PATH": path}, capture_output=True
    )
    said = (done.stdout + done.stderr).decode(errors="replace")
    assert done.returncode == 0, said
    return said


def is_running():
    return json.loads(owl("status", "--json"))["running"]


def uninstall():
    subprocess.run(registry(UNINSTALL_KEY, "QuietUninstallString"), check=True)
    wait_until(lambda: not FOLDER.exists(), lambda: f"the removal of {[*FOLDER.iterdir()]}", 120)


@pytest.fixture
def install(built, monkeypatch, tmp_path):
    assert not FOLDER.exists(), "these tests would remove your own Owl"
    monkeypatch.setenv("OWL_HOME", str(tmp_path))
    monkeypatch.delenv("QT_QPA_PLATFORM")
    yield lambda: subprocess.run([built("setup.exe"), "/S"], check=True)
    if FOLDER.exists():
        uninstall()


def test_it_installs_runs_and_uninstalls(install):
    path_before = registry("Environment", "Path")
    install()
    assert str(FOLDER) in registry("Environment", "Path").split(";")
    assert SHORTCUT.exists()
    assert (FOLDER / "_internal/THIRD-PARTY-LICENCES.txt").exists()
    assert "Nothing is queued" in owl("status")
    assert "Every Job ended as scripted" in owl("demo", "--exit")
    uninstall()
    assert registry("Environment", "Path") == path_before
    assert not SHORTCUT.exists()
    assert not registry(UNINSTALL_KEY, "DisplayName")


def test_checks_reach_git_through_the_stand_in(install, tmp_path):
    install()
    repository = make_repository(tmp_path / "api")
    (repository / "hoot.txt").write_text("Hoot")
    owl("account", "add", "a", "--driver=command", "--command=echo")
    checks = [f'git -C "{repository}" add hoot.txt', "git config --get owl.guarded"]
    owl("project", "add", repository, *(f"--check={check}" for check in checks))
    owl("project", "try", "api")
    assert git(repository, "diff", "--cached", "--name-only") == "hoot.txt"


def test_an_upgrade_quits_the_app_and_the_data_outlasts_it_and_a_removal(install, tmp_path):
    install()
    owl("account", "add", "kept", "--driver=command", "--command=echo")
    (left_over := FOLDER / "_internal/from-an-old-version").touch()
    with subprocess.Popen([FOLDER / "owl-app.exe"]) as app:
        try:
            wait_until(lambda: ctypes.windll.user32.FindWindowW(None, "Owl"), "the window", 120)
            wait_until(is_running)
            install()
            assert app.poll() == 0
        finally:
            app.kill()
    assert not left_over.exists()
    assert registry("Environment", "Path").count(str(FOLDER)) == 1
    assert "kept" in owl("account", "list")
    uninstall()
    assert (tmp_path / "owl.db").exists()
