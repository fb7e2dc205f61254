"""The user's PATH. The installer leaves it to Owl, since NSIS cuts long values short."""

import os
import sys
import winreg

assert sys.platform == "win32"

ENVIRONMENT_KEY = "Environment"


def set_on_path(folder: str, wanted: bool) -> None:
    """Every other entry stays exactly as it was written."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, ENVIRONMENT_KEY) as key:
        try:
            value, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            value, kind = "", winreg.REG_EXPAND_SZ
        entries = value.split(";") if value else []
        others = [entry for entry in entries if _plain(entry) != _plain(folder)]
        if wanted != (others != entries):
            changed = [*entries, folder] if wanted else others
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(changed))


def _plain(folder: str) -> str:
    return os.path.normcase(folder).rstrip("\\")
