"""How long the keyboard and mouse have been left alone, from whichever source the desktop has."""

import sys
from collections.abc import Callable

from owl_desktop.system.idle.source import IdleSource, NotThisDesktop

_SOURCES: list[Callable[[float], IdleSource]]  # best first

if sys.platform == "win32":
    from owl_desktop.system.idle import windows

    _SOURCES = [windows.WindowsIdle]
elif sys.platform == "darwin":
    from owl_desktop.system.idle import macos

    _SOURCES = [macos.MacIdle]
else:
    from owl_desktop.system.idle import gnome, wayland, x11

    _SOURCES = [wayland.WaylandIdle, x11.X11Idle, gnome.GnomeIdle]


def open_idle_source(idle_after: float) -> IdleSource:
    """The first source that works. Raises OSError, with words for the user, if none does."""
    problems = []
    for source in _SOURCES:
        try:
            return source(idle_after)
        except NotThisDesktop:
            continue
        except OSError as error:
            problems.append(str(error))
    raise OSError(problems[0] if problems else "There is no desktop to watch for input.")
