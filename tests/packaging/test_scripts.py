"""The parts of the build that need no build."""

import importlib
import re
import subprocess
import sys

import pytest

NOTARY = {"OWL_NOTARY_APPLE_ID": "id", "OWL_NOTARY_TEAM_ID": "team", "OWL_NOTARY_PASSWORD": "word"}
SIGNING = {"OWL_SIGNING_IDENTITY": "Developer ID"}


@pytest.fixture
def script(checkout, monkeypatch):
    monkeypatch.syspath_prepend(checkout / "packaging")
    return importlib.import_module


@pytest.fixture
def build_image(script, monkeypatch, tmp_path):
    """Builds the disk image without Apple's tools, and returns the calls that they would get."""
    for_macos, calls = script("for_macos"), []
    (resources := tmp_path / "Owl.app/Contents/Resources").mkdir(parents=True)
    (resources / "THIRD-PARTY-LICENCES.txt").touch()
    monkeypatch.setattr(for_macos, "BUILD", tmp_path)
    monkeypatch.setattr(for_macos, "run", lambda *call: calls.append(" ".join(map(str, call))))

    def build(env):
        for name in NOTARY | SIGNING:
            monkeypatch.setenv(name, env.get(name, ""))
        for_macos.build_installers(tmp_path / "Owl.app")
        return calls

    return build


def test_without_credentials_the_image_is_only_built(build_image, tmp_path):
    assert [call.split()[0] for call in build_image({})] == ["ditto", "hdiutil"]
    assert {file.name for file in (tmp_path / "darwin/image").iterdir()} == {
        *("Applications", "Add owl to the PATH.command", "THIRD-PARTY-LICENCES.txt")
    }


def test_with_credentials_it_is_signed_then_notarised_then_stapled(build_image):
    sign, notarise, staple = build_image(SIGNING | NOTARY)[2:]
    assert sign.startswith("codesign --sign Developer ID --timestamp")
    assert notarise.endswith(".dmg --apple-id id --team-id team --password word --wait")
    assert staple.startswith("xcrun stapler staple")


@pytest.mark.parametrize("env", [NOTARY, SIGNING | {"OWL_NOTARY_TEAM_ID": "team"}])
def test_half_of_the_credentials_are_refused(build_image, env):
    with pytest.raises(SystemExit, match="Notarising needs all of"):
        build_image(env)


def test_every_library_that_ships_has_its_licence(script, tmp_path):
    notices = script("licences").write_notices(tmp_path / "notices").read_text("utf-8")
    sections = dict(re.findall(r"^={80}\n(.+)\n={80}\n((?s:.*?))(?=^={80}$|\Z)", notices, re.M))
    for name in ("Python", "Qt", "ICU", "SQLAlchemy", "psutil", "keyring", "pyinstaller"):
        (text,) = [text for title, text in sections.items() if title.startswith(name)]
        assert "copyright" in text.lower(), name
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in notices


def test_dev_explains_every_command_when_given_an_unknown_one(checkout):
    done = subprocess.run([sys.executable, checkout / "dev", "x"], capture_output=True, text=True)
    assert done.returncode == 2
    commands = dict(re.findall(r"^  (\S+) +(.+)$", done.stderr, re.MULTILINE))
    assert {"setup", "run", "test", "package"} <= commands.keys()
    assert all(explanation.endswith(".") for explanation in commands.values())
