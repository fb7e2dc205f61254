"""The .deb, in a new Debian that has only what the package asks for."""

import json
import re
import shutil
import subprocess

import pytest

from tests.support.debian_root import DebianRoot
from tests.support.desktop import Desktop
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]

AS_USER = ("runuser", "--user=user", "--")
RECORDING_GIT = '#!/bin/sh\nenv >>"$HOME/git-environment"\nexec /usr/bin/git "$@"\n'


@pytest.fixture(scope="module")
def bare_debian(tmp_path_factory):
    debian = DebianRoot(tmp_path_factory.mktemp("debian") / "root")
    debian.create("bookworm")
    debian.run("useradd", "--create-home", "user")
    debian.run("apt-get", "-qq", "update", network=True)
    yield debian
    shutil.rmtree(debian.folder)


@pytest.fixture
def debian(bare_debian, built):
    install(bare_debian, built(".deb"))
    return bare_debian


def install(debian, deb, *options):
    apt = ["apt-get", "-qq", "install", "-y", "--no-install-recommends", *options]
    debian.run(*apt, f"/mnt/{deb.name}", shared={"/mnt": deb.parent}, network=True)


def test_it_is_at_most_60_mib(built):
    assert built(".deb").stat().st_size <= 60 * 2**20


def test_the_demo_passes_with_no_python(debian):
    assert not list(debian.folder.glob("usr/*/python*"))
    assert "Every Job ended as scripted" in debian.run(*AS_USER, "owl", "demo")


def test_children_get_none_of_the_bundles_paths(debian):
    (git := debian.folder / "home/user/git").write_text(RECORDING_GIT)
    git.chmod(0o755)
    given = ("PATH=/home/user:/usr/bin", "LD_LIBRARY_PATH=/the/users/own")
    debian.run(*AS_USER, "env", *given, "owl", "demo")
    seen = set((debian.folder / "home/user/git-environment").read_text().splitlines())
    assert given[1] in seen
    assert [line for line in seen if "/opt/owl/_internal" in line or "_PYI_" in line] == []


def test_a_command_loads_qt_only_if_it_needs_it(debian):
    loaded = debian.run("sh", "-c", "LD_DEBUG=files owl --version 2>&1")
    assert "libpython" in loaded
    assert "libQt6" not in loaded


@pytest.fixture
def desktop():
    with Desktop() as desktop:
        yield desktop


def on(desktop):
    """The display's socket belongs to this machine's network namespace."""
    env = {name: value for name, value in desktop.env.items() if name != "PATH"}
    return {"env": env, "shared": {desktop.folder: desktop.folder}, "network": True}


def test_the_desktop_entry_opens_the_window_and_the_tray_icon(debian, desktop):
    entry = (debian.folder / "usr/share/applications/owl.desktop").read_text()
    program = next(line for line in entry.splitlines() if line.startswith("Exec=")).split("=")[1]
    script = f"{program} & read line; owl quit && wait $!"
    command = debian.command("sh", "-c", script, **on(desktop))
    with subprocess.Popen(command, stdin=subprocess.PIPE) as app:
        try:
            wait_until(lambda: [each for each in desktop.windows("^Owl$") if each.width > 500])
            wait_until(desktop.tray_icons)
        finally:
            app.communicate()
    assert app.returncode == 0


def test_a_launch_from_the_desktop_says_why_it_cannot_start(debian, desktop):
    command = debian.command("env", "OWL_HOME=/etc/passwd/owl", "/opt/owl/owl-app", **on(desktop))
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
        try:
            desktop.focus(desktop.window("Owl cannot open"))
            desktop.press("Return")
            assert "/etc/passwd/owl" in app.communicate(timeout=60)[1]
        finally:
            app.kill()
    assert app.returncode == 1


def test_a_token_goes_into_the_keyring(debian, desktop):
    add = "echo dummy | owl account add a --driver command --command true --token-stdin --json"
    assert json.loads(debian.run("sh", "-c", add, **on(desktop)))["sign_in"] == "token"


def test_the_desktop_entry_and_the_appstream_data_are_valid(debian):
    share = debian.folder / "usr/share"
    subprocess.run(["desktop-file-validate", share / "applications/owl.desktop"], check=True)
    (metainfo,) = share.glob("metainfo/*Owl.metainfo.xml")
    validate = ["appstreamcli", "validate", "--no-net", metainfo]
    report = subprocess.run(validate, capture_output=True, text=True)
    # Newer versions of the tool want a homepage, and Owl has none.
    faults = re.findall(r"^[EW]: \S+ (\S+)", report.stdout, re.MULTILINE)
    assert report.returncode == 0 or faults == ["url-homepage-missing"], report.stdout
    assert (share / "icons/hicolor/256x256/apps/owl.png").read_bytes().startswith(b"\x89PNG")


def test_the_users_data_outlasts_an_upgrade_and_a_removal(debian, built):
    debian.run(*AS_USER, "owl", "account", "add", "kept", "--driver=command", "--command=true")
    install(debian, built(".deb"), "--reinstall")
    debian.run("dpkg", "--purge", "owl-desktop")
    assert not (debian.folder / "opt/owl").exists()
    assert not (debian.folder / "usr/bin/owl").is_symlink()
    install(debian, built(".deb"))
    assert "kept" in debian.run(*AS_USER, "owl", "account", "list")
