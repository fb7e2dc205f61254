"""Stands in for a Windows machine: Wine in a Debian root, with Windows's Python and git.

Debian 13's Wine is the first that can show Qt 6's windows.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.debian_root import DebianRoot

_CHECKOUT = Path(__file__).parents[3]
_FOLDER = _CHECKOUT / ".tools/wine"
_ROOT = DebianRoot(_FOLDER / "root")
_PYTHON = _FOLDER / "python"
_SHARED = {"/owl": _CHECKOUT}
_SCRIPTS = "/owl/tests/packaging/wine"
_NEWEST_QT = "6.9.3"  # later ones need Windows's own ICU, which Wine lacks


def make_root():
    _ROOT.create("trixie")
    _ROOT.run(f"{_SCRIPTS}/provision.sh", shared=_SHARED, network=True)


def make_python():
    shutil.rmtree(_PYTHON, ignore_errors=True)
    conda = ["micromamba", "create", "-qy", "-c", "conda-forge", "--platform=win-64"]
    subprocess.run([*conda, "-p", _PYTHON, "python=3.11"], check=True)
    shutil.rmtree(_PYTHON / "lib", ignore_errors=True)  # a stray twin of Lib
    pins = (_CHECKOUT / "packaging/requirements-test.txt").read_text()
    pins = re.sub(r"(pyside6-essentials|shiboken6)==\S+", rf"\1=={_NEWEST_QT}", pins)
    packages = _PYTHON / "Lib/site-packages"
    uv = [sys.executable, "-m", "uv", "pip", "install", "-q", "--only-binary=:all:"]
    target = ["--python-platform=x86_64-pc-windows-msvc", "--python-version=3.11"]
    subprocess.run(
        [*uv, *target, "--target", packages, "-r", "-"], input=pins, text=True, check=True
    )
    (packages / "owl.pth").write_text("Z:\\owl\n")


def python(*arguments):
    session = ["xvfb-run", "-s", "-screen 0 1280x800x24", f"{_SCRIPTS}/session.sh", *arguments]
    # Wine's console suits neither a terminal nor a file, so the output goes through a pipe.
    with subprocess.Popen(
        _ROOT.command(*session, shared=_SHARED),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as wine:
        while output := wine.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    sys.exit(wine.returncode)


if __name__ == "__main__":
    {"make-root": make_root, "make-python": make_python, "python": python}[sys.argv[1]](
        *sys.argv[2:]
    )
