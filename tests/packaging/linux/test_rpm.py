"""What the .rpm holds and asks for. It is not installed, as no RPM distribution is at hand."""

import subprocess
from hashlib import sha256
from pathlib import PurePath

import pytest

pytestmark = pytest.mark.slow


def lines_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


@pytest.fixture
def query(built):
    return lambda *options: lines_of("rpm", "--query", "--package", *options, built(".rpm"))


def test_it_holds_the_very_files_of_the_deb(query, built, tmp_path):
    lines_of("dpkg-deb", "--extract", built(".deb"), tmp_path)
    files = [file for file in tmp_path.rglob("*") if file.is_file() and not file.is_symlink()]
    in_deb = {
        f"/{file.relative_to(tmp_path)} {sha256(file.read_bytes()).hexdigest()}" for file in files
    }
    listed = query("--queryformat=[%{FILENAMES} %{FILEDIGESTS}\n]")
    assert {line for line in listed if not line.endswith(" ")} == in_deb
    assert "/usr/bin/owl /opt/owl/owl" in query("--queryformat=[%{FILENAMES} %{FILELINKTOS}\n]")
    assert set(query("--queryformat=[%{FILEUSERNAME}\n]")) == {"root"}


def test_it_holds_the_licences_and_only_the_parts_of_qt_that_owl_uses(query):
    assert "/usr/share/doc/owl-desktop/THIRD-PARTY-LICENCES.txt" in query("--licensefiles")
    names = {PurePath(file).name.partition(".")[0] for file in query("--list")}
    assert {name.removeprefix("libQt6") for name in names if name.startswith("libQt6")} == {
        *("Core", "Gui", "Widgets", "Svg", "Network", "DBus", "XcbQpa", "WaylandClient")
    }
    assert {"libqjpeg", "libqgif"} <= names  # for the images in a diff
    packages = {file.partition("/_internal/")[2].partition("/")[0] for file in query("--list")}
    assert "junitparser" in packages
    assert packages.isdisjoint({"pytest", "_pytest", "PIL", "mypy", "setuptools"})


def test_it_asks_for_git_and_the_systems_libraries_and_nothing_of_its_own(query):
    needs = {line.partition("(")[0] for line in query("--requires")} - {"rpmlib", "rtld"}
    assert {"git-core >= 2.38", "libxcb-cursor.so.0", "libsqlite3.so.0", "libEGL.so.1"} <= needs
    assert [need for need in needs if ".so." not in need] == ["git-core >= 2.38"]
    assert needs.isdisjoint(PurePath(file).name for file in query("--list"))


def test_it_offers_no_library_and_runs_no_script(query):
    assert all(line.startswith("owl-desktop") for line in query("--provides"))
    assert query("--scripts") == []
