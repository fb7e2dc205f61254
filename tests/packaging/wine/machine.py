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
_SHELL = _FOLDER / "msys2"
_SHARED = {"/owl": _CHECKOUT}
_SCRIPTS = "/owl/tests/packaging/wine"
_NEWEST_QT = "6.9.3"  # later ones need Windows's own ICU, which Wine lacks
# Machine code of MSYS2's runtime, and what it is replaced with.
_SHELL_PATCHES = {
    # After a fork it reserves its stack with no access. Wine keeps that as the stack grows, so the
    # child crashes. These are the last two arguments of VirtualAlloc: now for reading and writing.
    "41b901000000 41b800200000 4829ca": "41b904000000 41b800200000 4829ca",
    # Before a signal handler it takes the size of the XSAVE area for a multiple of 64. On a
    # processor with protection keys it is not, and XSAVE faults. This rounds it up.
    "4889d9 4883c348 4829dc 895c2424 4831c0": "89d9 83cb3f 83c349 4829dc 895c2424 31c0",
    # Wine says that no pipe has room, and the way round a full pipe of signals can hang. This
    # reads the pipe's size (OutboundQuota) in place of its room (WriteQuotaAvailable).
    "e817651500 8b4d3c": "e817651500 8b4d38",
}


def make_root():
    _ROOT.create("trixie")
    _ROOT.run(f"{_SCRIPTS}/provision.sh", shared=_SHARED, network=True)


def make_shell():
    """MSYS2's bash, which is the sh of Git for Windows."""
    git = _ROOT.folder / "opt/git"
    _from_conda_forge(_SHELL, "m2-bash=5.2", "m2-msys2-runtime=3.6.1.4")
    shutil.copy(_SHELL / "Library/usr/bin/sh.exe", git / "usr/bin")
    runtime = (_SHELL / "Library/usr/bin/msys-2.0.dll").read_bytes()
    for old, new in _SHELL_PATCHES.items():
        assert runtime.count(bytes.fromhex(old)) == 1
        runtime = runtime.replace(bytes.fromhex(old), bytes.fromhex(new))
    (git / "usr/bin/msys-2.0.dll").write_bytes(runtime)
    (git / "tmp").mkdir(exist_ok=True)


def _from_conda_forge(folder, *packages):
    shutil.rmtree(folder, ignore_errors=True)
    conda = ["micromamba", "create", "-qy", "-c", "conda-forge", "--platform=win-64"]
    subprocess.run([*conda, "-p", folder, *packages], check=True)


def make_python():
    _from_conda_forge(_PYTHON, "python=3.11")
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
    steps = (make_root, make_shell, make_python, python)
    {step.__name__.replace("_", "-"): step for step in steps}[sys.argv[1]](*sys.argv[2:])
