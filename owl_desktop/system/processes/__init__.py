"""Owns all the processes of a Run: starts them, freezes and thaws them, and ends every one."""

import sys

from owl_desktop.system.processes.input_pipe import InputPipe

if sys.platform == "win32":
    from owl_desktop.system.processes.windows import Warden, end_leftovers
else:
    from owl_desktop.system.processes.posix import Warden, end_leftovers

__all__ = ["InputPipe", "Warden", "end_leftovers"]
