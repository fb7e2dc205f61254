"""The frozen programs: what goes into them, and building them."""

import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from string import Template

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from owl_desktop import __version__

ROOT = Path(__file__).resolve().parent.parent
INSTALLERS = ROOT / "installers"
BUILD = ROOT / "build"
DIST = ROOT / "dist"
VERSION = __version__
BUNDLE_ID = "local.owldesktop.Owl"

# Owl needs none of these, and several link to libraries whose names differ between distributions.
_UNUSED_STANDARD_MODULES = ["_bz2", "_lzma", "curses", "_curses", "readline", "tkinter", "pydoc"]
_UNUSED_FILES = {"__pycache__", "translations", "opengl32sw.dll"}
_SYSTEM_FOLDERS = ("/lib", "/usr/lib")


def run(*command: str | Path, cwd: Path = ROOT) -> str:
    """Returns what the command printed."""
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True).stdout


def filled(template: Path, **values: object) -> str:
    return Template(template.read_text("utf-8")).substitute(values, version=VERSION)


def libraries() -> list[metadata.Distribution]:
    """What Owl needs to run on this system."""
    lines = (ROOT / "packaging/requirements.txt").read_text().splitlines()
    needed = [pin for pin in map(Requirement, lines) if not pin.marker or pin.marker.evaluate()]
    return [metadata.distribution(pin.name) for pin in needed]


def unwanted_modules() -> list[str]:
    """Keeps out the development tools, some of which Owl's libraries import if they can."""
    wanted = {"owl-desktop", *(canonicalize_name(library.name) for library in libraries())}
    tools = [
        module
        for module, owners in metadata.packages_distributions().items()
        if wanted.isdisjoint(map(canonicalize_name, owners))
    ]
    return [*tools, *_UNUSED_STANDARD_MODULES]


def is_shipped(name: str, source: str, kind: str) -> bool:
    """On Linux the system's own libraries are dependencies, so that they get its security fixes."""
    if not _UNUSED_FILES.isdisjoint(Path(name).parts):
        return False
    from_system = (
        sys.platform == "linux" and kind == "BINARY" and source.startswith(_SYSTEM_FOLDERS)
    )
    return not from_system or name.startswith("libpython")


def frozen_folder(platform: str) -> Path:
    return BUILD / platform / ("Owl.app" if platform == "darwin" else "owl")


def freeze() -> Path:
    output = frozen_folder(sys.platform).parent
    options = ["--noconfirm", "--clean", "--log-level=WARN"]
    folders = [f"--distpath={output}", f"--workpath={output / 'work'}"]
    if sys.platform != "win32":
        os.umask(0o022)  # every user must be able to read what is installed
    run(sys.executable, "-P", "-m", "PyInstaller", *options, *folders, "packaging/owl.spec")
    return frozen_folder(sys.platform)
