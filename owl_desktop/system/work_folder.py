"""Chooses where worktrees go: a path that a Makefile or a script can use without quotes."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from owl_desktop.system.folders import is_own_folder, make_private_folder

_NEEDS_QUOTES = re.compile(r"""[\s'"`$&;|<>()\[\]{}*?#%!^]""")
_FINGERPRINT_CHARS = 8
_SHARED_ON_A_MAC = Path("/Users/Shared")


def work_folder(data: Path, fingerprint: str) -> Path:
    """The data folder, unless its path needs quotes and a folder that needs none can be made."""
    if _NEEDS_QUOTES.search(str(data)):
        for folder in _other_folders(f"owl-{fingerprint[:_FINGERPRINT_CHARS]}"):
            if not _NEEDS_QUOTES.search(str(folder)) and _claim(folder):
                return folder
    return data


def _other_folders(name: str) -> list[Path]:
    """The last is for a home whose own path has a space.

    Linux has no such place: its shared folders are emptied by age, which would lose work.
    """
    folders = [Path.home().resolve() / f".{name}"]
    if sys.platform == "darwin":
        folders.append(_SHARED_ON_A_MAC / name)
    elif sys.platform == "win32" and (shared := os.environ.get("PROGRAMDATA")):
        folders.append(Path(shared, name))
    return folders


def _claim(folder: Path) -> bool:
    with suppress(OSError):
        make_private_folder(folder)
        return is_own_folder(folder)
    return False
