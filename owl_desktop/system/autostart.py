"""Starts Owl in the tray at login."""

import sys
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.system.bundle import owl_argv
from owl_desktop.system.paths import Paths

if sys.platform == "win32":
    from owl_desktop.system.windows import login_item
elif sys.platform == "darwin":
    from owl_desktop.system.macos import login_item
else:
    from owl_desktop.system.linux import login_item


def is_enabled(paths: Paths) -> bool:
    return login_item.exists(_name(paths))


def set_enabled(paths: Paths, enabled: bool) -> None:
    try:
        if enabled:
            home = None if paths == Paths.standard() else paths.data
            login_item.add(_name(paths), [*_program(), "app", "--hidden"], home)
        else:
            login_item.remove(_name(paths))
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise OwlError(
            f"Owl cannot change what starts at login: {error.strerror}{where}.",
            field="start_at_login",
        ) from error


def _name(paths: Paths) -> str:
    return "owl" if paths == Paths.standard() else f"owl-{paths.fingerprint}"


def _program() -> list[str]:
    """The program that opens no console, where there is one beside this."""
    frozen = getattr(sys, "frozen", False)
    program = Path(sys.executable)
    windowed = program.with_stem("owl-app" if frozen else "pythonw")
    return owl_argv(windowed if windowed.exists() else program)
