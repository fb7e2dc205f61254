"""Whether the user has asked the system for less animation. The answer may take a moment."""

import sys

if sys.platform == "win32":
    from owl_desktop.system.windows.motion import prefers_reduced_motion
elif sys.platform == "darwin":
    from owl_desktop.system.macos.motion import prefers_reduced_motion
else:
    from owl_desktop.system.linux.motion import prefers_reduced_motion

__all__ = ["prefers_reduced_motion"]
