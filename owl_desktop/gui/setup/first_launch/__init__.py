"""The first launch: from nothing to a queued Job."""

from owl_desktop.gui.setup.first_launch.flow import FirstLaunch

__all__ = ["FirstLaunch"]
