"""A value under the user's Run key."""

import sys
import winreg
from contextlib import suppress
from pathlib import Path
from subprocess import list2cmdline

assert sys.platform == "win32"

RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager turns an item off with a value here whose first byte is odd.
APPROVED_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


def exists(name: str) -> bool:
    approval = _read(APPROVED_KEY, name)
    turned_off = isinstance(approval, bytes) and approval[:1] and approval[0] % 2
    return _read(RUN_KEY, name) is not None and not turned_off


def add(name: str, argv: list[str], home: Path | None) -> None:
    line = f'"{argv[0]}" {list2cmdline(argv[1:])}'
    if home:
        line = f'cmd.exe /d /c set "OWL_HOME={home}" && start "" {line}'
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key:
        winreg.SetValueEx(key, name, 0, winreg.REG_SZ, line)
    _delete(APPROVED_KEY, name)


def remove(name: str) -> None:
    _delete(RUN_KEY, name)
    _delete(APPROVED_KEY, name)


def _read(path: str, name: str) -> object:
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, name)[0]
    return None


def _delete(path: str, name: str) -> None:
    with (
        suppress(FileNotFoundError),
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, path, access=winreg.KEY_SET_VALUE) as key,
    ):
        winreg.DeleteValue(key, name)
