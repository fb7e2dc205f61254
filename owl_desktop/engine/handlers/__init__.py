"""A handler for every command. Importing a module registers the ones in it."""

from owl_desktop.engine.handlers import (  # noqa: F401
    accounts,
    adding,
    automation,
    decisions,
    evening,
    forecast,
    handing_over,
    inspecting,
    kit,
    landing,
    opening,
    opinions,
    ordering,
    overview,
    projects,
    reading,
    reopening,
    review,
    settings,
    talking,
    working,
    writing,
)
from owl_desktop.engine.handlers.registry import HANDLERS

COMMANDS = {command.__name__: command for command in HANDLERS}

__all__ = ["COMMANDS", "HANDLERS"]
