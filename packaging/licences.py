"""Gathers the licences of everything that an installer carries besides Owl."""

import platform
import re
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from bundle import INSTALLERS, libraries

_LICENCE_FILE = re.compile(r"LICEN[CS]E|COPYING|NOTICE", re.IGNORECASE)
# Their wheels hold no licence.
_QT_PACKAGES = {"PySide6_Essentials", "shiboken6"}
_QT_FILES = ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt")


def write_notices(file: Path) -> Path:
    qt_version = metadata.version("PySide6_Essentials")
    parts = {
        f"Python {platform.python_version()}": [_python_licence()],
        f"Qt, PySide6 and Shiboken6 {qt_version}": [_kept(name) for name in _QT_FILES],
        "ICU, which Qt includes on Linux": [_kept("ICU.txt")],
    }
    for library in [*libraries(), metadata.distribution("pyinstaller")]:
        if library.name not in _QT_PACKAGES:
            parts[f"{library.name} {library.version}"] = _licences_of(library)
    rule = "=" * 80
    sections = ["\n\n".join([f"{rule}\n{title}\n{rule}", *texts]) for title, texts in parts.items()]
    file.write_text("\n\n".join(["Owl includes this software.", *sections]), "utf-8")
    return file


def _kept(name: str) -> str:
    return (INSTALLERS / "licences" / name).read_text("utf-8")


def _python_licence() -> str:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = [file for folder in folders for file in folder.glob("LICENSE*.txt")]
    if not files:
        sys.exit(f"This Python has no LICENSE.txt in {folders[0]} or {folders[1]}.")
    return files[0].read_text("utf-8")


def _licences_of(library: metadata.Distribution) -> list[str]:
    texts = [
        file.read_text("utf-8")
        for file in library.files or []
        if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search(str(file))
    ]
    return texts or sys.exit(f"{library.name} comes with no licence, so Owl cannot ship it.")
