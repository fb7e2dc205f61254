"""An entry in the freedesktop.org autostart folder."""

import re
from pathlib import Path

from owl_desktop.system.paths import xdg_home

# How GNOME's and KDE's settings turn an entry off.
_TURNED_OFF = re.compile(r"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)", re.MULTILINE)


def exists(name: str) -> bool:
    try:
        return not _TURNED_OFF.search(_file(name).read_text("utf-8", errors="replace"))
    except OSError:
        return False


def add(name: str, argv: list[str], home: Path | None) -> None:
    command = ["env", f"OWL_HOME={home}", *argv] if home else argv
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Owl",
        "Comment=Runs your coding agents while you are away",
        "Icon=owl",
        f"Exec={' '.join(map(_quoted, command))}",
    ]
    _file(name).parent.mkdir(parents=True, exist_ok=True)
    _file(name).write_text("\n".join(lines) + "\n", "utf-8", errors="surrogateescape")


def remove(name: str) -> None:
    _file(name).unlink(missing_ok=True)


def _file(name: str) -> Path:
    return xdg_home("CONFIG", ".config") / "autostart" / f"{name}.desktop"


def _quoted(argument: str) -> str:
    """Escaped once as an argument, and again as a value of the file."""
    if re.fullmatch(r"[\w/.=-]+", argument):
        return argument
    inner = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%")
    return '"' + inner.replace("\\", "\\\\").replace("\n", "\\n") + '"'
