import subprocess

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def app(built, tmp_path):
    attach = ["hdiutil", "attach", "-nobrowse", "-readonly", "-mountpoint", tmp_path]
    subprocess.run([*attach, built(".dmg")], check=True)
    yield tmp_path / "Owl.app"
    subprocess.run(["hdiutil", "detach", "-force", tmp_path], check=True)


def test_the_signature_holds_and_the_demo_passes(app):
    subprocess.run(["codesign", "--verify", "--deep", "--strict", app], check=True)
    subprocess.run([app / "Contents/MacOS/owl", "demo", "--exit"], check=True)
