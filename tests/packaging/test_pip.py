"""Owl as pip installs it, run outside the checkout."""

import os
import subprocess
import sys
import venv

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1800)]


def demo_after_installing(source, folder):
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([programs / "pip", "install", "-q", source], cwd=folder, check=True)
    demo = [programs / "owl", "demo", "--no-window"]
    return subprocess.run(demo, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def test_the_demo_passes_from_the_wheel(checkout, tmp_path):
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, checkout]
    subprocess.run(build, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert b"Every Job ended as scripted" in demo_after_installing(wheel, tmp_path)


def test_the_demo_passes_from_the_last_commit(checkout, tmp_path):
    address = f"git+{checkout.as_uri()}"
    assert b"Every Job ended as scripted" in demo_after_installing(address, tmp_path)
