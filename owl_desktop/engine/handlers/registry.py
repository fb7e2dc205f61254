from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from owl_desktop.control.command import Command
from owl_desktop.engine.context import Context
from owl_desktop.engine.steps import Task

Handler = Callable[[Context, Any], Task[Any]]
_Handler = TypeVar("_Handler", bound=Handler)

HANDLERS: dict[type[Command[Any]], Handler] = {}


def handler(function: _Handler) -> _Handler:
    """Registers a coroutine for the type of its `command` argument."""
    HANDLERS[get_type_hints(function)["command"]] = function
    return function
