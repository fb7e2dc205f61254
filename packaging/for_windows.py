"""The NSIS installer. This part also runs on Linux, on programs that were frozen under Wine."""

import os
import shutil
import sys
from pathlib import Path

from bundle import DIST, INSTALLERS, VERSION, run


def build_installers(frozen: Path) -> list[Path]:
    installer = DIST / f"owl-desktop-{VERSION}-setup.exe"
    values = {
        "VERSION": VERSION,
        "FROZEN": frozen,
        "ICON": frozen.parent / "work/owl/owl.ico",
        "OUTPUT": installer,
        # NSIS for Windows builds only 32-bit installers, and a 64-bit Wine runs only 64-bit ones.
        "TARGET": "x86-unicode" if sys.platform == "win32" else "amd64-unicode",
    }
    defines = [f"-D{name}={value}" for name, value in values.items()]
    print(run(_makensis(), "-V2", "-WX", *defines, INSTALLERS / "nsis/owl.nsi"), end="")
    return [installer]


def _makensis() -> str:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    found = shutil.which("makensis") or shutil.which("makensis", path=usual)
    return found or sys.exit("The Windows installer needs NSIS 3: winget install NSIS.NSIS")
